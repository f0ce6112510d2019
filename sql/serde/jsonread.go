package serde

import (
	"encoding/base64"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// An Outcome is how well a value fitted its type.
type Outcome uint8

// The outcomes, from best to worst.
const (
	Whole   Outcome = iota
	Partial         // Some struct inside has a NULL for a field that did not fit.
	Unfit           // It was read as NULL, and so is any array or map that holds it.
)

// A JSONReader appends exactly one row.
type JSONReader func(out *vector.Builder, value jsontext.Value) Outcome

// JSONReader returns the reader of a type.
func (o *Options) JSONReader(t types.Type, spelled Spelling) (_ JSONReader, err error) {
	var read JSONReader
	parts := make([]JSONReader, len(t.Fields))
	for i, field := range t.Fields {
		if parts[i], err = o.JSONReader(field.Type, spelled.Part(i)); err != nil {
			return nil, err
		}
	}
	switch {
	case t.Kind == types.KindStruct:
		read = (&structReader{t.Fields, placesOf(t), parts}).read
	case t.Kind == types.KindMap && t.Key().Kind != types.KindString:
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "the keys of a map in JSON must be strings")
	case t.Kind == types.KindMap:
		read = parts[1].readMap
	case t.Kind == types.KindArray:
		read = parts[0].readArray
	default:
		read, err = o.leafReader(t, spelled)
	}
	return func(out *vector.Builder, value jsontext.Value) Outcome {
		if value.Kind() <= jsontext.Null {
			out.AppendNull()
			return Whole
		}
		return read(out, value)
	}, err
}

func reject(out *vector.Builder) Outcome {
	out.AppendNull()
	return Unfit
}

// placesOf returns the position of each field of a struct, by its name.
func placesOf(t types.Type) map[string]int {
	places := map[string]int{}
	for i, field := range t.Fields {
		places[field.Name] = i
	}
	return places
}

// The readers of nested values are methods. In a closure, their loops over iterators would allocate for every value.
type structReader struct {
	fields []types.Field
	places map[string]int
	parts  []JSONReader
}

func (r *structReader) read(out *vector.Builder, object jsontext.Value) (result Outcome) {
	if object.Kind() != jsontext.Object {
		return reject(out)
	}
	values, next := append(make([]jsontext.Value, 0, 16), make([]jsontext.Value, len(r.parts))...), 0
	for key, value := range object.Members() {
		if name := key.Text(); next < len(values) && r.fields[next].Name == string(name) {
			values[next], next = value, next+1
		} else if i, wanted := r.places[string(name)]; wanted {
			values[i], next = value, i+1
		}
	}
	for i, read := range r.parts {
		result = max(result, read(out.Child(i), values[i]))
	}
	out.EndStruct()
	return min(result, Partial)
}

func endList(out *vector.Builder, result Outcome) Outcome {
	if out.EndList(); result == Unfit {
		out.NullifyLast()
	}
	return result
}

// readArray reads an array of what r reads.
func (r JSONReader) readArray(out *vector.Builder, array jsontext.Value) (result Outcome) {
	if array.Kind() != jsontext.Array {
		return reject(out)
	}
	for element := range array.Elements() {
		result = max(result, r(out.Child(0), element))
	}
	return endList(out, result)
}

// readMap reads a map whose values r reads.
func (r JSONReader) readMap(out *vector.Builder, object jsontext.Value) (result Outcome) {
	if object.Kind() != jsontext.Object {
		return reject(out)
	}
	for key, value := range object.Members() {
		out.Child(0).AppendBytes(key.Text())
		result = max(result, r(out.Child(1), value))
	}
	return endList(out, result)
}

func (o *Options) leafReader(t types.Type, spelled Spelling) (JSONReader, error) {
	parser, err := o.Parser(t, spelled)
	return func(out *vector.Builder, value jsontext.Value) Outcome {
		if t.Kind == types.KindTimestampTZ && isWhole(value) {
			return orReject(out, readSeconds(out, vector.AsString(value)))
		}
		text, ok := scalarText(&t, value)
		return orReject(out, ok && parser.Append(out, vector.AsString(text)))
	}, err
}

func readSeconds(out *vector.Builder, text string) bool {
	const mostBits = 44 // More seconds than that overflow as microseconds.
	seconds, err := strconv.ParseInt(text, 10, mostBits)
	if err == nil {
		out.AppendInt(seconds * types.MicrosPerSecond)
	}
	return err == nil
}

func orReject(out *vector.Builder, ok bool) Outcome {
	if !ok {
		return reject(out)
	}
	return Whole
}

// scalarText gives the text from which a type is read, if that kind of JSON value may stand for it.
func scalarText(t *types.Type, value jsontext.Value) ([]byte, bool) {
	switch kind := value.Kind(); {
	case t.Kind == types.KindJSON || t.Kind == types.KindJSONB:
		return value, true
	case t.Kind == types.KindString && kind != jsontext.String:
		return AppendCompact(nil, value), true
	case t.Kind == types.KindBool:
		return value, kind == jsontext.Boolean
	case kind != jsontext.String:
		return value, t.IsNumeric()
	case t.Kind == types.KindBinary:
		data, err := base64.StdEncoding.AppendDecode(nil, value.Text())
		return data, err == nil
	case t.IsFloat():
		_, special := nonNumbers[string(value.Text())]
		return value.Text(), special
	}
	return value.Text(), !t.IsInteger()
}
