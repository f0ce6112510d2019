package write

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/codec"
	"github.com/emberhouse/emberhouse/storage/parquet/column"
	"github.com/emberhouse/emberhouse/storage/parquet/encoding"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

const (
	// A page has a power of two of rows, so that batches seldom straddle pages, and about pageBytes at most.
	maxPageRows = 1 << 15
	pageBytes   = 1 << 20
	// A chunk is worth decompressing if compression leaves no more than this share of it.
	worthwhilePercent = 70
)

type page struct {
	header            metadata.PageHeader
	plain, compressed []byte
	firstRow          int
}

// A pageRange is the entries of a page, the values among them, and the row at which they start.
type pageRange struct{ firstEntry, entries, firstValue, values, firstRow int }

// encodeChunk adds a leaf's chunk to the row group. None of the values is NULL.
func (g *rowGroup) encodeChunk(a *vector.Arena, leaf *metadata.Node, values *vector.Vector, e entries) error {
	values = toStored(a, leaf, values)
	ranges := cutPages(a, leaf, values, e)
	pages := make([]page, len(ranges))
	encode := func(how format.Encoding, source *vector.Vector) (size int) {
		for i, r := range ranges {
			pages[i] = dataPage(a, leaf, how, source.Slice(a, r.firstValue, r.values), e, r)
			size += len(pages[i].plain)
		}
		return size
	}
	c := chunk{leaf: leaf.Index, Chunk: metadata.Chunk{Physical: leaf.Physical, Path: g.paths[leaf.Index], Values: int64(max(len(e.definition), values.Len))}}
	how, coded := directEncoding(leaf), toDictionary(a, leaf, values)
	c.Statistics = summarize(a, leaf, values, coded, c.Values)
	c.bounds, c.filter = indexPages(a, leaf, values, ranges, c.Statistics, coded != nil), g.bloomFilter(a, leaf, values, coded)
	if coded != nil && how != format.DeltaBinaryPacked || encode(how, values) > dictionarySize(leaf, coded) {
		how, c.hasDictionary = format.RLEDictionary, true
		encode(how, coded)
		pages = append([]page{dictionaryPage(a, leaf, coded.Dict)}, pages...)
		c.Encodings = append(c.Encodings, format.Plain)
	}
	c.Encodings = append(c.Encodings, format.RLE, how)
	var err error
	if c.Codec, err = g.compress(a, pages); err != nil {
		return err
	}
	return g.appendChunk(c, pages)
}

// bloomFilter returns nil unless the options ask for one. The values may also be given dictionary-coded.
func (g *rowGroup) bloomFilter(a *vector.Arena, leaf *metadata.Node, values, coded *vector.Vector) bloom.SplitBlockFilter {
	if g.BloomFilter == nil || leaf.Physical == format.Boolean {
		return nil
	}
	if coded != nil {
		values = coded.Dict
	}
	if falsePositives := g.BloomFilter(g.paths[leaf.Index]); falsePositives > 0 {
		return newBloomFilter(a, leaf, values, falsePositives)
	}
	return nil
}

// cutPages never splits a row between pages.
func cutPages(a *vector.Arena, leaf *metadata.Node, values *vector.Vector, e entries) []pageRange {
	total := max(len(e.definition), values.Len)
	fitting := pageBytes * total / max(values.Size(), 1)
	step := min(maxPageRows, 1<<max(bits.Len(uint(fitting))-1, 0))
	var ranges []pageRange
	for r := (pageRange{}); r.firstEntry < total; r = r.next(e) {
		end := min(r.firstEntry+step, total)
		for end < len(e.repetition) && e.repetition[end] > 0 {
			end++
		}
		if r.entries, r.values = end-r.firstEntry, end-r.firstEntry; e.definition != nil {
			r.values = entries{definition: e.definition[r.firstEntry:end]}.countAtLeast(a, leaf.Defined)
		}
		ranges = append(ranges, r)
	}
	return ranges
}

// next returns the start of the page that follows.
func (r pageRange) next(e entries) pageRange {
	rows := r.entries
	if e.repetition != nil {
		rows = bytes.Count(memory.Cast[byte](e.repetition[r.firstEntry:][:r.entries]), []byte{0})
	}
	return pageRange{firstEntry: r.firstEntry + r.entries, firstValue: r.firstValue + r.values, firstRow: r.firstRow + rows}
}

