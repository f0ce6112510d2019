package analyzer

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// column resolves a name in an expression: a column, perhaps qualified or followed by fields, or a whole row.
func (b *binder) column(name ast.Name) *scope.Column {
	if column := b.findColumn(name); column != nil {
		return column
	}
	if len(name) == 1 && name[0].Lower() == "grouping__id" && b.clause.aggregates {
		b.ambiguity.NoteSparkOnly()
		return &scope.Column{Value: b.grouping("grouping_id", nil)}
	}
	if tables := b.findTables(name); len(tables) == 1 && tables[0].Scalar {
		return tables[0].Columns[0]
	} else if len(tables) == 1 && !b.IsSpark() {
		return &scope.Column{Value: construct.RowOfTable(b.Builder, tables[0])}
	}
	if value := b.variable(name); value != nil {
		return &scope.Column{Value: value}
	}
	return &scope.Column{Value: b.Fail(b.unknownColumn(name))}
}

// variable resolves [[system.]session.]variable[.field], or returns nil.
func (b *binder) variable(name ast.Name) expr.Expr {
	for _, qualifier := range []string{"system", "session"} {
		if len(name) > 1 && name[0].Lower() == qualifier {
			name = name[1:]
		}
	}
	if b.options.Variable == nil || b.depth > 0 {
		return nil
	}
	constant := b.options.Variable(ast.Fold(name[0].Text))
	if constant == nil {
		return nil
	}
	b.ambiguity.NoteSparkOnly()
	var value expr.Expr = &expr.Literal{Value: constant}
	for _, field := range name[1:] {
		value = construct.Field(b.Builder, value, field)
	}
	return value
}

// findColumn looks through the scopes from the innermost out. It returns nil if nothing has the name.
func (b *binder) findColumn(name ast.Name) *scope.Column {
	parts := b.name(name)
	if b.IsSpark() {
		return b.search(name, parts, true)
	}
	// Whatever PostgreSQL would find comes before our looser matches, even if it is further out.
	if column := b.search(name, exactly(parts), false); column != nil || len(name) == 1 && b.seesExactly(name[0]) {
		return column
	}
	if column := b.search(name, parts, b.options.SparkSyntax); column != nil {
		return column
	}
	last := &parts[len(parts)-1]
	if short := shortened(last.Text); short != last.Text {
		last.Text = short
		return b.search(name, parts, false)
	}
	return nil
}

func exactly(name catalog.Name) catalog.Name {
	exact := slices.Clone(name)
	for i := range exact {
		exact[i].Exact = true
	}
	return exact
}

// seesExactly reports whether PostgreSQL's rules are in force, and would find a column or a table by a name.
func (b *binder) seesExactly(name ast.Identifier) bool {
	exact := catalog.Identifier{Text: name.In(b.Dialect), Exact: true}
	for level := b; level != nil && !b.IsSpark(); level = level.outer {
		if level.names.Has(exact) || len(level.names.FindTables(catalog.Name{exact})) > 0 {
			return true
		}
	}
	return false
}

// shortened cuts a name as PostgreSQL does. We cut only aliases, since a file's column may have a longer name.
func shortened(name string) string {
	const maxBytes = 63
	if len(name) <= maxBytes {
		return name
	}
	return strings.ToValidUTF8(name[:maxBytes], "")
}

func (b *binder) search(name ast.Name, parts catalog.Name, seesAliases bool) *scope.Column {
	for level := b; level != nil; level = level.outer {
		column, used, err := level.findHere(parts, seesAliases)
		if err != nil {
			return &scope.Column{Value: b.Fail(err)}
		}
		if column == nil {
			if len(parts) > 1 && len(level.names.FindTables(parts[:1])) > 0 && parts[0].Exact == name[0].Exact() {
				return nil // The table hides any of its name further out.
			}
			continue
		}
		level.names.Used = true
		for _, field := range name[used:] {
			b.ambiguity.NoteSparkOnly() // PostgreSQL needs parentheses: (column).field.
			column = &scope.Column{Name: field.Text, Value: construct.Field(b.Builder, column.Value, field)}
		}
		return column
	}
	return nil
}

