package execution_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/builtin"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// fixture makes random tables, and runs plans over them with random threads and batch sizes.
type fixture struct {
	*vectortest.Source
	t       *testing.T
	seed    int
	columns expr.ColumnSource
	// spillFolder is used by some seeds, with no memory to spare.
	spillFolder string
}

func forSeeds(t *testing.T, seeds int, check func(f *fixture)) {
	folder := t.TempDir()
	for seed := range seeds {
		f := &fixture{Source: vectortest.NewSource(seed), t: t, seed: seed, spillFolder: folder}
		f.Extremes = false
		check(f)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("spill files were left: %v", left)
	}
}

func (f *fixture) spills() bool { return f.seed%7 == 3 }

// table returns a scan of about n rows in several morsels, and the rows.
func (f *fixture) table(n int, columnTypes ...types.Type) (*plan.Scan, [][]any) {
	table, scan := &catalog.Rows{}, &plan.Scan{}
	for i, t := range columnTypes {
		scan.Columns, scan.Ordinals = append(scan.Columns, f.columns.New(fmt.Sprint("c", i), t)), append(scan.Ordinals, i)
	}
	var rows [][]any
	for len(rows) < n {
		batch := vector.Batch{Len: 1 + f.IntN(n/3+1)}
		for _, t := range columnTypes {
			batch.Columns = append(batch.Columns, f.Vector(t, batch.Len))
		}
		table.Batches, rows = append(table.Batches, batch), append(rows, boxed(batch)...)
	}
	scan.Table = table
	return scan, rows
}

func boxed(batch vector.Batch) [][]any {
	rows := make([][]any, batch.Len)
	for i := range rows {
		for _, column := range batch.Columns {
			rows[i] = append(rows[i], column.Value(i))
		}
	}
	return rows
}

func (f *fixture) run(root plan.Node) (rows [][]any, err error) {
	options := execution.Options{Threads: vectortest.Pick(f.Source, 1, 2, 7), BatchSize: vectortest.Pick(f.Source, 3, 64, 4096)}
	if f.spills() {
		options.Files, options.SpillFolder, options.OperatorMemory = vfs.Local{}, f.spillFolder, 1
	}
	return f.runWith(root, options)
}

func (f *fixture) runWith(root plan.Node, options execution.Options) (rows [][]any, err error) {
	budget := memory.NewBudget(1 << 30)
	options.Env, options.Memory = &function.Env{}, budget.Open()
	err = execution.Run(f.t.Context(), &plan.Query{Root: root, Result: root.Output(), Columns: &f.columns}, options, func(batch vector.Batch) error {
		rows = append(rows, boxed(batch)...)
		return nil
	})
	if budget.Used() != 0 {
		f.t.Errorf("seed %d: %d bytes were not released", f.seed, budget.Used())
	}
	return rows, err
}

func (f *fixture) expect(root plan.Node, want [][]any, ordered bool) {
	f.t.Helper()
	got, err := f.run(root)
	if err != nil {
		f.t.Fatalf("seed %d: %v\n%s", f.seed, err, sqlerr.From(err).Stack)
	}
	text := func(rows [][]any) (lines []string) {
		for _, row := range rows {
			lines = append(lines, fmt.Sprint(row))
		}
		if !ordered {
			slices.Sort(lines)
		}
		return lines
	}
	if !slices.Equal(text(got), text(want)) {
		f.t.Fatalf("seed %d:\n got %.600s\nwant %.600s", f.seed, fmt.Sprint(text(got)), fmt.Sprint(text(want)))
	}
}

func bind(name string, args ...types.Type) *function.Bound {
	definition, _ := builtin.Registry().Lookup(name, types.Spark)
	overload := slices.IndexFunc(definition.Overloads, func(o function.Overload) bool { return len(o.Params) >= len(args) })
	bound, _ := definition.Bind(overload, &function.Call{Env: &function.Env{Dialect: types.Spark}, Args: args, Constants: make([]*vector.Vector, len(args))})
	return bound
}

func TestTopNIsAPrefixOfTheSort(t *testing.T) {
	forSeeds(t, 150, func(f *fixture) {
		scan, _ := f.table(300, vectortest.Pick(f.Source, vectortest.Types...), types.Int32, types.String)
		sort := &plan.Sort{Input: scan}
		for _, column := range scan.Columns[:2] {
			sort.Keys = append(sort.Keys, plan.SortKey{Value: column, Descending: f.IntN(2) == 0, NullsFirst: f.IntN(2) == 0})
		}
		all, _ := (&fixture{Source: f.Source, t: t}).run(sort)
		f.expect(sort, all, true)
		offset, count := f.IntN(5), f.IntN(30)
		limit := &plan.Limit{Input: sort, Offset: expr.NewLiteral(types.Int64, offset), Count: expr.NewLiteral(types.Int64, count)}
		f.expect(limit, all[offset:offset+count], true)
		f.expect(limit.WithInputs([]plan.Node{plan.Where([]expr.Expr{expr.True}, sort)}), all[offset:offset+count], true)
	})
}

func TestAFailingConsumerEndsTheRun(t *testing.T) {
	forSeeds(t, 1, func(f *fixture) {
		scan, _ := f.table(5000, types.Int64)
		query, options := &plan.Query{Root: scan, Result: scan.Columns}, execution.Options{Threads: 4, BatchSize: 8}
		if err := execution.Run(t.Context(), query, options, func(vector.Batch) error { panic("a bug") }); !sqlerr.Is(err, sqlerr.InternalError) {
			t.Errorf("a panic gave %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		err := execution.Run(ctx, query, options, func(vector.Batch) error {
			cancel()
			return nil
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("a cancel gave %v", err)
		}
		query.Root, options.Memory = &plan.Sort{Input: scan, Keys: []plan.SortKey{{Value: scan.Columns[0]}}}, memory.NewBudget(1000).Open()
		if err := execution.Run(t.Context(), query, options, func(vector.Batch) error { return nil }); !sqlerr.Is(err, sqlerr.OutOfMemory) {
			t.Errorf("a small budget gave %v", err)
		}
	})
}

func TestSharedRowsAreTheSameForEachReader(t *testing.T) {
	forSeeds(t, 30, func(f *fixture) {
		scan, rows := f.table(200, vectortest.Pick(f.Source, vectortest.Types...))
		union := &plan.Union{Columns: []*expr.Column{f.columns.New("both", scan.Columns[0].Type())}}
		for range 2 {
			read := &plan.SharedScan{ID: 1, Columns: []*expr.Column{f.columns.New("one", scan.Columns[0].Type())}, Ordinals: []int{0}}
			union.Branches = append(union.Branches, plan.BranchOf(read, read.Columns))
		}
		f.expect(&plan.With{ID: 1, Definition: plan.BranchOf(scan, scan.Columns), Input: union}, slices.Concat(rows, rows), true)
	})
}
