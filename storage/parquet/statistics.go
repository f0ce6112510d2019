package parquet

import (
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/parquet/column"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// Unknown stands for a count that a file does not give.
const Unknown = -1

// Statistics sum up a column. Each field has an entry for each row group, and must not be changed.
type Statistics struct {
	// Min and Max bound the values that are not NULL, in SQL's order, and are NULL where unknown.
	// They have the wanted type, and need not be values that occur. NaN is the greatest number, and
	// other writers do not say whether they saw one, so their floating-point columns have NaN for Max.
	Min, Max *vector.Vector
	Rows     []int64
	// Nulls and Distinct may be Unknown.
	Nulls, Distinct []int64
}

// Statistics returns what the footer says of the projection's column i.
func (p *Projection) Statistics(i int) *Statistics {
	b := p.columns[i]
	if b.statistics.Load() == nil {
		b.statistics.Store(p.file.loadStatistics(b))
	}
	return b.statistics.Load()
}

func (f *File) loadStatistics(b *binding) *Statistics {
	if b.node == nil {
		return f.readStatistics(b)
	}
	statistics, _ := cache.Load(f.Cache, f.Key(statisticsPart, b.Key), func() (*Statistics, int, error) {
		s := f.readStatistics(b)
		return s, s.Min.Size() + s.Max.Size() + 3*8*len(s.Rows), nil
	})
	return statistics
}

func (f *File) readStatistics(b *binding) *Statistics {
	groups := f.footer.Groups
	s := &Statistics{}
	least, greatest := vector.NewBuilder(nil, b.Want, len(groups)), vector.NewBuilder(nil, b.Want, len(groups))
	for _, group := range groups {
		var low, high *vector.Vector
		nulls, distinct := int64(Unknown), int64(Unknown)
		switch {
		case b.node == nil || b.node.Type.Kind == types.KindNull:
			nulls = group.Rows
		case b.node.Leaf != nil:
			given := &group.Columns[b.node.Index].Chunk.Statistics
			low, high = f.bounds(b, given)
			nulls = nullCount(b.node, given, group.Rows)
			if given.Distinct > 0 {
				distinct = given.Distinct
			}
		}
		if low == nil {
			least.AppendNull()
			greatest.AppendNull()
		} else {
			least.AppendRow(low, 0)
			greatest.AppendRow(high, 0)
		}
		s.Rows, s.Nulls, s.Distinct = append(s.Rows, group.Rows), append(s.Nulls, nulls), append(s.Distinct, distinct)
	}
	s.Min, s.Max = least.Vector(), greatest.Vector()
	return s
}

func nullCount(leaf *metadata.Node, given *metadata.Statistics, rows int64) int64 {
	switch count, known := given.Nulls.Get(); {
	case leaf.Defined == 0:
		return 0
	case known && count >= 0 && count <= rows:
		return count
	}
	return Unknown
}

// bounds returns both of a chunk's bounds, or neither.
func (f *File) bounds(b *binding, given *metadata.Statistics) (low, high *vector.Vector) {
	leaf := b.node
	least, greatest := given.Min, given.Max
	isSigned := leaf.Physical < format.ByteArray && leaf.Meaning != metadata.Unsigned
	if !least.Valid && isSigned {
		least, greatest = given.SignedMin, given.SignedMax
	}
	if !least.Valid || !greatest.Valid || !isOrdered(leaf) || b.Unpads {
		return nil, nil
	}
	low, high = decodeBound(b, least.V), decodeBound(b, greatest.V)
	if low == nil || high == nil || vector.Compare(low, 0, high, 0, vector.NullsGreatest) > 0 {
		return nil, nil
	}
	if leaf.Type.IsFloat() {
		if math.IsNaN(high.FloatAt(0)) { // A writer that compares with NaN gets neither bound right.
			return nil, nil
		}
		if f.footer.CreatedBy != metadata.Creator {
			nan := vector.NewBuilder(nil, b.Want, 1)
			nan.AppendFloat(math.NaN())
			high = nan.Vector()
		}
	}
	return low, high
}

// isOrdered reports whether Parquet orders a leaf's values as SQL does.
func isOrdered(leaf *metadata.Node) bool {
	switch leaf.Type.Kind {
	case types.KindInterval, types.KindJSON, types.KindJSONB:
		return false
	}
	return leaf.Meaning != metadata.DayAndNanos
}

// decodeBound returns nil for a bound that is damaged, or does not fit the wanted type.
func decodeBound(b *binding, plain []byte) *vector.Vector {
	var v *vector.Vector
	var err error
	switch leaf := b.node; {
	case leaf.Size == 0 || leaf.Type.Layout() == types.LayoutBytes && leaf.Type.Kind != types.KindUUID:
		v, err = column.FromStrings(nil, leaf, vector.Strings{Views: []vector.View{vector.ViewOf(vector.AsString(plain), 0)}, Heap: plain})
	case len(plain) == leaf.Size:
		v, err = column.FromPlain(nil, leaf, plain)
	default:
		return nil
	}
	if err == nil {
		v, err = b.Convert(nil, v)
	}
	if err != nil {
		return nil
	}
	return v
}
