package search

import (
	"bytes"
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A decoder appends one value of a document's source, which may be missing. An index takes a
// number in quotes, and one value in place of an array or the reverse, and so does a decoder.
type decoder func(out *vector.Builder, value jsontext.Value) error

func isNull(value jsontext.Value) bool { return value.Kind() <= jsontext.Null }

func (f *field) decoder(t types.Type) (decoder, error) {
	switch {
	case t.Kind == types.KindArray:
		element, err := f.decoder(t.Element())
		return arrayOf(element), err
	case t.Kind == types.KindStruct:
		fields, err := f.objectDecoder(t.Fields)
		return f.single(func(out *vector.Builder, value jsontext.Value) error {
			defer out.EndStruct()
			return fields.decode(out.Child, value)
		}), err
	case t.Kind == types.KindJSON || t.Kind == types.KindString && f.kind != "" && !f.holdsText():
		return orNull(func(out *vector.Builder, value jsontext.Value) error {
			if t.Kind == types.KindString {
				value = value.Text()
			}
			out.AppendBytes(value)
			return nil
		}), nil
	}
	scalar := f.scalarDecoder(t)
	if scalar == nil {
		return nil, sqlerr.Unsupported("reading the field %s as %s", f.path, t)
	}
	return f.single(func(out *vector.Builder, value jsontext.Value) error {
		if text := vector.AsString(value.Text()); text == "" && t.IsNumeric() {
			out.AppendNull()
		} else if !scalar(out, text) {
			return sqlerr.New(sqlerr.InvalidTextRepresentation, "the field %s has the value %.100s, which is no %s", f.path, []byte(value), t)
		}
		return nil
	}), nil
}

func orNull(decode decoder) decoder {
	return func(out *vector.Builder, value jsontext.Value) error {
		if isNull(value) {
			out.AppendNull()
			return nil
		}
		return decode(out, value)
	}
}

// single refuses several values, none of which it would be right to drop.
func (f *field) single(decode decoder) decoder {
	decode = orNull(decode)
	return func(out *vector.Builder, value jsontext.Value) error {
		for value.Kind() == jsontext.Array {
			if value.Len() > 1 {
				return sqlerr.New(sqlerr.DatatypeMismatch, "the field %s has several values in one document", f.path).
					WithHint("List it in option read.field.as.array.include, or declare it as an array.")
			}
			value = value.Element(0)
		}
		return decode(out, value)
	}
}

func arrayOf(element decoder) decoder {
	return orNull(func(out *vector.Builder, value jsontext.Value) error {
		defer out.EndList()
		if value.Kind() != jsontext.Array {
			return element(out.Child(0), value)
		}
		for item := range value.Elements() {
			if err := element(out.Child(0), item); err != nil {
				return err
			}
		}
		return nil
	})
}

// scalarDecoder returns what appends a value from its text, or nil if there is none for the type.
func (f *field) scalarDecoder(t types.Type) func(*vector.Builder, string) bool {
	switch {
	case t.Kind == types.KindString && t.Length == 0 && t.Flavor != types.FlavorChar:
		return func(out *vector.Builder, text string) bool { out.AppendString(text); return utf8.ValidString(text) }
	case t.Kind == types.KindBool:
		return func(out *vector.Builder, text string) bool {
			out.AppendBool(text == "true")
			return text == "true" || text == "false" || text == ""
		}
	case t.IsInteger():
		least, greatest := t.Range()
		return func(out *vector.Builder, text string) bool {
			number, ok := truncated(text)
			out.AppendInt(number)
			return ok && number >= least && number <= greatest
		}
	case t.Kind == types.KindDecimal:
		return func(out *vector.Builder, text string) bool {
			number, err := decimal.Parse(text, int(t.Scale))
			out.AppendInt128(number)
			return err == nil && number.Fits(int(t.Precision))
		}
	case t.IsFloat():
		return func(out *vector.Builder, text string) bool {
			number, err := strconv.ParseFloat(text, 8*t.Width())
			out.AppendFloat(number)
			return err == nil
		}
	case t.Kind == types.KindBinary:
		return func(out *vector.Builder, text string) bool {
			data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
			out.AppendBytes(data)
			return err == nil
		}
	case t.IsPointInTime():
		return momentDecoder(dateParsers(f.dateFormat), t.Kind == types.KindDate)
	}
	return nil
}

// truncated drops a fraction, as the index does for a field of integers.
func truncated(text string) (int64, bool) {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number, true
	}
	exact, scale, err := decimal.ParseExact(text)
	whole, fits := exact.Rescale(scale, 0, decimal.Truncate)
	return whole.Int64(), err == nil && fits && whole.IsInt64()
}

func momentDecoder(parsers []dateParser, asDay bool) func(*vector.Builder, string) bool {
	return func(out *vector.Builder, text string) bool {
		for _, parse := range parsers {
			if moment, ok := parse(text); ok {
				if asDay {
					moment = int64(math.Floor(float64(moment/1000) / (types.MicrosPerDay / 1000)))
				}
				out.AppendInt(moment)
				return true
			}
		}
		return false
	}
}

// objectDecoder reads some members of an object.
type objectDecoder struct {
	path      string
	positions map[string]int
	decoders  []decoder
	values    []jsontext.Value
}

func (f *field) objectDecoder(fields []types.Field) (*objectDecoder, error) {
	d := &objectDecoder{path: f.path, positions: map[string]int{}, values: make([]jsontext.Value, len(fields))}
	for i, wanted := range fields {
		name, child := f.child(wanted.Name)
		decode, err := child.decoder(wanted.Type)
		if err != nil {
			return nil, err
		}
		d.positions[name], d.decoders = i, append(d.decoders, decode)
	}
	return d, nil
}

func (d *objectDecoder) decode(builder func(int) *vector.Builder, value jsontext.Value) error {
	if value.Kind() != jsontext.Object {
		return sqlerr.New(sqlerr.InvalidTextRepresentation, "the field %s is not an object in some document", d.path)
	}
	clear(d.values)
	for quoted, item := range value.Members() {
		name := quoted.Text()
		position, isWanted := d.positions[string(name)]
		if outer, inner, isDotted := bytes.Cut(name, []byte(".")); !isWanted && isDotted { // To an index, "a.b": 1 is "a": {"b": 1}.
			position, isWanted = d.positions[string(outer)]
			item = append(append(append(jsontext.AppendQuoted([]byte("{"), inner), ':'), item...), '}')
		}
		if isWanted {
			d.values[position] = merged(d.values[position], item)
		}
	}
	for i, decode := range d.decoders {
		if err := decode(builder(i), d.values[i]); err != nil {
			return err
		}
	}
	return nil
}

// merged joins two values that a document gives one field: objects into one, and others into an array.
func merged(first, second jsontext.Value) jsontext.Value {
	switch {
	case isNull(first) || first.IsContainer() && first.Len() == 0:
		return second
	case isNull(second) || second.IsContainer() && second.Len() == 0:
		return first
	case first.Kind() == jsontext.Object && second.Kind() == jsontext.Object:
		return bytes.Join([][]byte{first[:len(first)-1], second[1:]}, []byte(","))
	}
	return bytes.Join([][]byte{[]byte("["), first, []byte(","), second, []byte("]")}, nil)
}
