package json

import (
	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func records() []*function.Definition {
	return twins(twin{
		name: "json_to_record", kind: function.Generator, doc: "Gives an object's fields as one row of the columns that AS declares.",
		example: `SELECT * FROM json_to_record('{"a": 1}') AS t(a int, b text)`, want: "1|NULL",
		overloads: only(func(t types.Type) function.Overload { return toRecords(t, false) }),
	}, twin{
		name: "json_to_recordset", kind: function.Generator, doc: "Gives each object of an array as a row of the columns that AS declares.",
		example: `SELECT * FROM json_to_recordset('[{"a": 1}, {"a": 2}]') AS t(a int)`, want: "1; 2",
		overloads: only(func(t types.Type) function.Overload { return toRecords(t, true) }),
	}, twin{
		name: "json_populate_record", doc: "Gives a row with the fields that an object has replaced. NULL::t is an empty row of table t.",
		example: `SELECT * FROM json_populate_record(ROW(1, 2), '{"f2": 7}')`, want: "1|7",
		overloads: only(func(t types.Type) function.Overload { return populating(t, false) }),
	}, twin{
		name: "json_populate_recordset", kind: function.Generator, doc: "Is json_populate_record for each object of an array.",
		example: `SELECT * FROM json_populate_recordset(ROW(1, 2), '[{"f2": 7}, {}]')`, want: "1|7; 1|2",
		overloads: only(func(t types.Type) function.Overload { return list.Rows(populating(t, true)) }),
	})
}

// toRecords casts documents to arrays of structs. The second argument only carries the struct's type.
func toRecords(t types.Type, many bool) function.Overload {
	return list.Rows(function.Choose([]function.Param{function.Of(t), function.AnyStruct}, func(call *function.Call) (function.Overload, error) {
		if len(call.Args) < 2 {
			return function.Overload{}, sqlerr.New(sqlerr.SyntaxError, `a column definition list is required for functions returning "record"`)
		}
		return recordReader{documents: 0, defaults: 1, many: many}.giving(types.Array(call.Args[1]), call)
	}).Omitting(1))
}

func populating(t types.Type, many bool) function.Overload {
	return function.Choose([]function.Param{function.AnyStruct, function.Of(t)}, func(call *function.Call) (function.Overload, error) {
		result := call.Args[0]
		if many {
			result = types.Array(result)
		}
		return recordReader{documents: 1, defaults: 0, many: many}.giving(result, call)
	})
}

// A recordReader reads objects as structs. It writes each after the fields of a row of defaults, and the later of two keys wins.
type recordReader struct {
	// documents and defaults are the places of those arguments.
	documents, defaults int
	// many says that a document is an array of objects.
	many bool
}

func (r recordReader) giving(result types.Type, call *function.Call) (function.Overload, error) {
	convert, err := cast.Bind(types.JSON, result, cast.Rules{Env: call.Env, Assignment: true})
	if err != nil {
		return function.Overload{}, err
	}
	write := jsonWriter(call.Env)(call.Args[r.defaults])
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		merged := vector.NewBuilder(c.Arena, types.JSON, n)
		var defaults, objects []byte
		for i := range n {
			var err error
			if defaults = append(defaults[:0], "{}"...); !args[r.defaults].IsNull(i) {
				defaults = write(defaults[:0], args[r.defaults], i)
			}
			if objects, err = r.appendArray(objects[:0], defaults, args[r.documents], i); err != nil {
				return nil, err
			}
			switch {
			case result.Kind == types.KindArray:
				merged.AppendBytes(objects)
			case args[0].IsNull(i) && args[1].IsNull(i):
				merged.AppendString("null")
			default:
				merged.AppendBytes(objects[1 : len(objects)-1])
			}
		}
		return convert.Kernel(c, []*vector.Vector{merged.Vector()}, n)
	}, function.Always(convert.Result)).SeeingNulls(), nil
}

func (r recordReader) appendArray(dst, defaults []byte, documents *vector.Vector, row int) (_ []byte, err error) {
	dst = append(dst, '[')
	if !r.many {
		dst, err = appendMerged(dst, defaults, documentOr(documents, row, document("{}")))
		return append(dst, ']'), err
	}
	array := documentOr(documents, row, document("[]"))
	if err := expect(jsontext.Array, array); err != nil {
		return nil, err
	}
	for object := range array.Elements() {
		if dst, err = appendMerged(dst, defaults, object); err != nil {
			return nil, err
		}
	}
	return append(dst, ']'), nil
}

func appendMerged(dst, defaults []byte, object jsontext.Value) ([]byte, error) {
	if err := expect(jsontext.Object, object); err != nil {
		return nil, err
	}
	dst = appendElement(dst, defaults[:len(defaults)-1])
	for key, value := range object.Members() {
		dst = append(appendKey(dst, key), value...)
	}
	if dst = append(dst, '}'); len(dst) > function.MaxValueBytes {
		return nil, function.ErrValueTooLong
	}
	return dst, nil
}
