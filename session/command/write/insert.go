package write

import (
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (c *compiler) insert(syntax *ast.Insert) (*operation, error) {
	t, err := c.target(syntax.Table.Name)
	if err != nil {
		return nil, err
	}
	partition, err := c.session.Partition(c.ctx, t.Object, syntax.Partition)
	if err != nil {
		return nil, err
	}
	source, err := c.source(t, syntax, partition)
	if err != nil {
		return nil, err
	}
	op := &operation{verb: "INSERT 0", target: t, steps: []*step{source}}
	if t.IsConnected() {
		if err := t.planConnectorWrite(syntax); err != nil {
			return nil, err
		}
	} else if syntax.Overwrite || len(partition.Keys) > 0 {
		op.before = overwrite{syntax, partition}.begin
	}
	if syntax.OnConflict != nil {
		if err := c.upsert(op, syntax); err != nil {
			return nil, err
		}
	}
	return op, c.returning(op, aliasOf(syntax.Table, t), nil, syntax.Returning)
}

// source returns the step that gives an INSERT's rows, with every column of the table.
func (c *compiler) source(t *target, syntax *ast.Insert, partition task.Partition) (*step, error) {
	given, positions, err := c.given(t, syntax, partition)
	if err != nil {
		return nil, err
	}
	if t.IsConnected() {
		if err := t.omit(positions, syntax.Query); err != nil {
			return nil, err
		}
	}
	st, values := &step{adds: true}, make([]expr.Expr, len(t.columns))
	for position, column := range t.columns {
		i, hasDefault, hasValue := slices.Index(positions, position), true, false
		if i >= 0 {
			values[position] = given.Result[i]
			hasDefault, hasValue = kindsOfValue(syntax.Query, i)
		} else if static := partition.Values[position]; static != nil {
			values[position] = &expr.Literal{Value: static}
		} else if values[position], err = c.analyzer.Default(column); err != nil {
			return nil, err
		}
		if hasValue && !syntax.OverrideIdentity && t.Columns[position].Sequence.Always {
			return nil, generatedAlways(column.Name).WithHint("Use OVERRIDING SYSTEM VALUE to override.")
		}
		if hasDefault && t.Columns[position].Sequence.ID != 0 {
			st.numbered = append(st.numbered, position)
		}
	}
	st.query = &query{analyzed: WithResult(given, values)}
	return st, nil
}

func generatedAlways(column string) *sqlerr.Error {
	return sqlerr.New(sqlerr.GeneratedAlways, "column %q is an identity column defined as GENERATED ALWAYS, and can only be given DEFAULT", column)
}

// given analyzes an INSERT's query, and returns the position in the table of each of its columns.
func (c *compiler) given(t *target, syntax *ast.Insert, partition task.Partition) (*plan.Query, []int, error) {
	if syntax.Query == nil {
		noColumns, err := c.analyzer.Source(selecting(nil, nil), nil)
		return noColumns, nil, err
	}
	names, source := syntax.Columns, c.scoped(syntax.Query)
	if syntax.ByName {
		result, err := c.analyzer.Query(source)
		if err != nil {
			return nil, nil, err
		}
		for _, name := range result.Names {
			names = append(names, ast.Identifier{Text: name, Quoting: ast.Backticks})
		}
	}
	positions, err := c.positions(t, names, partition)
	if err != nil {
		return nil, nil, err
	}
	targets := make([]catalog.Column, len(positions))
	for i, position := range positions {
		targets[i] = t.columns[position]
	}
	given, err := c.analyzer.Source(source, targets)
	if err != nil {
		return nil, nil, err
	}
	return given, positions[:len(given.Result)], c.checkArity(len(given.Result), len(positions), len(names) > 0)
}

// positions finds the columns that an INSERT names or, if it names none, all that have no static value.
func (c *compiler) positions(t *target, names []ast.Identifier, partition task.Partition) ([]int, error) {
	positions, err := c.session.Columns(t.Object, names)
	for position, column := range t.columns {
		if isStatic := partition.Values[position] != nil; len(names) == 0 && !isStatic {
			positions = append(positions, position)
		} else if isStatic && slices.Contains(positions, position) {
			return nil, task.RepeatedColumn(column.Name)
		}
	}
	return positions, err
}

// checkArity lets PostgreSQL leave out the last columns, if it names none.
func (c *compiler) checkArity(values, columns int, areNamed bool) error {
	switch {
	case values == columns || values < columns && !areNamed && !c.session.IsSpark():
		return nil
	case c.session.IsSpark():
		return sqlerr.New(sqlerr.InsertArityMismatch, "INSERT has %d values for %d columns", values, columns)
	case values > columns:
		return sqlerr.New(sqlerr.SyntaxError, "INSERT has more expressions than target columns")
	}
	return sqlerr.New(sqlerr.SyntaxError, "INSERT has more target columns than expressions")
}

// kindsOfValue reports whether a query's column is ever the word DEFAULT, and whether it is ever anything else.
func kindsOfValue(source *ast.Query, i int) (hasDefault, hasValue bool) {
	values, ok := source.Body.(*ast.Values)
	if !ok {
		return false, true
	}
	for _, row := range values.Rows {
		isDefault := i < len(row) && isDefault(row[i])
		hasDefault, hasValue = hasDefault || isDefault, hasValue || !isDefault
	}
	return hasDefault, hasValue
}

func isDefault(e ast.Expr) bool {
	_, ok := e.(*ast.Default)
	return ok
}

// WithResult returns a query of some values over the rows of another.
func WithResult(source *plan.Query, values []expr.Expr) *plan.Query {
	items := make([]plan.Item, len(values))
	for i, value := range values {
		items[i] = plan.Item{Column: source.Columns.New("", value.Type()), Value: value}
		if column, ok := value.(*expr.Column); ok {
			items[i].Column.Name = column.Name
		}
	}
	return &plan.Query{Root: &plan.Project{Input: source.Root, Items: items},
		Result: plan.ItemColumns(items), Names: make([]string, len(items)), Columns: source.Columns}
}
