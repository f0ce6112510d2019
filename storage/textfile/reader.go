package textfile

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

var errChanged = errors.New("it changed while it was being read")

// Projection is some columns of one file.
type Projection struct {
	file    *File
	starts  []int64
	columns []int
}

// Project picks the format's columns that have the given names. Starts are the file's [File.Parts].
func (f *File) Project(starts []int64, names []string) *Projection {
	p := &Projection{file: f, starts: starts, columns: make([]int, len(names))}
	for i, name := range names {
		p.columns[i] = slices.IndexFunc(f.format.schema.Fields, func(field types.Field) bool { return field.Name == name })
	}
	return p
}

// Reader reads parts of any files of one format. Its Next, Column and Close are those of a
// [catalog.Reader]. A block's text is read only if the cache lacks something of it.
type Reader struct {
	request catalog.ScanRequest
	zone    *time.Location
	// keys name each column in the cache, and last the blocks' extents.
	keys []string

	projection *Projection
	part       int
	decoder    *decoder
	// A stream is read through blocks, and another file through handle.
	blocks *blocks
	handle datafile.Handle

	// arena holds the current block, whose number counts from the start of the part.
	arena   *vector.Arena
	number  int
	extent  extent
	isSplit bool
	columns []blockColumn
	// The current batch is these rows of the block.
	start, end int
}

type extent struct {
	rows              int
	isLast, hasFaults bool
}

type blockColumn struct {
	cached     *cache.Chunk
	parsed     *vector.Vector
	lostValues bool
}

// NewReader returns a reader that has no part open.
func NewReader(request catalog.ScanRequest) *Reader {
	r := &Reader{request: request, zone: time.UTC, arena: vector.NewArena(request.Memory)}
	if request.Env != nil {
		r.zone = cmp.Or(request.Env.Zone, r.zone)
	}
	return r
}

// Open moves to the start of a part. It reads nothing yet.
func (r *Reader) Open(projection *Projection, part int) {
	if projection != r.projection || r.blocks != nil {
		r.closeFile()
	}
	if r.keys == nil {
		prefix := projection.file.format.schemaKey + r.zone.String() + " "
		for _, column := range projection.columns {
			r.keys = append(r.keys, prefix+strconv.Itoa(column))
		}
		r.keys, r.columns = append(r.keys, prefix), make([]blockColumn, len(projection.columns))
	}
	r.projection, r.part, r.number, r.extent, r.start, r.end = projection, part, -1, extent{}, 0, 0
}

// Next moves to the next batch and returns its number of rows, which is zero at the part's end.
func (r *Reader) Next() (_ int, err error) {
	for r.end == r.extent.rows && !r.extent.isLast {
		r.arena.Reset()
		clear(r.columns)
		r.number, r.isSplit, r.end = r.number+1, false, 0
		if r.extent, err = r.measure(); err != nil {
			return 0, r.projection.file.explain(err)
		} else if r.extent.hasFaults {
			r.remarkOnRows()
		}
	}
	r.start, r.end = r.end, min(r.end+r.request.BatchSize, r.extent.rows)
	return r.end - r.start, nil
}

// measure splits the current block only if neither the survey of the file nor the cache has its extent.
func (r *Reader) measure() (extent, error) {
	file, block := r.projection.file, r.part+r.number
	if rows := file.format.schema.Rows[file.source.Identity]; block < len(rows) && file.format.mode() != serde.DropMalformed {
		return extent{rows: int(rows[block]), isLast: !file.isStream || block == len(rows)-1}, nil
	}
	return cache.Load(r.cache(), r.key(len(r.columns)), func() (extent, int, error) {
		err := r.split()
		return r.extent, 0, err
	})
}

// Column returns the selected rows of the projection's column i in the current batch.
func (r *Reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	c := &r.columns[i]
	if *c == (blockColumn{}) {
		if err := r.load(i, c); err != nil {
			return nil, r.projection.file.explain(err)
		} else if c.lostValues {
			r.remarkOnValues(i)
		}
	}
	if c.cached != nil {
		return rows.Apply(a, c.cached.Slice(a, r.start, r.end-r.start)), nil
	}
	return rows.Apply(a, c.parsed.Slice(a, r.start, r.end-r.start)), nil
}

// Close releases the reader's file and memory.
func (r *Reader) Close() {
	r.closeFile()
	r.arena.Free()
}

func (r *Reader) closeFile() {
	if r.blocks != nil {
		r.blocks.close()
	}
	r.handle.Close()
	r.blocks, r.decoder = nil, nil
}

func (r *Reader) cache() *cache.Cache {
	if !r.request.UseCache {
		return nil
	}
	return r.projection.file.format.cache
}

// key numbers a block by adding, for only a stream's one part has more than one.
func (r *Reader) key(i int) cache.Key {
	return cache.Key{File: r.projection.file.source.Identity, Part: r.part + r.number, Column: r.keys[i]}
}

func (r *Reader) load(i int, c *blockColumn) (err error) {
	parse := func() (blockColumn, error) {
		if err := r.split(); err != nil {
			return blockColumn{}, err
		}
		v, err := r.decoder.column(r.arena, r.projection.columns[i])
		return blockColumn{parsed: v, lostValues: r.decoder.lostValues}, err
	}
	if !r.cache().Wants(r.key(i)) {
		*c, err = parse()
		return err
	}
	*c, err = cache.Load(r.cache(), r.key(i), func() (blockColumn, int, error) {
		fresh, err := parse()
		if err != nil {
			return blockColumn{}, 0, err
		}
		chunk := cache.NewChunk(r.arena, fresh.parsed)
		return blockColumn{cached: chunk, lostValues: fresh.lostValues}, chunk.Size(), nil
	})
	return err
}

// split reads the current block and cuts it into cells, unless that has been done.
func (r *Reader) split() (err error) {
	if r.isSplit {
		return nil
	}
	file := r.projection.file
	if r.decoder == nil {
		if r.decoder, err = newDecoder(file, r.zone); err != nil {
			return err
		}
	}
	block, err := r.readBlock(file)
	if err != nil {
		return err
	}
	rows, err := r.decoder.split(r.arena, block)
	if err == nil && r.end > 0 && rows != r.extent.rows { // Rows were promised by an earlier reading.
		return errChanged
	}
	r.extent, r.isSplit = extent{rows, block.IsLast || !file.isStream, r.decoder.hasFaults}, err == nil
	return err
}

func (r *Reader) readBlock(file *File) (block Block, err error) {
	if !file.isStream {
		r.handle.Use(file.source)
		return file.readPart(r.arena, &r.handle, r.projection.starts, r.part)
	}
	if r.blocks == nil {
		if r.blocks, err = file.openBlocks(); err != nil {
			return block, err
		}
	}
	// The stream is behind by the blocks that the cache served.
	for mark := r.arena.Mark(); r.blocks.count <= r.number && err == nil; {
		r.arena.Rewind(mark)
		block, err = r.blocks.next(r.arena)
	}
	return block, err
}
