// Package write makes Avro container files from vectors.
//
// A [Writer] gathers rows, and encodes them as blocks on another goroutine while it gathers more.
package write

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"hash/crc32"
	"io"
	"strings"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/codec"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
)

const (
	// Rows are gathered up to whichever of these they reach first.
	groupRows  = 15 * vector.DefaultBatchSize
	groupBytes = 16 << 20
	// A block ends with the row that takes it to this size.
	blockBytes = 256 << 10
)

// Options are a writer's settings. The zero value is the default.
type Options struct {
	// Compression is none, uncompressed, snappy (the default), deflate, zstandard, zstd, bzip2 or xz.
	Compression string
	// RecordName and Namespace name the type of a row.
	RecordName, Namespace string
	// Threads is how many goroutines may encode at once. Below two, the caller encodes.
	Threads int
	Memory  *memory.Account
}

// codecAliases are the names that a file does not have itself.
var codecAliases = map[string]string{"": "snappy", "none": "null", "uncompressed": "null", "zstd": "zstandard"}

// Writer writes one file. It belongs to one goroutine. After an error, only Abort may be called.
type Writer struct {
	*datafile.Groups
	out    datafile.Output
	root   *schema.Node
	codec  codec.Codec
	marker [avro.MarkerSize]byte
}

// New returns a writer of the given columns, whose IDs become field IDs. It writes nothing yet.
func New(out io.Writer, columns []drift.Column, options Options) (*Writer, error) {
	codecName := strings.ToLower(options.Compression)
	codecName = cmp.Or(codecAliases[codecName], codecName)
	w := &Writer{codec: avro.Codecs[codecName]}
	if w.codec == "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "Avro compression %q is not known", options.Compression).
			WithHint("Use none, snappy, deflate, zstandard, bzip2 or xz.")
	}
	text, err := schema.Describe(columns, strings.TrimPrefix(options.Namespace+"."+cmp.Or(options.RecordName, "topLevelRecord"), "."))
	if err != nil {
		return nil, err
	}
	if w.root, err = schema.Parse(text); err != nil {
		return nil, err
	}
	_, _ = rand.Read(w.marker[:]) // It never fails.
	header := binary.AppendVarint([]byte(avro.Magic), 2)
	for _, entry := range []string{avro.SchemaProperty, string(text), avro.CodecProperty, codecName} {
		header = appendString(header, entry)
	}
	w.out = datafile.Output{Writer: out, Header: append(append(header, 0), w.marker[:]...)}
	limits := datafile.GroupOptions{Rows: groupRows, Bytes: groupBytes, Threads: options.Threads, Memory: options.Memory}
	w.Groups = datafile.NewGroups(drift.Fields(columns), limits, w.encode)
	return w, nil
}

func (w *Writer) encode(a *vector.Arena, rows vector.Batch) (store func() error, err error) {
	columns := newEncoders(a, w.root.Children, rows.Columns)
	if err := toMilliseconds(a, columns); err != nil {
		return nil, err
	}
	var blocks []byte
	block, scratch := vector.Make[byte](a, min(2*blockBytes, 64*rows.Len)), vector.Make[byte](a, min(2*blockBytes, 64*rows.Len))
	for row := 0; row < rows.Len; {
		first := row
		for block = block[:0]; row < rows.Len && len(block) < blockBytes; row++ {
			block = appendEach(block, columns, row)
		}
		if len(block) > avro.MaxBlockSize/2 { // Compression may make it longer.
			return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "a row is past Avro's limit of %d MiB", avro.MaxBlockSize/2>>20)
		}
		body, err := codec.Compress(w.codec, scratch, block)
		if err != nil {
			return nil, err
		}
		if w.codec == codec.Snappy {
			body = binary.BigEndian.AppendUint32(body, crc32.ChecksumIEEE(block))
		}
		blocks = append(appendString(binary.AppendVarint(blocks, int64(row-first)), vector.AsString(body)), w.marker[:]...)
	}
	return func() error {
		_, err := w.out.Append(blocks)
		return err
	}, nil
}

// Close completes the file, and releases the writer's memory even if that fails. It does not close the output.
func (w *Writer) Close() error {
	defer w.Abort()
	if err := w.Flush(); err != nil {
		return err
	}
	_, err := w.out.Append(nil) // A file without rows still has its header.
	return err
}
