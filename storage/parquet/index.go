package parquet

import (
	"encoding/binary"
	"strconv"
	"sync"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// Zones describes the projection's column i in each page of a part, by the file's page index and
// Bloom filters. One of those that is damaged says nothing, since the rows can be read without it.
func (p *Projection) Zones(i, part int) (zones []summary.Column) {
	b, f, where := p.columns[i], p.file, p.file.Parts[part]
	if b.node == nil || b.node.Leaf == nil {
		return nil
	}
	pages, mayContain := f.pages(b, where.Group), f.bloomFilter(b, where.Group)
	if pages == nil && mayContain != nil {
		return []summary.Column{{Rows: int64(where.Rows), Nulls: Unknown, MayContain: mayContain}}
	}
	if where.Start == 0 && int64(where.Rows) == f.footer.Groups[where.Group].Rows && mayContain == nil {
		return pages
	}
	pageStart := int64(-where.Start)
	for _, page := range pages {
		rows := min(pageStart+page.Rows, int64(where.Rows)) - max(pageStart, 0)
		if pageStart += page.Rows; rows <= 0 {
			continue
		}
		if page.Nulls == page.Rows {
			page.Nulls = rows
		} else if page.Nulls > 0 && rows < page.Rows {
			page.Nulls = Unknown
		}
		page.Rows, page.MayContain = rows, mayContain
		zones = append(zones, page)
	}
	return zones
}

// readIndex returns the zero value if reading fails.
func readIndex[T any](f *File, kind, group int, b *binding, read func(*datafile.Window) (T, int, error)) T {
	key := f.Key(kind, strconv.Itoa(group)+" "+b.Key)
	index, _ := cache.Load(f.Cache, key, func() (T, int, error) {
		handle := datafile.NewHandle(f.Source)
		defer handle.Close()
		return read(&datafile.Window{File: handle, Size: f.size})
	})
	return index
}

// pages describes each page of a leaf in a row group, or none.
func (f *File) pages(b *binding, group int) []summary.Column {
	chunk := &f.footer.Groups[group].Columns[b.node.Index]
	if chunk.BoundsAt == 0 {
		return nil
	}
	return readIndex(f, pagesPart, group, b, func(file *datafile.Window) (pages []summary.Column, size int, err error) {
		rows, given, err := chunk.ReadPageIndex(file, f.footer.Groups[group].Rows)
		for i := range rows {
			page := summary.Column{Rows: rows[i], Nulls: Unknown}
			if len(given.Nulls) == len(rows) && given.Nulls[i] >= 0 && given.Nulls[i] <= rows[i] {
				page.Nulls = given.Nulls[i]
			}
			// Writers also mark a page as all NULL when they have no bounds for it, so only the count is believed.
			if !given.IsAllNull[i] {
				page.Min, page.Max = f.bounds(b, &metadata.Statistics{Min: thrift.New(given.Min[i]), Max: thrift.New(given.Max[i])})
			}
			pages = append(pages, page)
		}
		return pages, summary.SizeOf(pages), err
	})
}

// bloomFilter returns nil unless a leaf has one in a row group, and each wanted value has just one stored form.
func (f *File) bloomFilter(b *binding, group int) func(value *vector.Vector) bool {
	leaf, chunk := b.node, &f.footer.Groups[group].Columns[b.node.Index].Chunk
	isInteger := (leaf.Physical == format.Int32 || leaf.Physical == format.Int64) && leaf.Julian == nil &&
		(leaf.Type.Kind == b.Want.Kind || leaf.Type.IsExact() && b.Want.IsExact()) && leaf.Type.Scale == b.Want.Scale
	isBytes := leaf.Type.Layout() == types.LayoutBytes && isOrdered(leaf) && !b.Unpads
	if chunk.BloomFilterAt == 0 || leaf.Meaning != metadata.Same || !isInteger && !isBytes {
		return nil
	}
	load := sync.OnceValue(func() bloom.SplitBlockFilter {
		return readIndex(f, bloomFilterPart, group, b, func(file *datafile.Window) (bloom.SplitBlockFilter, int, error) {
			filter, err := chunk.ReadBloomFilter(file)
			return filter, len(filter) * bloom.BlockSize, err
		})
	})
	return func(value *vector.Vector) bool {
		var plain []byte
		if isBytes {
			plain = vector.AsBytes(value.StringAt(0))
		} else {
			plain = binary.LittleEndian.AppendUint64(nil, value.Int128At(0).Lo)[:leaf.Size]
		}
		return load() == nil || load().Check(bloom.XXH64{}.Sum64(plain))
	}
}
