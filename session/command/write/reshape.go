package write

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// reshaping finds which of the target's columns differ from those of its old definition, given the value of each.
// It reports false if their rows must go through a query, which can check keys, number rows and word any error.
func (t *target) reshaping(ctx context.Context, s *task.Session, old *warehouse.Entry, values []ast.Expr) (r edit.Reshaping, ok bool) {
	oldColumns := metastore.CatalogColumns(old.Columns)
	var inputs []*expr.Column
	var computed []expr.Expr
	a := s.Analyzer(ctx)
	for position, definition := range t.Columns {
		value, visible, err := a.Expression(values[position], old.Name, oldColumns)
		if err != nil || !expr.IsDeterministic(value) {
			return r, false
		}
		if before := old.Position(definition.ID); before >= 0 && value == visible[before] && value.Type().Equal(definition.Type.Type) {
			continue
		}
		if t.isBound(definition) {
			return r, false
		}
		read := expr.Columns(value)
		for ordinal, column := range visible {
			if read.Has(column.ID) {
				inputs, r.Read = append(inputs, column), append(r.Read, ordinal)
			}
		}
		computed, r.Computed = append(computed, value), append(r.Computed, position)
	}
	r.NewComputation = func(a *vector.Arena) func(vector.Batch) ([]*vector.Vector, error) {
		program := eval.Compile(eval.Scope{Context: ctx, Env: s.Analysis.Env, Arena: a}, inputs, computed...)
		return func(batch vector.Batch) ([]*vector.Vector, error) {
			columns, err := program.Evaluate(batch)
			for i := 0; i < len(columns) && err == nil; i++ {
				if column := t.Columns[r.Computed[i]]; column.NotNull && slices.Contains(vector.ReadNulls(a, columns[i]), true) {
					err = t.nullViolation(column.Name)
				}
			}
			return columns, err
		}
	}
	return r, true
}

// isBound reports whether a column has a sequence or a constraint, or decides which file a row is in.
func (t *target) isBound(column metastore.Column) bool {
	return column.Sequence.ID != 0 || t.hasConstraint(column) || slices.Contains(slices.Concat(t.Table.PartitionBy, t.Table.Buckets.By), column.ID)
}
