package stream

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/incremental"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/edit"
)

// firstScratchID numbers the tables that hold rows between a micro-batch's queries. They are never
// committed, so all transactions can use the same few IDs, which no object has.
const firstScratchID metastore.ID = 1000

// pass is one run of a plan on the rows that are in the sources' slots.
type pass struct {
	*batch
	plan *incremental.Plan
	// arena holds the hashes of keys, and replaced the groups whose rows are to go from the table.
	arena     *vector.Arena
	replaced  []int64
	lastGroup int64
}

// process changes the table and its state. It leaves b.next as it was if it fails.
func (b *batch) process() error {
	plan, err := b.cut()
	if err != nil {
		return err
	}
	p := &pass{batch: b, plan: plan, arena: vector.NewArena(b.Memory), lastGroup: b.next.LastGroup}
	defer p.arena.Free()
	states := b.stateOfEach(plan)
	for i, stage := range plan.Stages {
		scratch := firstScratchID + metastore.ID(i)
		defer b.Store.Drop(scratch)
		if err := p.runStage(stage, scratch, states[stage]); err != nil {
			return err
		}
	}
	if err := p.writeOutput(); err != nil {
		return err
	}
	if err := p.advanceClock(states); err != nil {
		return err
	}
	b.next.LastGroup = p.lastGroup
	return nil
}

func (p *pass) runStage(stage *incremental.Stage, scratch, state metastore.ID) error {
	hashes, err := p.reduce(stage, scratch)
	if err != nil || stage.Update == nil {
		return err
	}
	rows, err := p.open(state)
	if err != nil {
		return err
	}
	known, err := rows.Find(p.ctx, table.Lookup{Key: stage.Key, Hashes: hashes}, p.Memory)
	if err != nil {
		return err
	}
	stage.Known.Table, stage.Known.Rows = rows.Only(known), known.Len()
	if stage.Changed == nil {
		return p.write(state, stage.Update, nil)
	}
	return p.replace(stage, state, rows, known)
}

// reduce fills a stage's Arrived, and returns the hashes of its keys.
func (p *pass) reduce(stage *incremental.Stage, scratch metastore.ID) (hashes []uint64, err error) {
	held := stateTable(scratch, stage.Reduce.Result)
	held.Temporary = true
	p.Store.Put(held)
	err = p.write(scratch, stage.Reduce, func(a *vector.Arena, rows vector.Batch) vector.Batch {
		if stage.Update != nil {
			hashes = appendIn(p.arena, hashes, vector.Hash(a, rows.Len, rows.Pick(a, stage.Key).Columns...))
		}
		return rows
	})
	if err != nil {
		return nil, err
	}
	arrived, err := p.open(scratch)
	if err == nil {
		stage.Arrived.Table, stage.Arrived.Rows = arrived, arrived.Rows()
	}
	return hashes, err
}

func appendIn[T any](a *vector.Arena, values, more []T) []T {
	values = vector.Extend(a, values, len(values)+len(more))
	copy(values[len(values)-len(more):], more)
	return values
}

// replace puts a stage's new rows of state in the place of the known ones, under new group numbers.
func (p *pass) replace(stage *incremental.Stage, state metastore.ID, rows *table.Table, known *table.RowSet) error {
	group, first := len(stage.Update.Result), p.lastGroup+1
	err := p.readNumbers(stage.Known.Table, []int{group}, func(numbers [][]int64) { p.replaced = appendIn(p.arena, p.replaced, numbers[0]) })
	if err != nil {
		return err
	}
	if err := p.edit(state).Delete(p.ctx, rows, known); err != nil {
		return err
	}
	err = p.write(state, stage.Update, func(a *vector.Arena, rows vector.Batch) vector.Batch {
		column, numbers := vector.New[int64](a, types.Int64, rows.Len)
		for i := range numbers {
			p.lastGroup++
			numbers[i] = p.lastGroup
		}
		return rows.With(a, column)
	})
	if err != nil {
		return err
	}
	stage.FirstChanged.Value, stage.Changed.Rows = vector.Of(types.Int64, first), p.lastGroup-first+1
	stage.Changed.Table, err = p.open(state)
	return err
}

