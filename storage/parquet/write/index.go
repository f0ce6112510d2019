package write

import (
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// indexPages describes each page's values. It returns nil if some have no bounds, as a NaN leaves them.
func indexPages(a *vector.Arena, leaf *metadata.Node, values *vector.Vector, ranges []pageRange, whole metadata.Statistics, isCoded bool) *format.ColumnIndex {
	if !whole.Min.Valid {
		return nil
	}
	index := &format.ColumnIndex{BoundaryOrder: format.Unordered}
	for _, r := range ranges {
		// Strings that a dictionary holds would cost more to compare than to encode, so they keep the chunk's bounds.
		page := whole
		if r.values == 0 || len(ranges) > 1 && (!isCoded || leaf.Physical != format.ByteArray) {
			page = summarize(a, leaf, values.Slice(a, r.firstValue, r.values), nil, int64(r.entries))
		}
		if r.values > 0 && !page.Min.Valid {
			return nil
		}
		index.NullPages, index.NullCounts = append(index.NullPages, r.values == 0), append(index.NullCounts, int64(r.entries-r.values))
		index.MinValues, index.MaxValues = append(index.MinValues, page.Min.V), append(index.MaxValues, page.Max.V)
	}
	return index
}

// newBloomFilter holds the hashes of some values in their plain encoding, and is sized as if all differed.
func newBloomFilter(a *vector.Arena, leaf *metadata.Node, values *vector.Vector, falsePositives float64) bloom.SplitBlockFilter {
	// Each value sets a bit in each of a block's eight words. Some readers want a power of two of blocks.
	const mostBlocks = 1 << 20
	wantedBits := -8 * float64(values.Len) / math.Log(1-math.Pow(falsePositives, 1.0/8))
	filter := make(bloom.SplitBlockFilter, 1<<bits.Len(uint(min(wantedBits/8/bloom.BlockSize, mostBlocks-1))))
	if leaf.Physical == format.ByteArray {
		texts := vector.ReadStrings(a, values)
		for i := range values.Len {
			filter.Insert(bloom.XXH64{}.Sum64(vector.AsBytes(texts.At(i))))
		}
		return filter
	}
	for plain := range slices.Chunk(appendPlain(a, vector.Make[byte](a, values.Len*leaf.Size)[:0], leaf, values), leaf.Size) {
		filter.Insert(bloom.XXH64{}.Sum64(plain))
	}
	return filter
}

// storeIndexes writes the Bloom filters and page indexes of a row group, and locates them in its description.
// Where each chunk is one page, a page index would only repeat the statistics. A copied chunk may have come without one.
func (w *Writer) storeIndexes(group *rowGroup, described []metadata.ColumnChunk) (err error) {
	hasPages := slices.ContainsFunc(group.chunks, func(c chunk) bool { return len(c.locations) > 1 }) &&
		!slices.ContainsFunc(group.chunks, func(c chunk) bool { return c.locations == nil })
	for i := 0; i < len(described) && err == nil; i++ {
		if filter := group.chunks[i].filter; filter != nil {
			described[i].Chunk.BloomFilterAt, err = w.storeBloomFilter(filter)
		}
	}
	for i := 0; i < len(described) && err == nil && hasPages; i++ {
		if bounds := group.chunks[i].bounds; bounds != nil {
			described[i].BoundsAt, described[i].BoundsSize, err = w.storeStructure(bounds)
		}
	}
	for i := 0; i < len(described) && err == nil && hasPages; i++ {
		offsets := format.OffsetIndex{PageLocations: group.chunks[i].locations}
		described[i].OffsetsAt, described[i].OffsetsSize, err = w.storeStructure(&offsets)
	}
	return err
}

func (w *Writer) storeBloomFilter(filter bloom.SplitBlockFilter) (offset int64, err error) {
	if offset, _, err = w.storeStructure(metadata.NewBloomHeader(filter)); err == nil {
		_, err = w.out.Append(filter.Bytes())
	}
	return offset, err
}

func (w *Writer) storeStructure(structure any) (offset int64, size int32, err error) {
	encoded, err := metadata.Encode(structure)
	if err == nil {
		offset, err = w.out.Append(encoded)
	}
	return offset, int32(len(encoded)), err
}
