package avro

import (
	"cmp"
	"errors"
	"strings"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/drift"
)

// Functions declares the SQL functions on Avro values.
func Functions() []*function.Definition {
	params := []function.Param{function.Of(types.Binary), function.Of(types.String).Constant(), function.Of(types.Map(types.String, types.String)).Constant()}
	return []*function.Definition{{
		Names: function.Spark("from_avro"),
		Doc: "Reads the binary encoding of one Avro value, under the schema that it was written with. Bytes that do not fit are an error, " +
			"or NULL if a map of options sets mode to PERMISSIVE.",
		Examples:  []function.Example{{SQL: `from_avro(X'5402', '{"type": "record", "name": "r", "fields": [{"name": "a", "type": "int"}, {"name": "b", "type": "long"}]}')`, Want: `{"a": 42, "b": 1}`}},
		Overloads: []function.Overload{{Params: params, Optional: 1, Bind: bindFromAvro}},
	}}
}

func bindFromAvro(call *function.Call) (code function.Implementation, err error) {
	text, _ := call.ConstantString(1)
	root, err := schema.ParseValue([]byte(text))
	if err != nil {
		return code, sqlerr.New(sqlerr.InvalidParameterValue, "from_avro: %w", err)
	}
	if code.ErrorsAreNull, err = isPermissive(call); err != nil {
		return code, err
	}
	code.Result = root.Type.Fields[0].Type
	bound, err := drift.NewIndex(root.Type.Fields, nil).Bind([]drift.Column{{Name: root.Type.Fields[0].Name, Type: code.Result}})
	code.Kernel = func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		values := newCollector(c.Arena, root, 0)
		values.want(bound[0], n)
		for _, encoded := range function.Arg[string](c, args, 0) {
			in := input{data: vector.AsBytes(encoded)}
			if values.read(&in); in.err != nil || in.at < len(in.data) {
				return nil, malformed(cmp.Or(in.err, errLeftOver))
			}
		}
		decoded, err := assembler{arena: c.Arena}.column(values, bound[0], false)
		if err != nil {
			return nil, malformed(err)
		}
		return decoded, nil
	}
	return code, err
}

var errLeftOver = errors.New("bytes are left over")

func malformed(cause error) error {
	if errors.Is(cause, errDamaged) {
		cause = errors.New("it does not match the schema")
	}
	return sqlerr.New(sqlerr.InvalidParameterValue, "malformed Avro value: %s", cause).
		WithHint("A value from a schema registry starts with five bytes of its own: use substring(value, 6).")
}

func isPermissive(call *function.Call) (permissive bool, err error) {
	if len(call.Args) < 3 || call.Constants[2].IsNull(0) {
		return false, nil
	}
	for _, option := range call.Constants[2].Value(0).([]vector.Entry) {
		key, _ := option.Key.(string)
		mode, _ := option.Value.(string)
		if permissive = strings.EqualFold(mode, "permissive"); !strings.EqualFold(key, "mode") || !permissive && !strings.EqualFold(mode, "failfast") {
			return false, sqlerr.Unsupported("the option %s = %q of from_avro", key, mode).WithHint("It takes only a mode of FAILFAST or PERMISSIVE.")
		}
	}
	return permissive, nil
}
