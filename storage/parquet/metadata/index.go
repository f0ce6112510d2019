package metadata

import (
	"slices"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/storage/datafile"
)

// maxIndexSize limits a page index or a Bloom filter.
const maxIndexSize = 128 << 20

// PageOffsets is Parquet's OffsetIndex. It has an entry for each data page of a chunk.
type PageOffsets struct {
	Pages []struct {
		FirstRow int64 `thrift:"3,required"`
	} `thrift:"1,required"`
}

// PageBounds is Parquet's ColumnIndex. Each field has an entry for each data page, though Nulls may have none.
type PageBounds struct {
	IsAllNull []bool   `thrift:"1,required"`
	Min       [][]byte `thrift:"2,required"`
	Max       [][]byte `thrift:"3,required"`
	Nulls     []int64  `thrift:"5,optional"`
}

// ReadPageIndex returns the number of rows in each page of a row group's chunk, and their bounds.
func (c *ColumnChunk) ReadPageIndex(file *datafile.Window, groupRows int64) (rows []int64, bounds PageBounds, err error) {
	var offsets PageOffsets
	if _, err = decodeAt(file, c.BoundsAt, int(c.BoundsSize), &bounds); err != nil {
		return nil, bounds, err
	}
	if _, err = decodeAt(file, c.OffsetsAt, int(c.OffsetsSize), &offsets); err != nil {
		return nil, bounds, err
	}
	rows = make([]int64, len(offsets.Pages))
	for i, page := range slices.Backward(offsets.Pages) {
		if rows[i], groupRows = groupRows-page.FirstRow, page.FirstRow; rows[i] <= 0 || groupRows < 0 {
			return nil, bounds, ErrMalformed
		}
	}
	if n := len(rows); groupRows != 0 || len(bounds.IsAllNull) != n || len(bounds.Min) != n || len(bounds.Max) != n {
		return nil, bounds, ErrMalformed
	}
	return rows, bounds, nil
}

// ReadWholePageIndex returns all that a chunk's page index says, for copying. Either part may be nil.
func (c *ColumnChunk) ReadWholePageIndex(file *datafile.Window) (pages []format.PageLocation, bounds *format.ColumnIndex, err error) {
	var offsets format.OffsetIndex
	if c.OffsetsAt != 0 {
		_, err = decodeAt(file, c.OffsetsAt, int(c.OffsetsSize), &offsets)
	}
	if c.BoundsAt != 0 && err == nil {
		bounds = new(format.ColumnIndex)
		_, err = decodeAt(file, c.BoundsAt, int(c.BoundsSize), bounds)
	}
	return offsets.PageLocations, bounds, err
}

// firstChoice is a union of which we know only the first member.
type firstChoice struct {
	First thrift.Null[struct{}] `thrift:"1,optional"`
}

// BloomHeader comes before a Bloom filter. Its first choices are split blocks, xxHash and no compression.
type BloomHeader struct {
	Size        int32       `thrift:"1,required"`
	Algorithm   firstChoice `thrift:"2,required"`
	Hash        firstChoice `thrift:"3,required"`
	Compression firstChoice `thrift:"4,required"`
}

// NewBloomHeader returns the header of a filter of xxHashes.
func NewBloomHeader(filter bloom.SplitBlockFilter) *BloomHeader {
	first := firstChoice{thrift.New(struct{}{})}
	return &BloomHeader{Size: int32(len(filter) * bloom.BlockSize), Algorithm: first, Hash: first, Compression: first}
}

// ReadBloomFilter returns the filter of the xxHashes of a chunk's plain-encoded values.
func (c *Chunk) ReadBloomFilter(file *datafile.Window) (bloom.SplitBlockFilter, error) {
	const maxHeaderSize = 256
	var h BloomHeader
	length, err := decodeAt(file, c.BloomFilterAt, int(min(maxHeaderSize, file.Size-c.BloomFilterAt)), &h)
	if err != nil {
		return nil, err
	}
	if !h.Algorithm.First.Valid || !h.Hash.First.Valid || !h.Compression.First.Valid || h.Size <= 0 || h.Size > maxIndexSize || h.Size%bloom.BlockSize != 0 {
		return nil, ErrMalformed
	}
	filter, err := file.At(c.BloomFilterAt+int64(length), int(h.Size))
	if err != nil {
		return nil, err
	}
	return bloom.MakeSplitBlockFilter(slices.Clone(filter[:h.Size])), nil
}

func decodeAt(file *datafile.Window, offset int64, size int, structure any) (int, error) {
	if offset <= 0 || offset > file.Size || size <= 0 || size > maxIndexSize {
		return 0, ErrMalformed
	}
	data, err := file.At(offset, size)
	if err != nil {
		return 0, err
	}
	return Decode(slices.Clone(data[:size]), structure)
}
