package analyzer

import (
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// manyRows is the length from which a VALUES list is quicker to convert by columns than by values.
const manyRows = 64

// literalRows makes a table of the constants that an INSERT stores. It returns nil if some value is not
// a constant or does not convert: taken one by one, they show which.
func (b *binder) literalRows(rows [][]ast.Expr, targets []catalog.Column) *catalog.Rows {
	width := len(rows[0])
	for _, row := range rows {
		if len(rows) < manyRows || len(row) != width || width > len(targets) {
			return nil
		}
	}
	table := &catalog.Rows{Batches: []vector.Batch{{Len: len(rows)}}}
	for i, target := range targets[:width] {
		column := b.literalColumn(rows, i, target)
		if column == nil {
			return nil
		}
		table.Schema = append(table.Schema, catalog.Column{Name: "column" + strconv.Itoa(i+1), Type: target.Type})
		table.Batches[0].Columns = append(table.Batches[0].Columns, column)
	}
	return table
}

// The literals of a column are converted in groups: numbers by their digits after the point, strings, and those that were converted singly.
const (
	mostLiteralDigits = 18
	stringGroup       = mostLiteralDigits + 1
	convertedGroup    = stringGroup + 1
)

func (b *binder) literalColumn(rows [][]ast.Expr, i int, target catalog.Column) *vector.Vector {
	var groups [convertedGroup + 1]*vector.Builder
	groupOf := make([]uint8, len(rows))
	for row := range rows {
		value := b.withoutIdleCast(rows[row][i], target.Type)
		group, number := groupOfLiteral(value, target.Type)
		if groupOf[row] = uint8(group); groups[group] == nil {
			if group != convertedGroup && !b.Assignable(b.typeOfGroup(group, target), target.Type) {
				return nil
			}
			groups[group] = vector.NewBuilder(nil, b.typeOfGroup(group, target), 0)
		}
		switch group {
		case stringGroup:
			groups[group].AppendString(value.(*ast.Literal).Text)
		case convertedGroup:
			constant, isConstant := b.stored(rows[row][i], target).(*expr.Literal)
			if !isConstant || b.Failed() {
				return nil
			}
			groups[group].AppendRow(constant.Value, 0)
		default:
			groups[group].AppendInt(number)
		}
	}
	var converted [len(groups)]*vector.Vector
	for group, written := range groups {
		if written == nil {
			continue
		}
		if converted[group] = b.assignAll(written.Vector(), target); converted[group] == nil {
			return nil
		}
	}
	column, next := vector.NewBuilder(nil, target.Type, len(rows)), [len(groups)]int{}
	for _, group := range groupOf {
		column.AppendRow(converted[group], next[group])
		next[group]++
	}
	return column.Vector()
}

// withoutIdleCast returns the string in the likes of DATE '2025-03-01' if storing it would read it in the same way.
// That holds for PostgreSQL's points in time, but not for types such as varchar(3), where only a cast may cut a value short.
func (b *binder) withoutIdleCast(e ast.Expr, to types.Type) ast.Expr {
	cast, isCast := e.(*ast.Cast)
	if !isCast || cast.Style == ast.TryCast || !to.IsPointInTime() || b.IsSpark() {
		return e
	}
	if text, ok := cast.Operand.(*ast.Literal); ok && text.Kind == ast.StringLiteral && b.resolveType(cast.Type).Equal(to) {
		return text
	}
	return e
}

// groupOfLiteral also returns a number's digits.
func groupOfLiteral(e ast.Expr, to types.Type) (group int, number int64) {
	literal, ok := e.(*ast.Literal)
	switch {
	case !ok || literal.Suffix != "":
	case literal.Kind == ast.StringLiteral && (to.Kind == types.KindString || !to.IsNested() && !input.IsRelative(literal.Text, to.Kind)):
		return stringGroup, 0
	case (literal.Kind == ast.IntegerLiteral || literal.Kind == ast.DecimalLiteral) && to.IsNumeric() && len(literal.Text) <= mostLiteralDigits:
		whole, fraction, _ := strings.Cut(literal.Text, ".")
		if number, err := strconv.ParseInt(whole+fraction, 10, 64); err == nil {
			return len(fraction), number
		}
	}
	return convertedGroup, 0
}

func (b *binder) typeOfGroup(group int, target catalog.Column) types.Type {
	switch group {
	case 0:
		return types.Int64
	case stringGroup:
		return b.Literal(&ast.Literal{Kind: ast.StringLiteral}).Type()
	case convertedGroup:
		return target.Type
	}
	return types.Decimal(mostLiteralDigits, group)
}

// assignAll returns nil if a value does not convert.
func (b *binder) assignAll(values *vector.Vector, target catalog.Column) *vector.Vector {
	written := b.Columns.New("", values.Type)
	assignment := b.Assign(written, target)
	if b.Failed() {
		return nil
	}
	program := eval.Compile(eval.Scope{Context: b.Context, Env: b.Env}, []*expr.Column{written}, assignment)
	converted, err := program.Evaluate(vector.Batch{Len: values.Len, Columns: []*vector.Vector{values}})
	if err != nil {
		return nil
	}
	return converted[0]
}
