package library

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/table/partition"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// manyPartitions is the number from which an external table or a path is not listed until the filters are known.
const manyPartitions = 500

// OpenForQuery is [Library.Open] for a query, which may want few of an external table's many partitions.
func (l *Library) OpenForQuery(ctx context.Context, entry *warehouse.Entry) (catalog.Table, error) {
	d := l.definitionOf(entry)
	if d.err == nil && vfs.IsRemote(entry.Table.Location) && len(entry.Table.PartitionBy) == 0 {
		return l.openAhead(ctx, entry), nil
	}
	wide := d.wide.Load()
	if wide == nil && (d.err != nil || !entry.IsExternal() || l.guessPartitions(entry) < manyPartitions) {
		listed, err := l.Open(ctx, entry)
		if err != nil {
			return nil, err
		}
		return listed, nil
	}
	if wide == nil || wide.entry != entry {
		wide = &wideTable{Shape: d.shape, entry: entry, open: func(ctx context.Context, _ catalog.ScanRequest, choose listing.Choice) (*table.Table, error) {
			return l.openExternal(ctx, entry, choose)
		}}
		d.wide.Store(wide)
	}
	return wide, nil
}

// guessPartitions goes by the first folder of each level. What cannot be listed is for a full listing to report.
func (l *Library) guessPartitions(entry *warehouse.Entry) int {
	count, folder := 1, entry.Table.Location
	if vfs.IsRemote(folder) {
		return manyPartitions // There, each folder that need not be listed saves a request.
	}
	for level := 0; level < len(entry.Table.PartitionBy) && count < manyPartitions; level++ {
		children, _ := l.Mounts.Local.List(folder)
		if children = slices.DeleteFunc(children, func(child vfs.Info) bool { return !listing.IsPartitionFolder(child) }); len(children) == 0 {
			break
		}
		count, folder = count*len(children), vfs.Join(folder, children[0].Name)
	}
	return max(count, len(entry.Partitions))
}

// wideTable is an external table or a path that each scan lists for itself, entering only the folders that its filters allow.
type wideTable struct {
	*table.Shape
	// entry is nil for a path.
	entry *warehouse.Entry
	// open returns the part of the table that is in the folders that choose marks.
	open func(ctx context.Context, request catalog.ScanRequest, choose listing.Choice) (*table.Table, error)

	estimating parallel.Lock
	// lastGuess answers the many questions that one plan asks under the same filters.
	lastGuess *guess
}

// guess is a few of the partitions that some filters keep.
type guess struct {
	filters []expr.Expr
	sample  *table.Table
	// kept and total are how many partitions there may be for each that the sample has.
	kept, total float64
}

func (t *wideTable) listFor(ctx context.Context, request catalog.ScanRequest) (*table.Table, error) {
	return t.open(ctx, request, func(folders []string) []bool { return t.keptFolders(ctx, request, folders) })
}

func (t *wideTable) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	wanted, err := t.listFor(ctx, request)
	if err != nil {
		return nil, err
	}
	return wanted.Scan(ctx, request)
}

// keptFolders marks the folders that may lead to a wanted partition, by the keys that they all have.
func (t *wideTable) keptFolders(ctx context.Context, request catalog.ScanRequest, folders []string) []bool {
	values := vector.Batch{Len: len(folders), Columns: make([]*vector.Vector, len(t.KeyColumns))}
	for i, position := range t.KeyColumns {
		keys, areKnown := make([]hive.Key, len(folders)), slices.Contains(request.Ordinals, position)
		for f := 0; f < len(folders) && areKnown; f++ {
			keys[f], areKnown = partition.Find(hive.ParsePath(folders[f]), t.Columns()[position].Name)
		}
		if areKnown {
			values.Columns[i], _ = partition.Parse(keys, t.Columns()[position].Type) // The listing reports a name that does not fit.
		}
	}
	return t.KeptPartitions(ctx, request, values)
}

// Statistics implements [catalog.Estimator].
func (t *wideTable) Statistics(ctx context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	if err := t.estimating.Acquire(ctx); err != nil {
		return catalog.Statistics{}, err
	}
	defer t.estimating.Release()
	if t.lastGuess == nil || !slices.Equal(t.lastGuess.filters, request.Filters) {
		fresh, err := t.guess(ctx, request)
		if err != nil {
			return catalog.Statistics{}, err
		}
		t.lastGuess = fresh
	}
	g := t.lastGuess
	statistics, err := g.sample.Statistics(ctx, request)
	sampled := float64(len(g.sample.Partitions))
	statistics.Rows *= g.kept
	statistics.Partitions, statistics.TotalPartitions = int(math.Round(sampled*g.kept)), int(math.Round(max(sampled, 1)*g.total))
	if g.kept > 1 {
		clear(statistics.Columns) // A few partitions say little of the ranges in the others.
	}
	return statistics, err
}

func (t *wideTable) guess(ctx context.Context, request catalog.ScanRequest) (*guess, error) {
	const foldersPerLevel = 3
	type level struct{ seen, kept, entered float64 }
	levels := map[int]level{}
	sample, err := t.open(ctx, request, func(folders []string) []bool {
		marks, depth, kept := t.keptFolders(ctx, request, folders), strings.Count(folders[0], "/"), 0
		for i := range marks {
			if marks[i] {
				kept, marks[i] = kept+1, kept < foldersPerLevel
			}
		}
		l := levels[depth]
		levels[depth] = level{l.seen + float64(len(folders)), l.kept + float64(kept), l.entered + float64(min(kept, foldersPerLevel))}
		return marks
	})
	g := &guess{filters: slices.Clone(request.Filters), sample: sample, kept: 1, total: 1}
	for _, l := range levels {
		g.kept, g.total = g.kept*max(l.kept, 1)/max(l.entered, 1), g.total*l.seen/max(l.entered, 1)
	}
	return g, err
}

// ScanBytes implements [catalog.Shareable].
func (t *wideTable) ScanBytes(ctx context.Context, request catalog.ScanRequest) (int64, error) {
	wanted, err := t.listFor(ctx, request)
	if err != nil {
		return 0, err
	}
	return wanted.ScanBytes(ctx, request)
}

// Share implements [catalog.Shareable].
func (t *wideTable) Share(ctx context.Context, request catalog.ScanRequest) ([]catalog.FileGroup, string, error) {
	wanted, err := t.listFor(ctx, request)
	if err != nil {
		return nil, "", err
	}
	return wanted.Share(ctx, request)
}
