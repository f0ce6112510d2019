package edit

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Adopt takes in a managed table's strays: their rows go into files of ours, and they are retired.
// It returns how many there were.
func (e Editor) Adopt(ctx context.Context) (int, error) {
	strays, err := e.library.OpenStrays(ctx, e.entry())
	if strays == nil || err != nil {
		return 0, err
	}
	e.tx.Claim(e.id)
	e.change(func(c *warehouse.Contents) {
		c.Removed = slices.Clip(c.Removed)
		for _, file := range strays.Files {
			c.Removed = append(c.Removed, file.File)
		}
	})
	return len(strays.Files), e.add(ctx, func(w *Writer) error {
		return strays.ReadAll(ctx, e.memory, func(batch vector.Batch) error { return w.Write(ctx, batch) })
	})
}

// Consume has the files of a table from [library.Library.OpenLoad] removed once the transaction has committed.
func (e Editor) Consume(loaded *table.Table) error {
	var files []warehouse.Consumed
	for _, file := range loaded.Files {
		if entry := e.entry(); entry.IsExternal() && vfs.IsInside(file.Path(), entry.Table.Location) {
			return sqlerr.New(sqlerr.InvalidParameterValue, "file %q is in the table's folder already", file.Path())
		}
		files = append(files, warehouse.Consumed{Path: file.Path(), Identity: file.Identity})
	}
	e.tx.RemoveAfterCommit(e.id, files)
	return nil
}
