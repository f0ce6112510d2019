package write

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/library"
)

// overwrite is the part of an INSERT that deals with whole partitions.
type overwrite struct {
	*ast.Insert
	static task.Partition
}

func (o overwrite) begin(ctx context.Context, s *task.Session, out *sink) (proceed bool, err error) {
	isOnePartition := len(o.static.Keys) > 0 && len(o.static.Keys) == len(out.Table.PartitionBy)
	if o.IfNotExists && isOnePartition {
		if paths, err := s.PartitionPaths(ctx, out.ID, o.static); err != nil || len(paths) > 0 {
			return false, err
		}
	}
	if o.Overwrite {
		s.Store.Claim(out.ID)
	}
	out.makeRoom = func(ctx context.Context) error {
		if o.Overwrite {
			if err := o.empty(ctx, s, out); err != nil {
				return err
			}
		}
		if isOnePartition && len(out.writer.Partitions()) == 0 {
			out.editor.Declare(metastore.Partition{Path: o.static.Path()})
		}
		return nil
	}
	return true, nil
}

// empty removes what is overwritten. With dynamic partitions, Hive replaces only those that are
// written. Spark's USING tables lose all that match the static ones, unless an option or a setting says otherwise.
func (o overwrite) empty(ctx context.Context, s *task.Session, out *sink) error {
	stored, written := out.Table, out.writer.Partitions()
	isDynamic := len(o.static.Keys) < len(stored.PartitionBy)
	covers := o.static.Covers
	mode, isGiven := stored.Options[library.OverwriteMode]
	if isDynamic && (!stored.DataSource || strings.EqualFold(mode, "dynamic") || !isGiven && s.Settings.DynamicOverwrite) {
		covers = func(path string) bool { return written[path] }
	}
	emptied, err := out.editor.Empty(ctx, covers)
	if err != nil {
		return err
	}
	if !out.IsExternal() {
		out.editor.Undeclare(covers)
	}
	if lost := slices.DeleteFunc(emptied, func(path string) bool { return written[path] }); isDynamic && len(lost) > 0 {
		const mostShown = 5
		s.Notify("the overwrite removed partitions that it did not write (%d in all), such as %s; to keep such partitions, "+
			"SET spark.sql.sources.partitionOverwriteMode = dynamic", len(lost), strings.Join(lost[:min(len(lost), mostShown)], ", "))
	}
	return nil
}

// Truncate runs TRUNCATE. As in Hive, partitions outlive their rows.
func Truncate(ctx context.Context, s *task.Session, syntax *ast.Truncate) error {
	for _, name := range syntax.Tables {
		entry, err := s.ManagedTable(name, "TRUNCATE")
		if err == nil {
			err = task.RequireWritable(entry.Object)
		}
		if err != nil {
			return err
		}
		partition, err := s.Partition(ctx, entry.Object, syntax.Partition)
		if err != nil {
			return err
		}
		emptied, err := s.Edit(entry).Empty(ctx, partition.Covers)
		if err != nil {
			return err
		}
		var kept []metastore.Partition
		for i := 0; i < len(emptied) && len(entry.Table.PartitionBy) > 0; i++ {
			kept = append(kept, metastore.Partition{Path: emptied[i]})
		}
		if s.Edit(entry).Declare(kept...); syntax.RestartIdentity {
			restartSequences(s, entry.Clone())
		}
	}
	return nil
}

func restartSequences(s *task.Session, table *metastore.Object) {
	for i := range table.Columns {
		if sequence := &table.Columns[i].Sequence; sequence.ID != 0 {
			sequence.ID = s.Store.Store.NewID()
		}
	}
	s.Store.Put(table)
}
