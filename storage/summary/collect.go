package summary

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// maxBoundLength is the most bytes of a string that a range keeps.
const maxBoundLength = 48

// Collector summarizes a column as it goes by. The zero value is ready to use.
type Collector struct {
	column   Column
	distinct Counter
}

// Add takes in some rows. The arena is for scratch space.
func (c *Collector) Add(a *vector.Arena, v *vector.Vector) {
	added := Column{Rows: int64(v.Len)}
	if nulls := vector.ReadNulls(a, v); nulls != nil {
		present := vector.Make[bool](a, v.Len)
		kernel.Not(present, nulls)
		v = vector.Select(a, present).Apply(a, v)
	}
	if added.Nulls = added.Rows - int64(v.Len); v.Len > 0 {
		c.distinct.Add(vector.Hash(a, v.Len, v))
		added.measure(a, v)
	}
	c.column = c.column.Merge(added)
}

// Column describes the rows so far.
func (c *Collector) Column() Column {
	column := c.column
	column.Sketch = c.distinct.Sketch()
	return column
}

// measure finds the range of some values, none of them NULL.
func (c *Column) measure(a *vector.Arena, v *vector.Vector) {
	switch t := v.Type; {
	case t.Layout() == types.LayoutInteger:
		if least, greatest, ok := vector.MeasureBounds(a, v); ok {
			c.Min, c.Max = vector.Of(t, least), vector.Of(t, greatest)
		}
	case t.Kind == types.KindFloat32:
		measureFloats(c, t, vector.Read[float32](a, v))
	case t.Kind == types.KindFloat64:
		measureFloats(c, t, vector.Read[float64](a, v))
	case t.Kind == types.KindString || t.Kind == types.KindBinary || t.Kind == types.KindUUID:
		c.measureStrings(t, vector.ReadStrings(a, v))
	}
}

func measureFloats[T float32 | float64](c *Column, t types.Type, values []T) {
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, stored := range values {
		if value := float64(stored); math.IsNaN(value) {
			c.HasNaN = true
		} else {
			least, greatest = min(least, value), max(greatest, value)
		}
	}
	c.Min, c.Max = vector.Of(t, least), vector.Of(t, greatest)
}

func (c *Column) measureStrings(t types.Type, values vector.Strings) {
	least, greatest := datafile.StringBounds(values)
	upper := []byte(greatest[:min(len(greatest), maxBoundLength)])
	if len(greatest) > maxBoundLength {
		// A prefix is below the whole, so its last byte is raised.
		if upper[maxBoundLength-1]++; upper[maxBoundLength-1] == 0 {
			return
		}
	}
	c.Min, c.Max = vector.Of(t, least[:min(len(least), maxBoundLength)]), vector.Of(t, upper)
}
