package stream

import (
	"fmt"
	"path"
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/incremental"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// expiryRows is how many rows of state a micro-batch searches for expired ones, on average.
const expiryRows = 64 << 10

// stateTable defines a table for some columns' values.
func stateTable(id metastore.ID, columns []*expr.Column) *metastore.Object {
	state := &metastore.Object{ID: id, Kind: metastore.KindState, Name: fmt.Sprint("state ", id), Table: metastore.Table{Format: "parquet"}}
	for _, column := range columns {
		state.Table.LastColumnID++
		number := state.Table.LastColumnID
		state.Columns = append(state.Columns, metastore.Column{ID: number, Name: fmt.Sprint("c", number), Type: metastore.Type{Type: column.Type()}})
	}
	return state
}

func withState(plan *incremental.Plan) []*incremental.Stage {
	return slices.DeleteFunc(slices.Clone(plan.Stages), func(stage *incremental.Stage) bool { return stage.Update == nil })
}

func stateColumns(stage *incremental.Stage) []*expr.Column {
	if stage.Changed == nil {
		return stage.Update.Result
	}
	return append(slices.Clip(stage.Update.Result), &expr.Column{DataType: types.Int64})
}

// hasStateFor reports whether the stored tables are laid out as a plan needs them.
func (b *batch) hasStateFor(plan *incremental.Plan) bool {
	sameType := func(stored metastore.Column, column *expr.Column) bool { return stored.Type.Equal(column.Type()) }
	return b.Store.Entry(b.entry.ID).Stream.Updates == (plan.Group != nil) &&
		slices.EqualFunc(b.Store.States(b.entry.ID), withState(plan), func(state *warehouse.Entry, stage *incremental.Stage) bool {
			return slices.EqualFunc(state.Columns, stateColumns(stage), sameType)
		})
}

// resetState leaves an empty table for each stage that needs one.
func (b *batch) resetState(plan *incremental.Plan) {
	fits := b.hasStateFor(plan)
	for _, state := range b.Store.States(b.entry.ID) {
		if fits {
			b.Edit(state).Clear()
		} else {
			b.Store.Drop(state.ID)
		}
	}
	for _, stage := range withState(plan) {
		if !fits {
			state := stateTable(b.Store.Store.NewID(), stateColumns(stage))
			state.Schema, state.Table.Folder = b.entry.ID, path.Join(warehouse.StateFolder, fmt.Sprint(state.ID))
			b.Store.Put(state)
		}
	}
}

func (b *batch) stateOfEach(plan *incremental.Plan) map[*incremental.Stage]metastore.ID {
	states, tables := map[*incremental.Stage]metastore.ID{}, b.Store.States(b.entry.ID)
	for i, stage := range withState(plan) {
		states[stage] = tables[i].ID
	}
	return states
}

// advanceClock moves the watermark on, and drops the state that it has passed. The table keeps those rows, which are final.
func (p *pass) advanceClock(states map[*incremental.Stage]metastore.ID) error {
	clock := p.plan.Clock
	if clock == nil {
		return nil
	}
	watermark, hasMoved := clock.Watermark()
	if hasMoved = hasMoved && (p.next.Watermark == nil || int64(watermark) > *p.next.Watermark); hasMoved {
		for stage, state := range states {
			if err := p.expire(stage, state, watermark); err != nil {
				return err
			}
		}
		p.next.Watermark = new(int64(watermark))
	}
	p.next.LateRows += clock.LateRows()
	return nil
}

// expire searches a large state only now and then. Late rows are dropped before they reach it, so waiting changes no result.
func (p *pass) expire(stage *incremental.Stage, state metastore.ID, watermark types.Instant) error {
	rows, err := p.open(state)
	if err != nil || stage.Expired == nil || p.next.Batch%(rows.Rows()/expiryRows+1) != 0 {
		return err
	}
	scan, id := incremental.Scan(rows.WithRowIDs(), stage.Update.Result), p.query.Columns.New("row", types.Int64)
	scan.Columns, scan.Ordinals = append(slices.Clip(scan.Columns), id), append(scan.Ordinals, len(rows.Columns()))
	scan.Filters = []expr.Expr{stage.Expired(watermark)}
	var expired table.RowSet
	err = p.visitNumbers(scan, []*expr.Column{id}, func(ids [][]int64) {
		for _, id := range ids[0] {
			expired.Add(id)
		}
	})
	if err != nil {
		return err
	}
	return p.edit(state).Delete(p.ctx, rows, &expired)
}
