// Package native copies between Go values and vectors.
//
// Reflection looks at a type once, and builds a [Codec] from a copier for each of its parts. A copier moves
// a whole column, reaching each value by its offset in memory, so no row pays for reflection. Only the
// entries of Go maps do, since they have no addresses.
//
// Start reading at [For].
package native

import (
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Codec copies values of one Go type. It is safe for concurrent use.
type Codec[T any] struct{ *copier }

// For returns the codec of a type, or says why the type has no place in SQL.
func For[T any]() (Codec[T], error) {
	c, err := copierOf(reflect.TypeFor[T](), nil)
	return Codec[T]{c}, err
}

// Type is the SQL type that the Go type stands for.
func (c *copier) Type() types.Type { return c.sqlType }

// TakesNull reports whether the Go type has a value for NULL.
func (c *copier) TakesNull() bool { return c.takesNull }

// Encode copies values into a flat vector.
func (c Codec[T]) Encode(a *vector.Arena, values []T) *vector.Vector {
	return c.encode(a, cellsOf(values))
}

// Decode copies a vector over the contents of buffer, which it grows if need be. The values share nothing
// with the vector. Its type must be the codec's, except that a struct's fields are found by name.
func (c Codec[T]) Decode(a *vector.Arena, v *vector.Vector, buffer []T) ([]T, error) {
	values := zeroed(buffer, v.Len)
	return values, c.read(a, v, cellsOf(values))
}

func zeroed[T any](buffer []T, n int) []T {
	values := slices.Grow(buffer[:0], n)[:n]
	clear(values)
	return values
}

// Scratch returns n zero values that need last only as long as the batch. Numbers are put in the arena,
// so that a short query allocates nothing for them. Others take the place of the buffer's contents.
func (c Codec[T]) Scratch(a *vector.Arena, n int, buffer []T) []T {
	if c.isFixed {
		return vector.Zeroed[T](a, n)
	}
	return zeroed(buffer, n)
}

// Borrow is [Codec.Decode] into [Codec.Scratch].
func (c Codec[T]) Borrow(a *vector.Arena, v *vector.Vector, buffer []T) ([]T, error) {
	values := c.Scratch(a, v.Len, buffer)
	return values, c.read(a, v, cellsOf(values))
}

// cells are the places in memory of some values of one type: evenly spaced from base, or else scattered.
type cells struct {
	n         int
	base      unsafe.Pointer
	stride    uintptr
	scattered []unsafe.Pointer
	// offset moves from each place to a field inside it.
	offset uintptr
}

func cellsOf[T any](values []T) cells {
	return cells{n: len(values), base: unsafe.Pointer(unsafe.SliceData(values)), stride: unsafe.Sizeof(*new(T))}
}

func scattered(places []unsafe.Pointer) cells { return cells{n: len(places), scattered: places} }

// newCells allocates n zero values.
func newCells(t reflect.Type, n int) cells {
	return cellsIn(reflect.MakeSlice(reflect.SliceOf(t), n, n))
}

// asSlice returns cells that lie side by side, or nil.
func asSlice[T any](c cells) []T {
	if c.scattered != nil || c.stride != unsafe.Sizeof(*new(T)) || c.n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(c.at(0)), c.n)
}

func (c *cells) at(i int) unsafe.Pointer {
	if c.scattered != nil {
		return unsafe.Add(c.scattered[i], c.offset)
	}
	return unsafe.Add(c.base, uintptr(i)*c.stride+c.offset)
}

// A copier moves a column of one Go type.
type copier struct {
	goType    reflect.Type
	sqlType   types.Type
	takesNull bool
	// isFixed says that Go and vectors store the values alike.
	isFixed bool
	encode  func(a *vector.Arena, from cells) *vector.Vector
	// decode is given cells that hold zero values, and no NULLs.
	decode func(a *vector.Arena, v *vector.Vector, to cells) error
}

// read leaves the cell of each NULL as it is.
func (c *copier) read(a *vector.Arena, v *vector.Vector, to cells) error {
	nulls := vector.ReadNulls(a, v)
	if slices.Contains(nulls, true) {
		if !c.takesNull {
			return sqlerr.New(sqlerr.NullValueNotAllowed, "a Go %s cannot hold NULL", c.goType).WithHint("Use a *%s.", c.goType)
		}
		present := vector.SelectOthers(a, nulls)
		places := make([]unsafe.Pointer, len(present.Rows))
		for i, row := range present.Rows {
			places[i] = to.at(int(row))
		}
		v, to = present.Apply(a, v), scattered(places)
	}
	if to.n == 0 {
		return nil
	}
	return c.decode(a, v, to)
}

// copierOf refuses a type that is inside itself, which enclosing tells.
func copierOf(t reflect.Type, enclosing []reflect.Type) (c *copier, err error) {
	if slices.Contains(enclosing, t) {
		return nil, fmt.Errorf("type %s contains itself, which no SQL type does", t)
	}
	if c = scalarCopier(t); c == nil {
		if c, err = nestedCopier(t, append(slices.Clip(enclosing), t)); err != nil {
			return nil, err
		}
	}
	c.goType = t
	return c, nil
}

func scalarCopier(t reflect.Type) *copier {
	switch t {
	case reflect.TypeFor[time.Time]():
		return converted(types.TimestampTZ, time.Time.UnixMicro, func(micros int64) time.Time { return time.UnixMicro(micros).UTC() })
	case reflect.TypeFor[time.Duration]():
		return converted(types.DayTime,
			func(d time.Duration) types.Duration { return types.Duration{Micros: d.Microseconds()} },
			func(d types.Duration) time.Duration { return time.Duration(d.Micros) * time.Microsecond })
	case reflect.TypeFor[Date]():
		return converted(types.Date, Date.days, dateOf)
	}
	switch t.Kind() {
	case reflect.Bool:
		return fixed[bool](types.Bool)
	case reflect.Int8:
		return fixed[int8](types.Int8)
	case reflect.Int16:
		return fixed[int16](types.Int16)
	case reflect.Int32:
		return fixed[int32](types.Int32)
	case reflect.Int64, reflect.Int:
		return fixed[int64](types.Int64)
	case reflect.Float32:
		return fixed[float32](types.Float32)
	case reflect.Float64:
		return fixed[float64](types.Float64)
	case reflect.String:
		return &copier{sqlType: types.String, encode: encodeStrings, decode: decodeStrings}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return &copier{sqlType: types.Binary, takesNull: true, encode: encodeBytes, decode: decodeBytes}
		}
	}
	return nil
}

// An int is copied as an int64, so this does not compile where it is narrower.
var _ [unsafe.Sizeof(int(0)) - 8]struct{}
