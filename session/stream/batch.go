package stream

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/optimizer/incremental"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/feed"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// batch is one micro-batch. Its session acts as the table's owner.
type batch struct {
	*task.Session
	ctx      context.Context //nolint:containedctx // It lives for one micro-batch.
	follower *follower
	// entry is the table as it was at the start.
	entry    *warehouse.Entry
	inputs   *inputs
	analyzer *analyzer.Analyzer
	query    *plan.Query
	// isWhole says that the query is run as it is, and takesNothing that it is run on no rows.
	isWhole, takesNothing bool

	// next is the progress to store, and isFirst says that the table and its state start empty.
	next    metastore.Progress
	isFirst bool
	// restart says why a streaming table's earlier rows were replaced, unless nobody need be told.
	restart string
	// taken counts the rows from all sources.
	taken int64
}

// whyStartOver says what keeps the table from being built on, or is empty.
func (b *batch) whyStartOver() string {
	progress := b.entry.Progress
	switch options, _ := parseOptions(nil, b.entry.Properties); {
	case progress == nil || progress.IsUnpopulated || b.follower.isForced || len(progress.Sources) != len(b.follower.feeds):
		return "it is new"
	case !strings.HasPrefix(b.inputs.definitionsDigest(), progress.Definitions):
		return "the definition of a source, a view or a function that it uses has changed"
	case !b.follower.isContinuing && progress.Statics != digest(b.inputs.statics) && options.recomputes &&
		!slices.ContainsFunc(b.inputs.sources, func(s *source) bool { return !s.recomputes }):
		return "a static table that it reads has changed"
	}
	for _, source := range b.follower.feeds {
		if change := source.Backlog().Change; change != "" {
			return change
		}
	}
	return ""
}

// backlog is that of all sources together. It is ready if running the micro-batch may change the table.
func (b *batch) backlog() (all feed.Backlog) {
	all.IsReady = b.whyStartOver() != "" || b.isWhole && (b.follower.notify == nil || b.entry.Stream.Every > 0)
	for _, source := range b.follower.feeds {
		backlog := source.Backlog()
		all.Size, all.IsReady = all.Size+backlog.Size, all.IsReady || backlog.IsReady
		if !backlog.Due.IsZero() && (all.Due.IsZero() || backlog.Due.Before(all.Due)) {
			all.Due = backlog.Due
		}
	}
	return all
}

func (b *batch) cut() (*incremental.Plan, error) {
	if b.isWhole {
		return &incremental.Plan{Output: b.query}, nil
	}
	return incremental.Cut(b.ctx, b.query, incremental.Options{Syntax: b.analyzer, Env: b.Analysis.Env, Functions: b.Analysis.Functions,
		IsSource: b.inputs.isSource, IsFirst: b.isFirst, Watermark: (*types.Instant)(b.next.Watermark)})
}

// run takes rows from the sources, and puts all that follows from them in the transaction.
func (b *batch) run() error {
	if b.entry.Progress != nil {
		b.next = *b.entry.Progress
	}
	plan, err := b.cut()
	if err != nil {
		return err
	}
	why := b.whyStartOver()
	if why == "" && (b.isWhole || !b.hasStateFor(plan)) {
		why = "its state is not laid out as its plan needs"
	}
	if why != "" {
		if err := b.startOver(plan, why); err != nil {
			return err
		}
	}
	increments, err := b.take()
	if err != nil {
		return err
	}
	if err := b.processGoodRecords(increments); err != nil {
		return err
	}
	if err := b.mergeFiles(); err != nil {
		return err
	}
	b.record(increments)
	return write.Validate(b.ctx, b.Session, b.Store.Entry(b.entry.ID))
}

func (b *batch) startOver(plan *incremental.Plan, why string) error {
	for _, source := range b.follower.feeds {
		if err := source.Rewind(b.ctx, b.follower.isForced); err != nil {
			failure := sqlerr.From(err)
			return sqlerr.New(failure.State, "%q must be computed anew because %s, but %s", b.entry.Name, why, failure.Message).WithHint("%s", failure.Hint)
		}
	}
	if b.next.Rows > 0 && !b.follower.isForced && !b.entry.Stream.Materialized {
		b.restart = why
	}
	b.next, b.isFirst = metastore.Progress{Batch: b.next.Batch}, true
	b.Edit(b.entry).Clear()
	if table := b.entry.Clone(); table.Stream.Updates != (plan.Group != nil) {
		table.Stream.Updates = plan.Group != nil
		b.Store.Put(table)
		for i, known := range b.follower.tables { // Or the feeds would be made anew, and forget what they have seen.
			if known == b.entry.Object {
				b.follower.tables[i] = b.Store.Entry(table.ID).Object
			}
		}
	}
	b.resetState(plan)
	return nil
}

func (b *batch) take() ([]*feed.Increment, error) {
	increments := make([]*feed.Increment, len(b.follower.feeds))
	for i, source := range b.follower.feeds {
		var err error
		if b.takesNothing {
			increments[i] = feed.Nothing()
		} else if increments[i], err = source.Take(b.ctx, b.Memory); err != nil {
			return nil, err
		}
		b.inputs.sources[i].Table, b.inputs.sources[i].Rows = increments[i].Table, increments[i].Estimate
	}
	return increments, nil
}

// mergeFiles keeps the number of files from growing with that of micro-batches.
func (b *batch) mergeFiles() error {
	for _, entry := range append(b.Store.States(b.entry.ID), b.Store.Entry(b.entry.ID)) {
		if len(entry.Files) >= edit.CrowdedFiles && entry.Table.Buckets.Count == 0 {
			if err := b.Edit(entry).CompactCrowded(b.ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batch) record(increments []*feed.Increment) {
	contents := b.Store.Entry(b.entry.ID).Contents
	b.next.Sources, contents.NewlyRead = nil, slices.Clip(contents.NewlyRead)
	for i, increment := range increments {
		b.next.Sources = append(b.next.Sources, b.follower.feeds[i].Offset())
		b.taken, contents.NewlyRead = b.taken+increment.Rows(), append(contents.NewlyRead, increment.Files...)
	}
	b.next.Batch, b.next.Rows = b.next.Batch+1, b.next.Rows+b.taken
	if b.isFirst || !b.follower.isContinuing {
		b.next.Definitions, b.next.Statics = b.inputs.definitionsDigest(), digest(b.inputs.statics)
	}
	contents.Progress = new(b.next)
	b.Store.SetContents(b.entry.ID, contents)
	b.follower.progress = contents.Progress
}

// left is the size of the backlog after the micro-batch has run.
func (b *batch) left() (size int64) {
	for _, source := range b.follower.feeds {
		size += source.Backlog().Size
	}
	return size
}
