package edit

import (
	"cmp"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// CrowdedFiles is how many small files a partition must have before they are merged unasked.
const CrowdedFiles = 16

// IsMergedUnasked reports whether a table's small files are merged in the background. A stream merges its own, and
// others who list a remote folder would see the rows twice for a while.
func IsMergedUnasked(house *warehouse.Warehouse, entry *warehouse.Entry) bool {
	return entry.Table.Folder != "" && entry.Table.Buckets.Count == 0 && !entry.IsMaintained() && !house.IsRemote()
}

// Compact merges a managed table's small files, in each partition that has more than one for a bucket.
// It also rewrites those that hold deleted rows.
func (e Editor) Compact(ctx context.Context) error {
	isSpoiled := func(file *warehouse.File) bool { return e.entry().Deleted[file] != nil }
	return e.merge(ctx, func(files []*warehouse.File) []*warehouse.File {
		small := slices.DeleteFunc(files, func(file *warehouse.File) bool { return isLarge(file) && !isSpoiled(file) })
		if len(small) <= max(1, e.entry().Table.Buckets.Count) && !slices.ContainsFunc(small, isSpoiled) {
			return nil
		}
		return small
	})
}

// CompactCrowded merges small files where there are many. It leaves one that outweighs all the
// smaller ones together, so that a trickle of inserts rewrites each row only a few times.
func (e Editor) CompactCrowded(ctx context.Context) error {
	const trifle, mostBytes = 256 << 10, 8 * fullFileSize // A short merge is less likely to have to give way.
	var taken int64
	return e.merge(ctx, func(files []*warehouse.File) []*warehouse.File {
		small := slices.DeleteFunc(files, func(file *warehouse.File) bool { return isLarge(file) || isResting(file) })
		slices.SortFunc(small, func(a, b *warehouse.File) int { return cmp.Compare(a.Size, b.Size) })
		var count int
		var size, smaller int64
		for i := 0; i < len(small) && taken < mostBytes; i++ {
			if small[i].Size <= smaller+trifle {
				count, size = i+1, smaller+small[i].Size
			}
			smaller += small[i].Size
		}
		if count < CrowdedFiles {
			return nil
		}
		taken += size
		return small[:count]
	})
}

func isLarge(file *warehouse.File) bool {
	return file.Size >= fullFileSize/2 || file.Rows >= fullFileRows/2
}

// merge rewrites the files that choose picks from each partition's. Those that a stream has read stay apart from those that it has not.
func (e Editor) merge(ctx context.Context, choose func(files []*warehouse.File) []*warehouse.File) error {
	bookmarks := append(e.tx.Bookmarks(e.id), warehouse.Uncommitted-1, warehouse.Uncommitted)
	after := int64(-1)
	for _, upTo := range bookmarks {
		if err := e.mergeArrivals(ctx, after, upTo, choose); err != nil {
			return err
		}
		after = upTo
	}
	return nil
}

func (e Editor) mergeArrivals(ctx context.Context, after, upTo int64, choose func([]*warehouse.File) []*warehouse.File) error {
	t, err := e.library.Open(ctx, e.entry())
	if err != nil {
		return err
	}
	byPartition := make([][]*warehouse.File, len(t.Partitions))
	for i, file := range t.Files {
		if after < file.Arrival && file.Arrival <= upTo {
			byPartition[t.PartitionOf[i]] = append(byPartition[t.PartitionOf[i]], file.File)
		}
	}
	chosen, arrival := map[*warehouse.File]bool{}, after
	for _, files := range byPartition {
		for _, file := range choose(files) {
			chosen[file], arrival = true, max(arrival, file.Arrival)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	return e.rewrite(ctx, t, func(source int) bool { return source < len(t.Files) && chosen[t.Files[source].File] }, arrival)
}

// rewrite replaces some files by new ones that share none with other rows.
func (e Editor) rewrite(ctx context.Context, t *table.Table, isMerged func(source int) bool, arrival int64) error {
	e.remove(t, isMerged)
	w, err := e.writerOfFiles()
	if err != nil {
		return err
	}
	defer w.Close()
	if err := w.copyFrom(ctx, t, isMerged); err != nil {
		return err
	}
	kept := len(e.entry().Files)
	if err := w.finishFiles(ctx); err != nil {
		return err
	}
	for _, file := range e.entry().Files[kept:] {
		file.Arrival = arrival
	}
	return nil
}
