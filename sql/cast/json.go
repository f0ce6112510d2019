package cast

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func (r Rules) fromJSON(from, to types.Type) conversion {
	switch {
	case to.Kind == types.KindJSON || to.Kind == types.KindJSONB || to.IsNested() && (to.Kind != types.KindArray || to.Element().IsNested()):
		return r.fromString(types.Unknown, to)
	case from.Kind == types.KindJSON:
		return conversion{}
	case to.Kind == types.KindBool:
		return through(jsonScalar(jsontext.Boolean, to), types.String, r.fromString(types.String, to))
	case to.IsInteger():
		// A number with a fraction is rounded, as a numeric is.
		whole := types.Decimal(types.MaxPrecision, 0)
		return through(r.fromJSON(from, whole), whole, r.exact(whole, to))
	case to.IsNumeric():
		return through(jsonScalar(jsontext.Number, to), types.String, r.parseNumber(to))
	}
	return conversion{}
}

// checkJSON makes json of text, which it shares.
func checkJSON(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	return function.CollectSlices(c, args[0], func(text string, _ int) (string, error) {
		_, err := jsontext.Parse(vector.AsBytes(text))
		return text, err
	})
}

// jsonScalar gives the text of documents of one kind, and NULL for JSON's null.
func jsonScalar(want jsontext.Kind, to types.Type) conversion {
	return eachRow(func(text string) (string, error) {
		switch kind := jsontext.Trusted(vector.AsBytes(text)).Kind(); kind {
		case want:
			return text, nil
		case jsontext.Null:
			return "", function.ErrNull
		default:
			return "", sqlerr.New(sqlerr.InvalidParameterValue, "cannot cast jsonb %s to type %s", kind, to.NameIn(types.Postgres))
		}
	})
}

// splitJSON appends a document as a value of type t with text for leaves, and reports whether it has that shape.
func splitJSON(into *vector.Builder, t types.Type, value jsontext.Value) bool {
	ok := true
	switch kind := value.Kind(); {
	case kind <= jsontext.Null:
		into.AppendNull()
	case t.Kind == types.KindJSON || t.Kind == types.KindJSONB:
		into.AppendBytes(value)
	case !t.IsNested():
		into.AppendBytes(value.Text())
	case t.Kind == types.KindArray && kind == jsontext.Array:
		for element := range value.Elements() {
			ok = ok && splitJSON(into.Child(0), t.Element(), element)
		}
		into.EndList()
	case t.Kind == types.KindMap && kind == jsontext.Object:
		for key, member := range value.Members() {
			ok = ok && splitJSON(into.Child(0), t.Key(), key) && splitJSON(into.Child(1), t.Value(), member)
		}
		into.EndList()
	case t.Kind == types.KindStruct && kind == jsontext.Object:
		for i, field := range t.Fields {
			ok = ok && splitJSON(into.Child(i), field.Type, value.LastField([]byte(field.Name)))
		}
		into.EndStruct()
	default:
		return false
	}
	return ok
}
