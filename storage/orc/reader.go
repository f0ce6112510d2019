package orc

import (
	"cmp"
	"fmt"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
)

// Reader reads parts of any files. Its Next, Column and Close are those of a catalog.Reader.
// It belongs to one goroutine.
type Reader struct {
	datafile.Place
	projection *Projection
	cursors    []cursor
	// hasExpected says that the current stripe's streams have been asked for.
	hasExpected bool
}

// A cursor is the reader's place in one column.
type cursor struct {
	// arena holds the decoder's buffers and dictionaries.
	arena *vector.Arena
	// decoder is nil, or at a row of the current stripe.
	decoder *decoder
	row     int
}

// NewReader returns a reader that has no part open.
func NewReader(options datafile.ReadOptions) *Reader {
	return &Reader{Place: datafile.Place{Options: options}}
}

// Open moves to the start of one of the file's parts. It reads nothing yet.
func (r *Reader) Open(projection *Projection, part int) {
	carriesOn := r.MoveTo(projection.file.File, part, len(projection.columns)) && projection == r.projection
	r.projection, r.cursors = projection, append(r.cursors, make([]cursor, max(0, len(projection.columns)-len(r.cursors)))...)
	r.hasExpected = r.hasExpected && carriesOn
	for i := 0; i < len(r.cursors) && !carriesOn; i++ {
		r.cursors[i].decoder = nil
	}
}

// Column returns the selected rows of the projection's column i in the current batch.
// The result lasts until the next call of Next.
func (r *Reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	b, c := r.projection.columns[i], &r.cursors[i]
	if b.IsMissing() {
		return vector.NewNulls(a, b.Want, rows.Len(r.Len)), nil
	}
	v, err := r.Cached(a, i, b.Key, func(scratch *vector.Arena) (*vector.Vector, error) { return r.decodePart(scratch, b, c) })
	if v == nil && err == nil {
		v, err = r.decode(a, b, c, r.Part.Start+r.Start, r.Len)
	}
	if file := r.projection.file; err != nil {
		c.decoder = nil
		return nil, file.Explain(fmt.Errorf("column %q: %w", file.Fields()[b.Position].Name, err))
	}
	return rows.Apply(a, v), nil
}

// Close releases the reader's file and memory.
func (r *Reader) Close() {
	r.Handle.Close()
	for _, c := range r.cursors {
		if c.arena != nil {
			c.arena.Free()
		}
	}
	r.cursors, r.projection = nil, nil
}

func (r *Reader) decodePart(scratch *vector.Arena, b *drift.Binding, c *cursor) (*vector.Vector, error) {
	var whole datafile.Joiner
	batch := vector.NewArena(r.Options.Memory)
	defer batch.Free()
	for start := 0; start < r.Part.Rows; start += vector.DefaultBatchSize {
		batch.Reset()
		v, err := r.decode(batch, b, c, r.Part.Start+start, min(vector.DefaultBatchSize, r.Part.Rows-start))
		if err != nil {
			return nil, err
		}
		whole.Append(scratch, v, r.Part.Rows)
	}
	return whole.Vector(scratch, b.Want), nil
}

// decode returns n rows from start of the stripe.
func (r *Reader) decode(a *vector.Arena, b *drift.Binding, c *cursor, start, n int) (v *vector.Vector, err error) {
	if c.decoder == nil || start < c.row {
		if err := r.openStripe(b, c); err != nil {
			return nil, err
		}
	}
	if err := r.skipTo(a, c, start); err != nil {
		return nil, err
	}
	c.row += n
	v, err = c.decoder.next(a, n)
	return v, cmp.Or(err, r.Options.Memory.Err())
}

func (r *Reader) openStripe(b *drift.Binding, c *cursor) error {
	file := r.projection.file
	directory, err := file.directory(&r.Handle, r.Part.Group)
	if err != nil {
		return err
	}
	if r.expect(directory); c.arena == nil {
		c.arena = vector.NewSparseArena(r.Options.Memory)
	}
	c.arena.Reset()
	c.row = 0
	c.decoder, err = (&stripe{file.tail, directory, &r.Handle, c.arena}).openColumn(b)
	return err
}

// skipTo goes by the row index to the start of a later row group, and decodes its way from there.
func (r *Reader) skipTo(a *vector.Arena, c *cursor, row int) error {
	file := r.projection.file
	if groupRows := file.groupRows(r.Part.Group); groupRows > 0 && row/groupRows*groupRows > c.row {
		moved, err := c.decoder.moveTo(row/groupRows, func(node *layout.Node) ([]layout.RowGroup, error) {
			return file.rowGroups(&r.Handle, r.Part.Group, node)
		})
		if err != nil {
			return err
		}
		if moved {
			c.row = row / groupRows * groupRows
		}
	}
	for c.row < row {
		n, mark := min(row-c.row, vector.DefaultBatchSize), a.Mark()
		if _, err := c.decoder.next(a, n); err != nil {
			return err
		}
		a.Rewind(mark)
		c.row += n
	}
	return nil
}
