package sparksql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Name quotes the name of a column or a field.
func Name(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Quoted writes a string.
func Quoted(text string) string {
	return "'" + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `'`, `\'`) + "'"
}

// TypeName returns the type in which Spark holds the values of one of ours. A char(n) is a string without its padding.
func TypeName(t types.Type) (string, error) {
	if holds(t, isForeign) {
		return "", printer.Cannot("type %s", t)
	}
	return typeName(t), nil
}

func isForeign(t types.Type) bool {
	switch t.Kind {
	case types.KindTime, types.KindUUID, types.KindJSON, types.KindJSONB:
		return true
	case types.KindInt64, types.KindArray:
		return t.Flavor != types.Plain
	case types.KindStruct:
		names := map[string]bool{}
		for _, field := range t.Fields {
			names[field.Name] = true
		}
		return len(names) < max(len(t.Fields), 1) || names[""]
	}
	return t.Flavor == types.FlavorInternalChar
}

// holds reports whether a type or any part of it passes a test.
func holds(t types.Type, test func(types.Type) bool) bool {
	return test(t) || slices.ContainsFunc(t.Fields, func(field types.Field) bool { return holds(field.Type, test) })
}

func isCalendarInterval(t types.Type) bool {
	return t.Kind == types.KindInterval && t.Flavor == types.Plain
}

func typeName(t types.Type) string {
	switch {
	case t.IsNested():
		parts := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			if parts[i] = typeName(field.Type); t.Kind == types.KindStruct {
				parts[i] = Name(field.Name) + ":" + parts[i]
			}
		}
		return [...]string{"array", "map", "struct"}[t.Kind-types.KindArray] + "<" + strings.Join(parts, ",") + ">"
	case t.Flavor == types.FlavorYearMonth:
		return types.YearMonth.String()
	case t.Flavor == types.FlavorDayTime:
		return types.DayTime.String()
	}
	return types.Type{Kind: t.Kind, Precision: t.Precision, Scale: t.Scale}.String()
}

// As casts a value to the type that stands for t, which must have one.
func As(value string, t types.Type) string {
	ending := " AS " + typeName(t) + ")"
	if strings.HasPrefix(value, "CAST(") && strings.HasSuffix(value, ending) { // Any longer operand would be in parentheses.
		return value
	}
	return "CAST(" + value + ending
}

// Stored returns the value of a file's column under the type that its table declares.
func (d Dialect) Stored(column types.Field, declared types.Type) (string, error) {
	_, err := TypeName(column.Type)
	switch value := Name(column.Name); {
	case err != nil || column.Type.Equal(declared):
		return value, err
	case declared.Flavor == types.FlavorChar: // Spark and Hive write it with its padding.
		return "rtrim(" + value + ")", nil
	case holds(declared, func(t types.Type) bool { return t.Flavor == types.FlavorChar }):
		return "", printer.Cannot("a char(n) inside column %s", column.Name)
	case d.lenient && mayOverflow(column.Type, declared): // That is an error here, whatever the mode.
		return "", printer.Cannot("column %s, which its files hold as %s", column.Name, column.Type)
	default:
		return As(value, declared), nil
	}
}

func mayOverflow(from, to types.Type) bool {
	if from.IsExact() && to.IsExact() {
		conversion, err := cast.Bind(from, to, cast.Rules{Env: &function.Env{Dialect: types.Spark}})
		return err != nil || !conversion.NeverFails
	}
	return !slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool { return !mayOverflow(a.Type, b.Type) })
}

// Literal implements [printer.Dialect].
func (d Dialect) Literal(v *vector.Vector) (string, error) {
	if _, err := TypeName(v.Type); err != nil {
		return "", err
	}
	switch t := v.Type; {
	case v.IsNull(0):
		return As("NULL", t), nil
	case t.IsNested():
		return d.nestedLiteral(v)
	case t.Kind == types.KindString && !utf8.ValidString(v.StringAt(0)):
		return As(fmt.Sprintf("X'%x'", v.StringAt(0)), t), nil
	case datetime.IsFarOff(v):
		return "", printer.Cannot("a date outside the years 1 to 9999")
	}
	return scalarLiteral(v), nil
}

func scalarLiteral(v *vector.Vector) string {
	switch t := v.Type; t.Kind {
	case types.KindBool:
		return strconv.FormatBool(v.BoolAt(0))
	case types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64:
		return fmt.Sprintf("(%d%s)", v.IntAt(0), [...]string{"Y", "S", "", "L"}[t.Kind-types.KindInt8])
	case types.KindDecimal:
		return As(Quoted(v.Int128At(0).String(int(t.Scale))), t)
	case types.KindFloat32, types.KindFloat64:
		return As(Quoted(strconv.FormatFloat(v.FloatAt(0), 'g', -1, 8*t.Width())), t)
	case types.KindBinary:
		return fmt.Sprintf("X'%x'", v.StringAt(0))
	case types.KindDate:
		return expr.Format(&expr.Literal{Value: v})
	case types.KindTimestamp:
		return time.UnixMicro(v.IntAt(0)).UTC().Format("TIMESTAMP_NTZ '2006-01-02 15:04:05.999999'")
	case types.KindTimestampTZ:
		return fmt.Sprintf("timestamp_micros(%dL)", v.IntAt(0))
	case types.KindInterval:
		return intervalLiteral(v.DurationAt(0), t)
	}
	return Quoted(v.StringAt(0))
}

func intervalLiteral(d types.Duration, t types.Type) string {
	switch t.Flavor {
	case types.FlavorYearMonth:
		return fmt.Sprintf("make_ym_interval(0, %d)", d.Months)
	case types.FlavorDayTime:
		return As(fmt.Sprintf("INTERVAL %d MICROSECONDS", d.Micros), t)
	}
	return fmt.Sprintf("make_interval(0, %d, 0, %d, %d, 0, %dE-6BD)", d.Months, d.Days, d.Micros/types.MicrosPerHour, d.Micros%types.MicrosPerHour)
}

func (d Dialect) nestedLiteral(v *vector.Vector) (string, error) {
	v = vector.Flatten(nil, v)
	rows := vector.Span{Len: 1}
	if v.Type.Kind != types.KindStruct {
		rows = vector.Stored[vector.Span](v)[0]
	}
	var parts []string
	for row := rows.Offset; row < rows.End(); row++ {
		for _, child := range v.Children {
			part, err := d.Literal(expr.LiteralOf(child, int(row)).Value)
			if err != nil {
				return "", err
			}
			parts = append(parts, part)
		}
	}
	constructor := [...]string{"array", "map", "struct"}[v.Type.Kind-types.KindArray]
	return As(constructor+"("+strings.Join(parts, ", ")+")", v.Type), nil
}
