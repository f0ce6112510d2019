package write

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Fill adds a query's rows to a new table, and returns how many. Sources has the column that each output goes to.
func Fill(ctx context.Context, s *task.Session, entry *warehouse.Entry, source *plan.Query, sources []metastore.ColumnID) (int64, error) {
	t, err := newTarget(ctx, s, entry)
	if err != nil {
		return 0, err
	}
	t.mode = catalog.Create
	a, values := s.Analyzer(ctx), make([]expr.Expr, len(t.columns))
	for position, column := range t.columns {
		if i := slices.Index(sources, t.Columns[position].ID); i >= 0 {
			values[position], err = a.Assign(source.Result[i], column)
		} else {
			values[position], err = a.Default(column)
		}
		if err != nil {
			return 0, err
		}
	}
	return t.fill(ctx, s, &step{query: &query{analyzed: WithResult(source, values)}, adds: true})
}

// Rewrite gives a managed table a new definition, and its rows the new columns. A column takes its
// computed value if it has one, or else its old value, or else its default.
func Rewrite(ctx context.Context, s *task.Session, old *warehouse.Entry, table *metastore.Object, computed map[metastore.ColumnID]ast.Expr) error {
	rows, err := s.Tables().Open(ctx, old)
	if err != nil {
		return err
	}
	t, err := newTarget(ctx, s, s.Store.Put(table))
	if err != nil {
		return err
	}
	c, alias := newCompiler(ctx, s), task.Exactly(old.Name)
	st, values := &step{adds: true}, make([]ast.Expr, len(t.columns))
	for position, definition := range t.Columns {
		value := computed[definition.ID]
		if before := old.Position(definition.ID); value == nil && before >= 0 {
			value = column(alias, old.Columns[before].Name)
		} else if value == nil {
			if value = (&ast.Default{}); definition.Sequence.ID != 0 {
				st.numbered = append(st.numbered, position)
			}
		}
		values[position] = &ast.Stored{Value: value, Column: t.columns[position]}
	}
	if reshaping, ok := t.reshaping(ctx, s, old, values); ok {
		// Only the query below has whole rows, and so can show the one that has a NULL.
		if isDone, err := s.Edit(t.Entry).Reshape(ctx, rows, reshaping); isDone || err != nil && !sqlerr.Is(err, sqlerr.NotNullViolation) {
			return err
		}
	}
	if st, err = c.step(st, values, rowSource{from: []ast.Relation{c.offer(rows, alias)}}); err != nil {
		return err
	}
	s.Edit(old).Clear()
	_, err = t.fill(ctx, s, st)
	return err
}

func (t *target) fill(ctx context.Context, s *task.Session, st *step) (int64, error) {
	out, err := t.newSink(ctx, s)
	if err != nil {
		return 0, err
	}
	defer out.close()
	count, err := st.run(ctx, s, out, nil)
	if err != nil {
		return 0, err
	}
	return count, out.apply(ctx)
}
