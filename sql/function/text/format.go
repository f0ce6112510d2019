package text

import (
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func formats() []*function.Definition {
	return []*function.Definition{{
		Names: function.Postgres("format"),
		Doc: "Fills in a format, where %s is a value, %I an identifier and %L a literal. " +
			"A specifier may name its argument and give a width, as in %2$-10s.",
		Examples:  []function.Example{{SQL: "format('%I = %L, [%3s]', 'My Name', 'it''s', 7)", Want: `"My Name" = 'it''s', [  7]`}},
		Overloads: []function.Overload{formatting(postgresSpecifier)},
	}, {
		Names:     function.Spark("format_string", "printf"),
		Doc:       "Fills in a format of Java's, with the conversions s, b, c, d, o, x, e, f, g and n.",
		Examples:  []function.Example{{SQL: "format_string('%-4s|%,d|%06.2f', 'ab', 1234567, 2.675D)", Want: "ab  |1,234,567|002.68"}},
		Overloads: []function.Overload{formatting(javaSpecifier)},
	}, {
		Names: function.Spark("format_number"),
		Doc:   "Writes a number with commas between thousands and a number of places, or by a pattern such as #,##0.00. It rounds half to even.",
		Examples: []function.Example{
			{SQL: "format_number(12332.125, 2)", Want: "12,332.12"}, {SQL: "format_number(0.256, '0.0#%')", Want: "25.6%"},
		},
		Overloads: []function.Overload{numberFormatting(integer, patternOfPlaces), numberFormatting(text, patternOfText)},
	}}
}

// A formatter holds one row's progress through a format.
type formatter struct {
	rest  string
	cells []list.Cell
	// next is the argument for a specifier that names none, and last is the one used before. Both count from 1.
	next, last int
}

// formatting copies a format's text, and leaves what follows each percent sign to specifier.
func formatting(specifier func(f *formatter, dst []byte) ([]byte, error)) function.Overload {
	return function.Choose([]function.Param{text, function.Any}, func(call *function.Call) (function.Overload, error) {
		spread := list.NewSpread(call, 1, false, writer(call.Env))
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			f := new(formatter)
			return function.CollectText(c, n, func(dst []byte, i int) (_ []byte, err error) {
				if args[0].IsNull(i) {
					return nil, function.ErrNull
				}
				*f = formatter{rest: args[0].StringAt(i), cells: spread.Collect(f.cells, args, i), next: 1}
				for more := true; more && err == nil && len(dst) <= function.MaxValueBytes; {
					var plain string
					plain, f.rest, more = strings.Cut(f.rest, "%")
					if dst = append(dst, plain...); more {
						dst, err = specifier(f, dst)
					}
				}
				return dst, err
			})
		}, function.Always(types.String)).SeeingNulls(), nil
	}).Variadic(1)
}

func badFormat(problem string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, problem, args...)
}

func (f *formatter) take(prefix string) (found bool) {
	f.rest, found = strings.CutPrefix(f.rest, prefix)
	return found
}

// span takes the longest prefix made of the given characters, which all come before the letters.
func (f *formatter) span(characters string) string {
	length := 0
	for length < len(f.rest) && f.rest[length] < 'A' && strings.IndexByte(characters, f.rest[length]) >= 0 {
		length++
	}
	taken := f.rest[:length]
	f.rest = f.rest[length:]
	return taken
}

// number reads digits. It gives -1 if there are none, and the greatest int if they pass it.
func (f *formatter) number() int {
	digits := f.span("0123456789")
	if digits == "" {
		return -1
	}
	value, _ := strconv.Atoi(digits)
	return value
}

// position reads n$, or gives -1.
func (f *formatter) position() int {
	before := f.rest
	if position := f.number(); position >= 0 && f.take("$") {
		return position
	}
	f.rest = before
	return -1
}

func (f *formatter) conversion() (byte, error) {
	if f.rest == "" {
		return 0, badFormat("unterminated format specifier")
	}
	letter := f.rest[0]
	f.rest = f.rest[1:]
	return letter, nil
}

// argument returns the argument at a position, or the next if that is -1.
func (f *formatter) argument(position int) (list.Cell, error) {
	if position < 0 {
		position, f.next = f.next, f.next+1
	}
	switch f.last = position; {
	case position == 0:
		return list.Cell{}, badFormat("format specifies argument 0, but arguments are numbered from 1")
	case position > len(f.cells):
		return list.Cell{}, badFormat("too few arguments for the format")
	}
	return f.cells[position-1], nil
}

// justify pads what dst has from start to a width, which is negative to pad on the right.
func justify(dst []byte, start, width int, length func(string) int64) ([]byte, error) {
	end := len(dst)
	dst, err := appendRepeated(dst, " ", int64(max(width, -width))-length(vector.AsString(dst[start:])))
	if added := len(dst) - end; width > 0 && added > 0 {
		copy(dst[start+added:], dst[start:end])
		_, err = appendRepeated(dst[:start], " ", int64(added))
	}
	return dst, err
}

func postgresSpecifier(f *formatter, dst []byte) ([]byte, error) {
	if f.take("%") {
		return append(dst, '%'), nil
	}
	position, leftAligned := f.position(), f.span("-") != ""
	width, err := f.postgresWidth()
	if err != nil {
		return nil, err
	}
	letter, err := f.conversion()
	if err != nil {
		return nil, err
	}
	cell, err := f.argument(position)
	if f.next = f.last + 1; err != nil {
		return nil, err
	}
	start := len(dst)
	if dst, err = appendPostgresValue(dst, letter, cell); err != nil {
		return nil, err
	}
	if leftAligned {
		width = min(width, -width)
	}
	return justify(dst, start, width, inCharacters.length)
}

func (f *formatter) postgresWidth() (int, error) {
	if !f.take("*") {
		return max(f.number(), 0), nil
	}
	cell, err := f.argument(f.position())
	if f.next = f.last + 1; err != nil || cell.IsNull() {
		return 0, err
	}
	width, err := strconv.Atoi(string(cell.Append(nil)))
	if err != nil {
		return 0, sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type integer: %q", cell.Append(nil))
	}
	return width, nil
}

func appendPostgresValue(dst []byte, letter byte, cell list.Cell) ([]byte, error) {
	switch null := cell.IsNull(); {
	case letter == 's' && null:
		return dst, nil
	case letter == 's':
		return cell.Append(dst), nil
	case letter == 'L' && null:
		return append(dst, "NULL"...), nil
	case letter == 'L':
		return append(dst, QuoteLiteral(string(cell.Append(nil)))...), nil
	case letter == 'I' && null:
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case letter == 'I':
		return append(dst, QuoteIdentifier(string(cell.Append(nil)))...), nil
	}
	return nil, badFormat("unrecognized format() type specifier %q", string(letter))
}
