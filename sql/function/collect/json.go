package collect

import (
	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var scalarKey = function.Where(func(t types.Type) bool { return !t.IsNested() && t.Kind != types.KindJSON && t.Kind != types.KindJSONB })

// jsonOverload declares an aggregate that makes an array from one argument, or an object from two.
func jsonOverload(result types.Type, skipsNulls bool, params ...function.Param) function.Overload {
	return inOrder(function.Always(result), func(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
		return containers(c, groups, skipsNulls)
	}, true, params...)
}

func containers(c *function.Context, groups aggregate.Groups, skipsNulls bool) (*vector.Vector, error) {
	writer := containerWriter{context: c, args: groups.Args, skipsNulls: skipsNulls}
	for _, arg := range groups.Args {
		writer.appenders = append(writer.appenders, output.For(arg.Type, output.CompactJSON, c.Env.Zone))
	}
	var text []byte
	return function.CollectText(c, len(groups.Spans), func(dst []byte, i int) (_ []byte, err error) {
		if c.Result.Kind == types.KindJSON {
			return writer.container(dst, groups.Spans[i])
		}
		if text, err = writer.container(text[:0], groups.Spans[i]); err != nil {
			return nil, err
		}
		return jsontext.AppendNormalized(dst, text)
	})
}

// containerWriter writes arrays or objects, spaced as PostgreSQL's aggregates space them.
type containerWriter struct {
	context    *function.Context
	args       []*vector.Vector
	appenders  []output.Appender
	skipsNulls bool
}

func (w containerWriter) container(dst []byte, rows vector.Span) (_ []byte, err error) {
	if rows.Len == 0 {
		return nil, function.ErrNull
	}
	values, isObject, opening, closing := len(w.args)-1, len(w.args) == 2, "[", "]"
	if isObject {
		opening, closing = "{ ", " }"
	}
	dst = append(dst, opening...)
	for row, start := int(rows.Offset), len(dst); row < int(rows.End()); row++ {
		if err := w.context.ErrAt(row); err != nil {
			return nil, err
		}
		isNull := w.args[values].IsNull(row)
		switch {
		case isNull && w.skipsNulls && (!isObject || !w.args[0].IsNull(row)):
			continue
		case len(dst) == start:
		case !isObject && !isNull && w.args[values].Type.IsNested():
			dst = append(dst, ", \n "...)
		default:
			dst = append(dst, ", "...)
		}
		if isObject {
			if dst, err = w.key(dst, row); err != nil {
				return nil, err
			}
		}
		if dst = w.value(dst, values, row); len(dst) > function.MaxValueBytes {
			return nil, function.ErrValueTooLong
		}
	}
	return append(dst, closing...), nil
}

func (w containerWriter) key(dst []byte, row int) ([]byte, error) {
	if w.args[0].IsNull(row) {
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "null value not allowed for object key")
	}
	start := len(dst)
	if dst = w.value(dst, 0, row); dst[start] != '"' { // A number or a boolean, which needs no escapes.
		dst = append(w.value(append(dst[:start], '"'), 0, row), '"')
	}
	return append(dst, " : "...), nil
}

func (w containerWriter) value(dst []byte, arg, row int) []byte {
	if w.args[arg].IsNull(row) {
		return append(dst, "null"...)
	}
	return w.appenders[arg](dst, w.args[arg], row)
}
