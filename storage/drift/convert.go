package drift

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// A conversion reads a file's values as the type that the table declares. It keeps their order.
// Only strings come to it dictionary-coded.
type conversion func(a *vector.Arena, v *vector.Vector, want types.Type) (*vector.Vector, error)

// findConversion allows the ways in which schemas drift. A value that does not fit the wanted type
// is an error when it is read.
func findConversion(have, want types.Type) (conversion, error) {
	switch {
	case have.Kind == types.KindNull:
		return toNulls, nil
	case have.IsExact() && want.IsExact():
		if have.Kind == want.Kind && have.Scale == want.Scale && have.Precision <= want.Precision {
			return relabel, nil
		}
		return rescale, nil
	case have.Kind == want.Kind, isTimestamp(have) && isTimestamp(want):
		return relabel, nil
	case have.Layout() == types.LayoutBytes && (want.Kind == types.KindBinary || want.Kind == types.KindString && have.Kind != types.KindUUID),
		have.Kind == types.KindJSONB && want.Kind == types.KindJSON:
		return relabel, nil
	case have.Kind == types.KindBinary && want.Kind == types.KindUUID:
		return datafile.FromSixteenBytes, nil
	case have.IsNumeric() && want.Kind == types.KindFloat64:
		return toDouble, nil
	case have.Kind == types.KindDate && want.Kind == types.KindTimestamp:
		return toMidnight, nil
	}
	return nil, sqlerr.New(sqlerr.DataException, "it holds %s, which cannot be read as %s", have, want).
		WithHint("Declare the column with the file's type, and cast it in the query.")
}

func isTimestamp(t types.Type) bool {
	return t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ
}

func relabel(a *vector.Arena, v *vector.Vector, want types.Type) (*vector.Vector, error) {
	return v.As(a, want), nil
}

// unpad reads a char(n), which Spark stores with its padding and we without.
func unpad(a *vector.Arena, v *vector.Vector, want types.Type) (*vector.Vector, error) {
	texts := vector.ReadStrings(a, v)
	out, views := vector.New[vector.View](a, want, v.Len)
	out.Heap, out.Nulls = texts.Heap, vector.ReadNulls(a, v)
	for i := range views {
		views[i] = texts.Views[i].Slice(texts.Heap, 0, len(strings.TrimRight(texts.At(i), " ")))
	}
	return out, nil
}

func toNulls(a *vector.Arena, v *vector.Vector, want types.Type) (*vector.Vector, error) {
	return vector.NewNulls(a, want, v.Len), nil
}

func rescale(a *vector.Arena, v *vector.Vector, want types.Type) (*vector.Vector, error) {
	if v = vector.Flatten(a, v); v.Type.Scale == want.Scale {
		return datafile.Narrow(a, v.As(a, want))
	}
	from, to := int(v.Type.Scale), int(want.Scale)
	out, err := convertEach(a, v, want, func(value decimal.Int128) (decimal.Int128, bool) {
		scaled, fits := value.Rescale(from, to, decimal.HalfUp)
		back, _ := scaled.Rescale(to, from, decimal.HalfUp)
		return scaled, fits && back == value
	})
	if err != nil {
		return nil, err
	}
	return datafile.Narrow(a, out)
}

func toDouble(a *vector.Arena, v *vector.Vector, want types.Type) (*vector.Vector, error) {
	if v.Type.IsFloat() {
		return convertEach(a, v, want, func(value float32) (float64, bool) { return float64(value), true })
	}
	return convertEach(a, v, want, func(value decimal.Int128) (float64, bool) { return value.Float64(int(v.Type.Scale)), true })
}

func toMidnight(a *vector.Arena, v *vector.Vector, want types.Type) (*vector.Vector, error) {
	return convertEach(a, v, want, func(day types.Day) (types.WallClock, bool) {
		midnight, err := datetime.Join(day, 0)
		return midnight, err == nil
	})
}

func convertEach[From, To vector.Fixed](a *vector.Arena, v *vector.Vector, want types.Type, convert func(From) (To, bool)) (*vector.Vector, error) {
	out, results := vector.New[To](a, want, v.Len)
	out.Nulls = vector.ReadNulls(a, v)
	for i, value := range vector.Read[From](a, v) {
		var fits bool
		if results[i], fits = convert(value); !fits && !out.IsNull(i) {
			return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "a value of type %s does not fit type %s", v.Type, want)
		}
	}
	return out, nil
}
