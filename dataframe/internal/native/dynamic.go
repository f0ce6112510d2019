package native

import (
	"reflect"

	"github.com/emberhouse/emberhouse/sql/vector"
)

// Dynamic is a [Codec] for a type that is known only when the program runs. Its values are in slices of that type.
type Dynamic struct{ *copier }

// ForType is [For] of a reflected type.
func ForType(t reflect.Type) (Dynamic, error) {
	c, err := copierOf(t, nil)
	return Dynamic{c}, err
}

// Make returns a slice of n zero values.
func (d Dynamic) Make(n int) reflect.Value { return reflect.MakeSlice(reflect.SliceOf(d.goType), n, n) }

// Encode is [Codec.Encode].
func (d Dynamic) Encode(a *vector.Arena, values reflect.Value) *vector.Vector {
	return d.encode(a, cellsIn(values))
}

// Decode is [Codec.Decode], into a new slice.
func (d Dynamic) Decode(a *vector.Arena, v *vector.Vector) (reflect.Value, error) {
	values := d.Make(v.Len)
	return values, d.read(a, v, cellsIn(values))
}

func cellsIn(slice reflect.Value) cells {
	return cells{n: slice.Len(), base: slice.UnsafePointer(), stride: slice.Type().Elem().Size()}
}
