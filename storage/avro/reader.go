package avro

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// Reader reads parts of any files. Its Next, Column and Close are those of a catalog.Reader.
// It belongs to one goroutine.
type Reader struct {
	datafile.Batches
	options datafile.ReadOptions
	handle  datafile.Handle
	// arena holds the current part.
	arena *vector.Arena

	projection *Projection
	part       int
	columns    []column
}

// A column is what has been done for one column of the current part.
type column struct {
	// root has gathered it, perhaps along with others.
	root *collector
	// slice is set once it is assembled or found in the cache.
	slice func(a *vector.Arena, start, n int) *vector.Vector
}

// NewReader returns a reader that has no part open.
func NewReader(options datafile.ReadOptions) *Reader {
	return &Reader{options: options, arena: vector.NewArena(options.Memory)}
}

// Open moves to the start of one of the file's [File.Parts]. It reads nothing yet.
func (r *Reader) Open(projection *Projection, part int) {
	r.handle.Use(projection.file.source)
	r.arena.Reset()
	r.projection, r.part, r.Batches = projection, part, r.options.Batches(projection.file.parts[part].rows)
	r.columns = append(r.columns[:0], make([]column, len(projection.columns))...)
}

// Column returns the selected rows of the projection's column i in the current batch.
// The result lasts until the next call of Next.
func (r *Reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	if filler := r.projection.fillers[i]; filler != nil {
		return vector.Repeat(a, filler, 0, rows.Len(r.Len)), nil
	}
	if r.columns[i].slice == nil {
		if err := r.load(i); err != nil {
			return nil, r.projection.file.explain(err)
		}
	}
	return rows.Apply(a, r.columns[i].slice(a, r.Start, r.Len)), nil
}

// Close releases the reader's file and memory.
func (r *Reader) Close() {
	r.handle.Close()
	r.arena.Free()
	r.projection, r.columns = nil, nil
}

func (r *Reader) key(i int) cache.Key {
	return cache.Key{File: r.projection.file.source.Identity, Part: r.part, Column: r.projection.columns[i].Key}
}

func (r *Reader) load(i int) error {
	if r.options.UseCache {
		chunk, err := r.projection.file.cache.Chunk(r.key(i), r.options.Memory, func(scratch *vector.Arena) (*vector.Vector, error) {
			return r.decode(scratch, i, true)
		})
		if chunk != nil {
			r.columns[i].slice = chunk.Slice
		}
		if chunk != nil || err != nil {
			return err
		}
	}
	v, err := r.decode(r.arena, i, false)
	if err == nil {
		r.columns[i].slice = v.Slice
	}
	return err
}

func (r *Reader) decode(a *vector.Arena, i int, isForCache bool) (*vector.Vector, error) {
	file, b := r.projection.file, r.projection.columns[i]
	if r.columns[i].root == nil {
		if err := r.collect(i); err != nil {
			return nil, err
		}
	}
	v, err := assembler{a, file.julian}.column(r.columns[i].root, b, isForCache)
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", file.Fields()[b.Position].Name, err)
	}
	return v, nil
}

// collect goes through the part's rows for one column, and for every other that is likely to need them.
func (r *Reader) collect(first int) error {
	file := r.projection.file
	root := newCollector(r.arena, file.root, 0)
	var gathered []int
	for i, c := range r.columns {
		if i == first || c.root == nil && c.slice == nil && (!r.options.UseCache || !file.cache.Has(r.key(i))) {
			root.want(r.projection.columns[i], min(file.parts[r.part].rows, 4*partRows))
			gathered = append(gathered, i)
		}
	}
	if err := r.readBlocks(root); err != nil {
		return err
	}
	for _, i := range gathered {
		r.columns[i].root = root
	}
	return nil
}