// findHere looks in one scope. It also returns how many parts of the name it used; the rest are fields.
func (b *binder) findHere(name catalog.Name, seesAliases bool) (column *scope.Column, used int, err error) {
	for qualifiers := len(name) - 1; qualifiers > 0; qualifiers-- {
		if tables := b.names.FindTables(name[:qualifiers]); len(tables) > 0 {
			if column, err = scope.FindIn(tables, name[qualifiers]); column != nil || err != nil {
				return column, qualifiers + 1, err
			}
		}
	}
	fits := func(column *scope.Column) bool {
		return column != nil && (len(name) == 1 || column.Value.Type().IsNested())
	}
	if column, err = b.names.Find(name[0]); !fits(column) {
		column = nil
	}
	if seesAliases && b.block != nil && b.prefersAlias(column, err) {
		if alias, aliasErr := b.findAlias(name[0]); fits(alias) || aliasErr != nil {
			column, err = alias, aliasErr
		}
	}
	return column, 1, err
}

// prefersAlias says whether an output's name comes before what the input had to offer.
func (b *binder) prefersAlias(input *scope.Column, ambiguous error) bool {
	switch b.clause.aliases {
	case aliasesAfterInput:
		return input == nil && ambiguous == nil
	case aliasesAfterKeys:
		return input == nil || !b.block.HasKey(input.Value)
	}
	return b.clause.aliases == aliasesFirst
}

func (b *binder) findAlias(name catalog.Identifier) (*scope.Column, error) {
	list := &b.block.Outputs
	if b.clause.aliases == aliasesAfterInput {
		list = &b.block.Aliases
	}
	column, err := list.Find(name)
	if input, _ := b.names.Find(name); err != nil && input != nil {
		return input, nil // Spark falls back on the input when several outputs have the name.
	}
	if column != nil && b.clause.windows && !typing.IsRepeatable(column.Value) {
		b.block.Hoist(column)
	}
	return column, err
}

// findTables returns the tables of a name in the innermost scope that has any.
func (b *binder) findTables(name ast.Name) []*scope.Table {
	for _, parts := range b.spellings(name) {
		for level := b; level != nil; level = level.outer {
			if tables := level.names.FindTables(parts); len(tables) > 0 {
				level.names.Used = true
				return tables
			}
		}
	}
	return nil
}

// spellings are the ways to look for a name, each to be tried in every scope before the next.
func (b *binder) spellings(name ast.Name) []catalog.Name {
	if b.IsSpark() {
		return []catalog.Name{b.name(name)}
	}
	return []catalog.Name{exactly(b.name(name)), b.name(name)}
}

func (b *binder) unknownColumn(name ast.Name) *sqlerr.Error {
	var visible, tableNames []string
	for level := b; level != nil; level = level.outer {
		visible = append(visible, scope.Names(level.names.Columns)...)
		for _, table := range level.names.Tables {
			tableNames = append(tableNames, table.Name)
		}
	}
	if len(name) == 1 {
		err := sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", name[0].In(b.Dialect))
		if name[0].Quoting == ast.DoubleQuotes {
			err = err.WithHint("Double quotes make a name here. A string takes single quotes.")
		}
		return scope.Suggest(err, name[0], visible)
	}
	qualifier := name[:len(name)-1]
	if tables := b.findTables(qualifier); len(tables) > 0 {
		return scope.Suggest(sqlerr.New(sqlerr.UndefinedColumn, "column %s does not exist", name), name.Last(), scope.Names(tables[0].Columns))
	}
	return scope.Suggest(sqlerr.New(sqlerr.UndefinedTable, "missing FROM-clause entry for table %q", qualifier), qualifier.Last(), tableNames)
}
