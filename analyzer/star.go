package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// star returns the columns that *, table.* or struct.* stands for.
func (b *binder) star(star *ast.Star) []*scope.Column {
	columns := b.starColumns(star)
	for _, name := range star.Except {
		columns = b.except(columns, name)
	}
	if star.Replace != nil {
		columns = b.replace(columns, star.Replace.Target.(*ast.Column).Name, star.Replace.Value)
	}
	return columns
}

// replace gives the named column another value.
func (b *binder) replace(columns []*scope.Column, name ast.Name, value ast.Expr) []*scope.Column {
	place := slices.Index(columns, b.findColumn(name))
	if place < 0 {
		b.Fail(b.unknownColumn(name))
		return columns
	}
	return slices.Concat(columns[:place], []*scope.Column{{Name: columns[place].Name, Value: b.expr(value)}}, columns[place+1:])
}

func (b *binder) starColumns(star *ast.Star) []*scope.Column {
	if star.Of != nil {
		return construct.Fields(b.Builder, b.expr(star.Of))
	}
	if len(star.Qualifier) == 0 {
		if len(b.names.Tables) == 0 && !b.IsSpark() {
			b.FailAt(star, sqlerr.SyntaxError, "SELECT * with no tables specified is not valid")
		}
		return b.names.Visible()
	}
	var columns []*scope.Column
	tables := b.findTables(star.Qualifier)
	for _, table := range tables {
		columns = append(columns, table.Visible()...)
	}
	if len(tables) > 0 {
		return columns
	}
	if record := b.findColumn(star.Qualifier); record != nil {
		return construct.Fields(b.Builder, record.Value)
	}
	b.Fail(b.unknownColumn(append(slices.Clip(star.Qualifier), ast.Identifier{Text: "*"})))
	return nil
}

// except leaves out a column, or one field inside it.
func (b *binder) except(columns []*scope.Column, name ast.Name) []*scope.Column {
	among := &binder{names: &scope.Scope{List: scope.List{Columns: columns}, Tables: b.names.Tables}}
	column, used, err := among.findHere(b.name(name), false)
	place := slices.Index(columns, column)
	switch {
	case err != nil:
		b.Fail(err)
	case place < 0:
		b.Fail(scope.Suggest(sqlerr.New(sqlerr.UndefinedColumn, "column %q in EXCEPT does not exist", name), name.Last(), scope.Names(columns)))
	case used == len(name):
		return slices.Delete(columns, place, place+1)
	default:
		kept := construct.Row(b.Builder, b.except(construct.Fields(b.Builder, column.Value), name[used:]))
		isNull := &expr.IsNull{Input: column.Value}
		columns[place] = &scope.Column{Name: column.Name, Value: b.Case("EXCEPT", []expr.Expr{isNull}, []expr.Expr{typing.Null}, kept)}
	}
	return columns
}

func (b *binder) starAsRow(star *ast.Star) expr.Expr {
	if len(star.Qualifier) > 0 && len(star.Except) == 0 {
		if tables := b.findTables(star.Qualifier); len(tables) == 1 {
			return construct.RowOfTable(b.Builder, tables[0])
		}
	}
	return construct.Row(b.Builder, b.star(star))
}