// writeOutput removes the rows of the groups that were replaced, and adds the new ones.
func (p *pass) writeOutput() error {
	if err := p.removeReplaced(); err != nil {
		return err
	}
	var values []expr.Expr
	for position, column := range metastore.CatalogColumns(p.entry.Columns) {
		value, err := p.analyzer.Assign(p.plan.Output.Result[p.entry.Columns[position].ID-1], column)
		if values = append(values, value); err != nil {
			return err
		}
	}
	if p.plan.Group != nil {
		values = append(values, p.plan.Group)
	}
	return p.write(p.entry.ID, write.WithResult(p.plan.Output, values), nil)
}

func (p *pass) removeReplaced() error {
	if len(p.replaced) == 0 {
		return nil
	}
	rows, err := p.open(p.entry.ID)
	if err != nil {
		return err
	}
	slices.Sort(p.replaced)
	group := len(p.entry.Columns)
	// Numbers only grow, so the files of groups that are long at rest are passed over.
	isRecent := expr.NewCompare(expr.GreaterOrEqual, &expr.Column{ID: expr.ColumnID(group + 1), DataType: types.Int64}, expr.NewLiteral(types.Int64, p.replaced[0]))
	hashes := vector.Hash(p.arena, len(p.replaced), vector.Wrap(p.arena, types.Int64, p.replaced))
	candidates, err := rows.Find(p.ctx, table.Lookup{Key: []int{group}, Hashes: hashes, Filters: []expr.Expr{isRecent}}, p.Memory)
	if err != nil {
		return err
	}
	var outdated table.RowSet
	err = p.readNumbers(rows.Only(candidates), []int{group, group + 1}, func(numbers [][]int64) {
		for i, number := range numbers[0] {
			if _, isReplaced := slices.BinarySearch(p.replaced, number); isReplaced {
				outdated.Add(numbers[1][i])
			}
		}
	})
	if err != nil {
		return err
	}
	return p.edit(p.entry.ID).Delete(p.ctx, rows, &outdated)
}

func (b *batch) edit(id metastore.ID) edit.Editor { return b.Edit(b.Store.Entry(id)) }

func (b *batch) open(id metastore.ID) (*table.Table, error) {
	return b.Tables().Open(b.ctx, b.Store.Entry(id))
}

// write adds a query's rows to a table. If there is a change, each batch of them goes through it.
func (b *batch) write(id metastore.ID, query *plan.Query, change func(*vector.Arena, vector.Batch) vector.Batch) error {
	writer, err := b.edit(id).NewWriter()
	if err != nil {
		return err
	}
	defer writer.Close()
	scratch := vector.NewArena(b.Memory)
	defer scratch.Free()
	err = b.Query(b.ctx, query, func(rows vector.Batch) error {
		if scratch.Reset(); change != nil {
			rows = change(scratch, rows)
		}
		return writer.Write(b.ctx, rows)
	})
	if err != nil {
		return err
	}
	return writer.Finish(b.ctx)
}

// readNumbers visits some bigint columns of a table.
func (b *batch) readNumbers(rows catalog.Table, ordinals []int, visit func(columns [][]int64)) error {
	scan := &plan.Scan{Table: rows, Ordinals: ordinals}
	for range ordinals {
		scan.Columns = append(scan.Columns, b.query.Columns.New("number", types.Int64))
	}
	return b.visitNumbers(scan, scan.Columns, visit)
}

func (b *batch) visitNumbers(root plan.Node, columns []*expr.Column, visit func(columns [][]int64)) error {
	scratch, numbers := vector.NewArena(b.Memory), make([][]int64, len(columns))
	defer scratch.Free()
	return b.Execute(b.ctx, &plan.Query{Root: root, Result: columns, Columns: b.query.Columns}, func(rows vector.Batch) error {
		scratch.Reset()
		for i, column := range rows.Columns {
			numbers[i] = vector.Read[int64](scratch, column)
		}
		visit(numbers)
		return nil
	})
}
