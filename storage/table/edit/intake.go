package edit

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/library"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Intake counts the files that [Editor.Adopt] dealt with.
type Intake struct{ Strays, Replaced, Forgotten int }

// Adopt brings a managed table into line with what someone did to its folder. If it is to add, the rows of
// strays and of replaced files go into files of ours, and those are retired. If it is to drop, it forgets removed files.
func (e Editor) Adopt(ctx context.Context, adds, drops bool) (intake Intake, err error) {
	if e.entry().Table.Folder == "" {
		return intake, nil
	}
	tampered, err := e.library.Tampered(ctx, e.entry())
	if err != nil {
		return intake, err
	}
	var found []listing.File
	if adds {
		if found, err = e.library.Strays(ctx, e.entry()); err != nil {
			return intake, err
		}
		found = slices.DeleteFunc(found, func(file listing.File) bool { return !library.HasAllKeys(e.entry(), file.Folder) })
	}
	intake.Strays = len(found)
	isGone := make([]bool, len(tampered))
	for i, file := range tampered {
		if file.IsRemoved && drops {
			isGone[i], intake.Forgotten = true, intake.Forgotten+1
		} else if file.Replacement != nil && adds {
			isGone[i], intake.Replaced, found = true, intake.Replaced+1, append(found, *file.Replacement)
		}
	}
	if intake == (Intake{}) {
		return intake, nil
	}
	t, err := e.library.Open(ctx, e.entry())
	if err != nil {
		return intake, err
	}
	e.remove(t, func(source int) bool { return source < len(isGone) && isGone[source] })
	return intake, e.takeIn(ctx, found, intake.Strays)
}

// takeIn copies the rows of some files. The first few are on no record, and are retired here.
func (e Editor) takeIn(ctx context.Context, found []listing.File, strays int) error {
	rows, err := e.library.OpenFound(ctx, e.entry(), found)
	if err != nil {
		return err
	}
	e.change(func(c *warehouse.Contents) {
		c.Removed = slices.Clip(c.Removed)
		for _, file := range rows.Files[:strays] {
			c.Removed = append(c.Removed, file.File)
		}
	})
	return e.add(ctx, func(w *Writer) error {
		return rows.ReadAll(ctx, e.memory, func(batch vector.Batch) error { return w.Write(ctx, batch) })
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
