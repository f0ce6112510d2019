// Package write makes Parquet files from vectors.
//
// A [Writer] gathers rows into a row group, and encodes it on another goroutine while it gathers
// the next. Each chunk takes whichever of a dictionary and a delta encoding is smaller, since both
// unpack at about the same speed. By default a chunk is compressed only if that pays, because
// decompressing costs a reader far more than unpacking. Pages carry checksums, and a row group's indexes follow it.
//
// [NewRevision] copies such a file, and encodes only the columns that change.
package write

import (
	"io"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// A row group ends at whichever of these it reaches first.
const (
	defaultGroupRows = 30 * vector.DefaultBatchSize
	maxGroupBytes    = 64 << 20
)

// Options are a writer's settings. The zero value is the default.
type Options struct {
	// Compression is none, uncompressed, snappy, gzip, zstd, brotli, lz4 or lz4_raw, for every chunk.
	// If it is empty, chunks that Snappy shrinks enough use it and the others are not compressed.
	Compression string
	GroupRows   int
	// BloomFilter, if it is set, returns the share of false positives in a leaf's filters, or zero if it has none.
	BloomFilter func(path []string) float64
	// Threads is how many row groups may be encoded at once. Below two, the caller encodes them.
	Threads int
	Memory  *memory.Account
}

var codecs = map[string]format.CompressionCodec{
	"": format.Snappy, "none": format.Uncompressed, "uncompressed": format.Uncompressed, "snappy": format.Snappy,
	"gzip": format.Gzip, "zstd": format.Zstd, "brotli": format.Brotli, "lz4": format.Lz4Raw, "lz4_raw": format.Lz4Raw,
}

// Writer writes one file. It belongs to one goroutine. After an error, only Abort may be called.
type Writer struct {
	*datafile.Groups
	out    datafile.Output
	footer *metadata.Footer
	layout layout
}

// A layout is what every row group of a file shares.
type layout struct {
	Options
	codec  format.CompressionCodec
	schema *metadata.Schema
	paths  [][]string
}

// New returns a writer of the given columns, whose IDs become field IDs. It writes nothing yet.
func New(out io.Writer, columns []drift.Column, options Options) (*Writer, error) {
	w, err := newWriter(out, columns, options)
	if err != nil {
		return nil, err
	}
	if options.GroupRows <= 0 {
		options.GroupRows = defaultGroupRows
	}
	limits := datafile.GroupOptions{Rows: options.GroupRows, Bytes: maxGroupBytes, Threads: options.Threads, Memory: options.Memory}
	w.Groups = datafile.NewGroups(drift.Fields(columns), limits, func(a *vector.Arena, rows vector.Batch) (func() error, error) {
		group := &rowGroup{layout: &w.layout, arena: a, rows: rows.Len}
		return func() error { return w.store(group) }, group.encode(group.schema.Columns, rows)
	})
	return w, nil
}

// newWriter returns one that lacks its groups.
func newWriter(out io.Writer, columns []drift.Column, options Options) (*Writer, error) {
	codec, known := codecs[strings.ToLower(options.Compression)]
	if !known {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "Parquet compression %q is not known", options.Compression).
			WithHint("Use none, snappy, gzip, zstd, brotli or lz4.")
	}
	footer, err := newFooter(columns)
	if err != nil {
		return nil, err
	}
	schema, err := metadata.ParseSchema(footer)
	if err != nil {
		return nil, err
	}
	return &Writer{
		out: datafile.Output{Writer: out, Header: []byte(metadata.Magic)}, footer: footer,
		layout: layout{Options: options, codec: codec, schema: schema, paths: footer.Paths()},
	}, nil
}

func newFooter(columns []drift.Column) (*metadata.Footer, error) {
	ids := make([]int32, len(columns))
	for i, column := range columns {
		ids[i] = column.ID
	}
	return metadata.NewFooter(drift.Fields(columns), ids)
}

func (w *Writer) store(group *rowGroup) error {
	start, err := w.out.Append(group.encoded)
	if err != nil {
		return err
	}
	for i := range group.chunks {
		group.chunks[i].shift(start)
	}
	return w.describe(group)
}

// describe adds a row group whose pages have been written to the footer, and writes its indexes.
func (w *Writer) describe(group *rowGroup) error {
	described := metadata.RowGroup{Rows: int64(group.rows)}
	for _, chunk := range group.chunks {
		described.Size += chunk.UncompressedSize
		described.Columns = append(described.Columns, metadata.ColumnChunk{Chunk: chunk.Chunk})
	}
	w.footer.Groups, w.footer.Rows = append(w.footer.Groups, described), w.footer.Rows+described.Rows
	return w.storeIndexes(group, described.Columns)
}

// Close completes the file, and releases the writer's memory even if that fails. It does not close the output.
func (w *Writer) Close() error {
	defer w.Abort()
	if err := w.Flush(); err != nil {
		return err
	}
	end, err := w.footer.Append(nil)
	if err == nil {
		_, err = w.out.Append(end)
	}
	return err
}
