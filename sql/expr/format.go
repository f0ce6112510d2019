package expr

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Format writes e for people to read in a plan. A node of another package supplies a String method.
func Format(e Expr) string {
	switch e := e.(type) {
	case *Column:
		return e.Name
	case *Literal:
		return formatValue(e.Value)
	case *Parameter:
		if e.IsBound() {
			return fmt.Sprintf("$subquery%d", -e.Index)
		}
		return fmt.Sprintf("$%d", e.Index+1)
	case *Call:
		return formatCall(e)
	case *Compare:
		return join(e.Children(), " "+e.Op.String()+" ", operand)
	case *And:
		return join(e.Terms, " AND ", term)
	case *Or:
		return join(e.Terms, " OR ", term)
	case *Not:
		if test, ok := e.Input.(*IsNull); ok {
			return operand(test.Input) + " IS NOT NULL"
		}
		return "NOT " + operand(e.Input)
	case *IsNull:
		return operand(e.Input) + " IS NULL"
	case *In:
		return operand(e.Input) + " IN (" + FormatList(e.List) + ")"
	case *Coalesce:
		return "coalesce(" + FormatList(e.Args) + ")"
	case *Lambda:
		return "(" + FormatList(e.Params) + ") -> " + Format(e.Body)
	case *Case:
		var text strings.Builder
		for _, branch := range e.Branches {
			fmt.Fprintf(&text, "WHEN %s THEN %s ", Format(branch.When), Format(branch.Then))
		}
		return "CASE " + text.String() + "ELSE " + Format(e.Else) + " END"
	}
	return fmt.Sprint(e)
}

// FormatList writes expressions with commas between them.
func FormatList[E Expr](list []E) string { return join(list, ", ", Format) }

func join[E Expr](list []E, separator string, format func(Expr) string) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = format(e)
	}
	return strings.Join(parts, separator)
}

func isOperator(call *Call) bool {
	return len(call.Args) == 2 && !strings.ContainsFunc(call.Function.Name, unicode.IsLetter)
}

func formatCall(call *Call) string {
	switch {
	case call.IsCast():
		return fmt.Sprintf("cast(%s AS %s)", Format(call.Args[0]), call.Type())
	case strings.HasPrefix(call.Function.Name, "."):
		return operand(call.Args[0]) + call.Function.Name
	case isOperator(call):
		return join(call.Args, " "+call.Function.Name+" ", operand)
	}
	return call.Function.Name + "(" + FormatList(call.Args) + ")"
}

func term(e Expr) string {
	if is[*And](e) || is[*Or](e) {
		return "(" + Format(e) + ")"
	}
	return Format(e)
}

func operand(e Expr) string {
	if is[*Compare](e) || is[*In](e) || is[*IsNull](e) || is[*Not](e) || matches(e, isOperator) {
		return "(" + Format(e) + ")"
	}
	return term(e)
}

func formatValue(v *vector.Vector) string {
	if v.IsNull(0) {
		return "NULL"
	}
	switch v.Type.Kind {
	case types.KindDecimal:
		return v.Int128At(0).String(int(v.Type.Scale))
	case types.KindString, types.KindJSON, types.KindJSONB:
		return "'" + strings.ReplaceAll(v.StringAt(0), "'", "''") + "'"
	case types.KindBinary, types.KindUUID:
		return fmt.Sprintf("X'%x'", v.StringAt(0))
	case types.KindDate:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.IntAt(0))).Format("DATE '2006-01-02'")
	case types.KindTime:
		return time.UnixMicro(v.IntAt(0)).UTC().Format("TIME '15:04:05.999999'")
	case types.KindTimestamp, types.KindTimestampTZ:
		return time.UnixMicro(v.IntAt(0)).UTC().Format("TIMESTAMP '2006-01-02 15:04:05.999999'")
	case types.KindInterval:
		d := v.DurationAt(0)
		return fmt.Sprintf("INTERVAL '%d months %d days %d microseconds'", d.Months, d.Days, d.Micros)
	}
	return fmt.Sprint(v.Value(0))
}
