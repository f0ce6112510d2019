// Package avro reads Avro container files into vectors, through the column cache.
//
// A file is a header and then blocks of rows. [Open] steps through the blocks' own headers, which
// counts the rows, cuts the file into parts that can be read in parallel, and shows up a file that
// was cut short. A [Reader] decodes a part's rows once for all the columns that the cache lacks,
// and steps over the others. If the wanted ones are scalars, a walker takes several blocks side by side.
//
// Nothing in a file is trusted. Whatever is wrong with one is an error that names it.
// Package write makes such files.
package avro

import (
	"cmp"
	"encoding/binary"
	"errors"
	"time"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/codec"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
)

// The parts of a file's header.
const (
	Magic          = "Obj\x01"
	SchemaProperty = "avro.schema"
	CodecProperty  = "avro.codec"
	// MarkerSize is that of the random bytes that end the header and every block.
	MarkerSize = 16
)

// Codecs are by the names that files have for them. A Snappy block ends with a CRC-32 of its contents.
var Codecs = map[string]codec.Codec{
	"null": codec.None, "deflate": codec.Deflate, "snappy": codec.Snappy, "zstandard": codec.Zstd, "bzip2": codec.Bzip2, "xz": codec.XZ,
}

// MaxBlockSize limits a block, whether compressed or not, and the header.
const MaxBlockSize = 1 << 30

const (
	// contentsPart is where the cache keeps a file's metadata.
	contentsPart = -1
	// A part ends with the block that takes it to either of these.
	partRows  = 15 * vector.DefaultBatchSize
	partBytes = 4 << 20
	// maxBlockHeader is the size of two varints.
	maxBlockHeader = 2 * binary.MaxVarintLen64
	// schemaGrowth is about how much larger a header is in memory than in the file.
	schemaGrowth = 8
)

// File is a file's metadata. It is safe for concurrent use.
type File struct {
	source datafile.Source
	cache  *cache.Cache
	*contents
}

type contents struct {
	root   *schema.Node
	names  *drift.Index
	codec  codec.Codec
	marker string
	// julian is set when early dates are in the Julian calendar. It is the writer's time zone.
	julian *time.Location
	parts  []part
}

// A part is some whole blocks.
type part struct {
	start, end int64
	rows       int
}

// Open reads a file's header and finds its blocks, unless the cache has them. The cache may be nil.
func Open(source datafile.Source, c *cache.Cache) (*File, error) {
	f := &File{source: source, cache: c}
	var err error
	if f.contents, err = cache.Load(c, cache.Key{File: source.Identity, Part: contentsPart, Column: "Avro"}, f.readContents); err != nil {
		return nil, f.explain(err)
	}
	return f, nil
}

func (f *File) readContents() (c *contents, size int, err error) {
	handle := datafile.NewHandle(f.source)
	defer handle.Close()
	window := &datafile.Window{File: handle, Size: f.source.Identity.Size}
	properties, marker, end, err := readHeader(window)
	if err != nil {
		return nil, 0, err
	}
	c = &contents{marker: marker, julian: datafile.Properties(func(key string) (string, bool) {
		value, found := properties[key]
		return value, found
	}).JulianDates()}
	if c.codec = Codecs[cmp.Or(properties[CodecProperty], "null")]; c.codec == "" {
		return nil, 0, sqlerr.Unsupported("%q compression", properties[CodecProperty])
	}
	if c.root, err = schema.Parse([]byte(properties[SchemaProperty])); err != nil {
		return nil, 0, err
	}
	c.names = drift.NewIndex(c.root.Type.Fields, c.root.IDs)
	err = c.findParts(window, int64(end))
	return c, end*schemaGrowth + len(c.parts)*memory.SizeOf[part](), err
}

// readHeader reads more and more of the file, until it has the whole header.
func readHeader(window *datafile.Window) (properties map[string]string, marker string, end int, err error) {
	for need := int64(1); ; {
		data, err := window.At(0, int(min(need, window.Size)))
		if err != nil {
			return nil, "", 0, err
		}
		in, properties := &input{data: data}, map[string]string{}
		if string(in.fixed(len(Magic))) != Magic {
			return nil, "", 0, errors.New("it has no header, so it is empty or in another format")
		}
		for count, _ := in.entries(); count > 0; count, _ = in.entries() {
			for ; count > 0 && in.err == nil; count-- {
				key := string(in.bytes())
				properties[key] = string(in.bytes())
			}
		}
		marker := string(in.fixed(MarkerSize))
		if need = 4 * int64(len(data)); in.err == nil || int64(len(data)) == window.Size || need > MaxBlockSize {
			return properties, marker, in.at, in.err
		}
	}
}

func (c *contents) findParts(window *datafile.Window, offset int64) error {
	for current := (part{start: offset}); offset < window.Size; {
		data, err := window.At(offset, int(min(maxBlockHeader, window.Size-offset)))
		if err != nil {
			return err
		}
		in := &input{data: data}
		rows, size := in.blockHeader()
		if in.err != nil {
			return in.err
		}
		offset += int64(in.at + size + MarkerSize)
		if data, err = window.At(offset-MarkerSize, MarkerSize); err != nil {
			return err
		}
		if string(data[:MarkerSize]) != c.marker {
			return errors.New("a block does not end where its header says")
		}
		current.end, current.rows = offset, current.rows+rows
		if current.rows >= partRows || offset-current.start >= partBytes || offset == window.Size {
			if current.rows > 0 {
				c.parts = append(c.parts, current)
			}
			current = part{start: offset}
		}
	}
	return nil
}

// Fields returns the file's own columns.
func (f *File) Fields() []types.Field { return f.root.Type.Fields }

// Parts returns the number of rows in each part. None is empty.
func (f *File) Parts() []int {
	rows := make([]int, len(f.parts))
	for i, p := range f.parts {
		rows[i] = p.rows
	}
	return rows
}

func (f *File) explain(err error) error { return f.source.Explain("Avro", err) }
