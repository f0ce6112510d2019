package native

import (
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Date is a day of the calendar, in no time zone.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

const secondsPerDay = 24 * 60 * 60

func dateOf(days int32) Date {
	year, month, day := time.Unix(int64(days)*secondsPerDay, 0).UTC().Date()
	return Date{year, month, day}
}

func (d Date) midnight() time.Time { return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, time.UTC) }
func (d Date) days() int32         { return int32(d.midnight().Unix() / secondsPerDay) }
func (d Date) String() string      { return d.midnight().Format(time.DateOnly) }

// fixed copies values that Go and vectors store alike.
func fixed[T vector.Fixed](t types.Type) *copier {
	encode := func(a *vector.Arena, from cells) *vector.Vector {
		v, values := vector.New[T](a, t, from.n)
		for i := copy(values, asSlice[T](from)); i < len(values); i++ {
			values[i] = *(*T)(from.at(i))
		}
		return v
	}
	decode := func(a *vector.Arena, v *vector.Vector, to cells) error {
		values := vector.Read[T](a, v)
		for i := copy(asSlice[T](to), values); i < len(values); i++ {
			*(*T)(to.at(i)) = values[i]
		}
		return nil
	}
	return &copier{sqlType: t, isFixed: true, encode: encode, decode: decode}
}

func converted[G any, T vector.Fixed](t types.Type, store func(G) T, load func(T) G) *copier {
	encode := func(a *vector.Arena, from cells) *vector.Vector {
		v, values := vector.New[T](a, t, from.n)
		for i := range values {
			values[i] = store(*(*G)(from.at(i)))
		}
		return v
	}
	decode := func(a *vector.Arena, v *vector.Vector, to cells) error {
		for i, value := range vector.Read[T](a, v) {
			*(*G)(to.at(i)) = load(value)
		}
		return nil
	}
	return &copier{sqlType: t, encode: encode, decode: decode}
}

func encodeStrings(a *vector.Arena, from cells) *vector.Vector {
	out := vector.NewBuilder(a, types.String, from.n)
	for i := range from.n {
		out.AppendString(*(*string)(from.at(i)))
	}
	return out.Vector()
}

// decodeStrings cuts all the strings from one allocation.
func decodeStrings(a *vector.Arena, v *vector.Vector, to cells) error {
	texts, size := vector.ReadStrings(a, v), 0
	for i := range texts.Views {
		size += int(texts.Views[i].Len)
	}
	var block strings.Builder
	block.Grow(size)
	for i := range texts.Views {
		start := block.Len()
		block.WriteString(texts.At(i))
		*(*string)(to.at(i)) = block.String()[start:]
	}
	return nil
}

func encodeBytes(a *vector.Arena, from cells) *vector.Vector {
	out := vector.NewBuilder(a, types.Binary, from.n)
	for i := range from.n {
		if value := *(*[]byte)(from.at(i)); value == nil {
			out.AppendNull()
		} else {
			out.AppendBytes(value)
		}
	}
	return out.Vector()
}

func decodeBytes(a *vector.Arena, v *vector.Vector, to cells) error {
	texts := vector.ReadStrings(a, v)
	for i := range texts.Views {
		*(*[]byte)(to.at(i)) = append([]byte{}, texts.At(i)...)
	}
	return nil
}
