package datafile

import (
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
)

const (
	// PartRows is the usual size of a part.
	PartRows = 30 * vector.DefaultBatchSize
	// MetadataPart is where the cache keeps what [Open] reads. A format numbers its other metadata down from there.
	MetadataPart = -1
	// maxParts bounds what a footer that claims trillions of rows can make us allocate.
	maxParts = 1 << 20
)

// File is a file that stores groups of rows a column at a time. It is safe for concurrent use.
type File struct {
	Source Source
	// Cache may be nil.
	Cache *cache.Cache
	// Parts has all of the rows, in order. None is empty.
	Parts  []Part
	format string
}

// Part is some rows of one row group or stripe: the unit of parallel work, and of caching.
type Part struct {
	Group int
	// Start counts from the start of the group.
	Start, Rows int
}

// AppendPart refuses a file that has too many.
func AppendPart(parts []Part, part Part) ([]Part, error) {
	if len(parts) == maxParts {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "it has more than the limit of %d rows or %d groups of rows", maxParts*PartRows, maxParts)
	}
	return append(parts, part), nil
}

// Open reads a file's metadata and cuts it into parts, unless the cache has both. Size is what they take in memory.
func Open[T any](source Source, c *cache.Cache, format string, read func(*Handle) (metadata T, parts []Part, size int, err error)) (*File, T, error) {
	type contents struct {
		metadata T
		parts    []Part
	}
	f := &File{Source: source, Cache: c, format: format}
	found, err := cache.Load(c, f.Key(MetadataPart, format), func() (found contents, size int, err error) {
		handle := NewHandle(source)
		defer handle.Close()
		found.metadata, found.parts, size, err = read(handle)
		return found, size, err
	})
	if f.Parts = found.parts; err != nil {
		err = f.Explain(err)
	}
	return f, found.metadata, err
}

// Key names something of the file in the cache.
func (f *File) Key(part int, column string) cache.Key {
	return cache.Key{File: f.Source.Identity, Part: part, Column: column}
}

// Explain names the file in an error.
func (f *File) Explain(err error) error { return f.Source.Explain(f.format, err) }

// PartSizes returns the number of rows in each part.
func (f *File) PartSizes() []int {
	rows := make([]int, len(f.Parts))
	for i, part := range f.Parts {
		rows[i] = part.Rows
	}
	return rows
}

// Place is where a reader is among the parts of any files. It belongs to one goroutine.
type Place struct {
	Batches
	Options ReadOptions
	Handle  Handle
	// Part is the current one, and Index its number.
	Part  Part
	Index int

	file *File
	// columns have the current part, if it came through the cache. Each is sought on first use.
	columns []soughtChunk
}

type soughtChunk struct {
	chunk    *cache.Chunk
	isSought bool
}

// MoveTo goes to the start of a part, of which some number of columns may be read. It reports whether that lies
// further on in the same group, so that decoders may carry on.
func (p *Place) MoveTo(file *File, index, columns int) (carriesOn bool) {
	next := file.Parts[index]
	carriesOn = file == p.file && next.Group == p.Part.Group && index > p.Index
	p.Handle.Use(file.Source)
	p.file, p.Index, p.Part, p.Batches = file, index, next, p.Options.Batches(next.Rows)
	p.columns = append(p.columns[:0], make([]soughtChunk, columns)...)
	return carriesOn
}

// Cached returns the current batch of a column, or nil if the cache neither has nor wants it. Decode gives the whole part.
func (p *Place) Cached(a *vector.Arena, column int, key string, decode func(scratch *vector.Arena) (*vector.Vector, error)) (_ *vector.Vector, err error) {
	c := &p.columns[column]
	if !c.isSought && p.Options.UseCache {
		c.isSought = true
		c.chunk, err = p.file.Cache.Chunk(p.file.Key(p.Index, key), p.Options.Memory, decode)
	}
	if c.chunk == nil {
		return nil, err
	}
	return c.chunk.Slice(a, p.Start, p.Len), nil
}