// dataPage makes a version 1 page, which every reader knows.
func dataPage(a *vector.Arena, leaf *metadata.Node, how format.Encoding, values *vector.Vector, e entries, r pageRange) page {
	plain := vector.Make[byte](a, plainSize(a, leaf, values)+2*r.entries+4096)[:0]
	plain = appendLevels(plain, e.repetition, r, leaf.Depth)
	plain = appendLevels(plain, e.definition, r, leaf.Defined)
	header := metadata.DataHeader{Values: int32(r.entries), Encoding: how, DefinitionEncoding: format.RLE, RepetitionEncoding: format.RLE}
	return page{header: metadata.PageHeader{Type: format.DataPage, Data: thrift.New(header)}, plain: appendValues(a, plain, leaf, how, values), firstRow: r.firstRow}
}

func dictionaryPage(a *vector.Arena, leaf *metadata.Node, values *vector.Vector) page {
	header := metadata.DictionaryHeader{Values: int32(values.Len), Encoding: format.Plain}
	plain := appendPlain(a, vector.Make[byte](a, plainSize(a, leaf, values))[:0], leaf, values)
	return page{header: metadata.PageHeader{Type: format.DictionaryPage, Dictionary: thrift.New(header)}, plain: plain}
}

// appendLevels writes a page's levels after their length. Nil levels are all the greatest.
func appendLevels(out []byte, levels []int8, r pageRange, greatest int8) []byte {
	if greatest == 0 {
		return out
	}
	start, width := len(out), bits.Len(uint(greatest))
	if out = append(out, 0, 0, 0, 0); levels == nil {
		out = encoding.AppendRun(out, r.entries, int(greatest), width)
	} else {
		out = encoding.AppendHybrid(out, levels[r.firstEntry:r.firstEntry+r.entries], width)
	}
	binary.LittleEndian.PutUint32(out[start:], uint32(len(out)-start-4))
	return out
}

// compress returns the codec that the chunk should be stored with.
func (g *rowGroup) compress(a *vector.Arena, pages []page) (chosen format.CompressionCodec, err error) {
	before, after := 0, 0
	for i := range pages {
		p := &pages[i]
		if len(p.plain) > column.MaxPageBytes || p.header.Values() > column.MaxPageValues {
			return 0, sqlerr.New(sqlerr.ProgramLimitExceeded, "a row is past Parquet's limit of %d MiB or %d values a column",
				column.MaxPageBytes>>20, column.MaxPageValues)
		}
		if p.compressed, err = codec.Compress(metadata.Codec(g.codec), vector.Make[byte](a, len(p.plain)*9/8+64), p.plain); err != nil {
			return 0, err
		}
		before, after = before+len(p.plain), after+len(p.compressed)
	}
	if g.Compression == "" && after*100 > before*worthwhilePercent {
		return format.Uncompressed, nil
	}
	return g.codec, nil
}

func (g *rowGroup) appendChunk(c chunk, pages []page) error {
	start := len(g.encoded)
	for _, p := range pages {
		body := p.compressed
		if c.Codec == format.Uncompressed {
			body = p.plain
		}
		p.header.UncompressedSize, p.header.CompressedSize = int32(len(p.plain)), int32(len(body))
		p.header.Checksum = thrift.New(int32(crc32.ChecksumIEEE(body)))
		header, err := metadata.Encode(&p.header)
		if err != nil {
			return err
		}
		at := len(g.encoded)
		if p.header.Type == format.DictionaryPage {
			c.DictionaryOffset = int64(at)
		} else {
			c.locations = append(c.locations, format.PageLocation{Offset: int64(at), CompressedPageSize: int32(len(header) + len(body)), FirstRowIndex: int64(p.firstRow)})
			c.DataOffset = c.locations[0].Offset
		}
		g.encoded = vector.Extend(g.arena, g.encoded, at+len(header)+len(body))
		copy(g.encoded[at+copy(g.encoded[at:], header):], body)
		c.UncompressedSize += int64(len(header) + len(p.plain))
	}
	c.CompressedSize = int64(len(g.encoded) - start)
	g.chunks = append(g.chunks, c)
	return nil
}
