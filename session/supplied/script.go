package supplied

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/ast"
)

// JoinedInserts is one insert of the rows of several that follow each other in a script, as those of a dump do.
// The zero value has none.
type JoinedInserts struct {
	first *ast.Insert
	rows  [][]ast.Expr
	// Counts has the number of rows of each.
	Counts []int64
}

// Add takes a statement if it inserts only constants, into the columns that those before it do.
func (j *JoinedInserts) Add(node ast.Statement) bool {
	insert, ok := node.(*ast.Insert)
	if !ok || insert.OnConflict != nil {
		return false
	}
	rows := plainRows(insert)
	if rows == nil || j.first != nil && !sameTarget(insert, j.first) {
		return false
	}
	for _, row := range rows {
		if slices.ContainsFunc(row, isNotConstant) {
			return false
		}
	}
	j.first, j.rows, j.Counts = insert, append(j.rows, rows...), append(j.Counts, int64(len(rows)))
	return true
}

// Statement is the insert of them all.
func (j *JoinedInserts) Statement() ast.Statement {
	return &ast.Insert{Table: j.first.Table, Columns: j.first.Columns, Query: &ast.Query{Body: &ast.Values{Rows: j.rows}}}
}

func sameTarget(a, b *ast.Insert) bool {
	return sameNames(a.Table.Name, b.Table.Name) && sameNames(a.Columns, b.Columns)
}

func sameNames(a, b []ast.Identifier) bool {
	return slices.EqualFunc(a, b, func(a, b ast.Identifier) bool { return a.Text == b.Text && a.Quoting == b.Quoting })
}

func isNotConstant(e ast.Expr) bool {
	if cast, ok := e.(*ast.Cast); ok {
		e = cast.Operand
	}
	_, isLiteral := e.(*ast.Literal)
	return !isLiteral
}
