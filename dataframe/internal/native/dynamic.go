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

// Scratch is [Codec.Scratch], with a new slice in place of the buffer.
func (d Dynamic) Scratch(a *vector.Arena, n int) reflect.Value {
	if !d.isFixed {
		return reflect.MakeSlice(reflect.SliceOf(d.goType), n, n)
	}
	words := vector.Zeroed[uint64](a, (n*int(d.goType.Size())+7)/8)
	return reflect.SliceAt(d.goType, cellsOf(words).base, n)
}

// Encode is [Codec.Encode].
func (d Dynamic) Encode(a *vector.Arena, values reflect.Value) *vector.Vector {
	return d.encode(a, cellsIn(values))
}

// Borrow is [Codec.Borrow].
func (d Dynamic) Borrow(a *vector.Arena, v *vector.Vector) (reflect.Value, error) {
	values := d.Scratch(a, v.Len)
	return values, d.read(a, v, cellsIn(values))
}

func cellsIn(slice reflect.Value) cells {
	return cells{n: slice.Len(), base: slice.UnsafePointer(), stride: slice.Type().Elem().Size()}
}
