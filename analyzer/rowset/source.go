package rowset

import (
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// NewColumns makes a column of the plan for each of a relation's.
func NewColumns(b *typing.Builder, declared []catalog.Column, relationID uint32) ([]*expr.Column, []*scope.Column) {
	columns := make([]*expr.Column, len(declared))
	for i, column := range declared {
		columns[i] = b.Columns.New(column.Name, column.Type)
	}
	named := scope.Naming(columns)
	for i, column := range named {
		if column.Hidden = declared[i].Hidden; relationID != 0 {
			column.Origin = scope.Origin{Relation: relationID, Column: max(declared[i].Number, i+1)}
		}
	}
	return columns, named
}

// ColumnsOf declares a column for each field of a struct.
func ColumnsOf(record types.Type) []catalog.Column {
	columns := make([]catalog.Column, len(record.Fields))
	for i, field := range record.Fields {
		columns[i] = catalog.Column{Name: field.Name, Type: field.Type}
	}
	return columns
}

// Scan reads all of a table. Its ID is zero unless it is stored.
func Scan(b *typing.Builder, table catalog.Table, name string, id uint32) Rows {
	columns, named := NewColumns(b, table.Columns(), id)
	return Rows{&plan.Scan{Table: table, Name: name, Columns: columns, Ordinals: Ordinals(len(columns))}, named}
}

// ScanShared reads the rows of a common table once more.
func ScanShared(b *typing.Builder, id plan.SharedID, name string, shared Rows) Rows {
	columns := make([]*expr.Column, len(shared.Columns))
	for i, column := range shared.Columns {
		columns[i] = b.Columns.New(column.Name, column.Value.Type())
	}
	named := scope.Naming(columns)
	for i, column := range named {
		column.Origin = shared.Columns[i].Origin
	}
	return Rows{&plan.SharedScan{ID: id, Name: name, Columns: columns, Ordinals: Ordinals(len(columns))}, named}
}

// Ordinals returns the numbers from 0 up to n.
func Ordinals(n int) []int {
	each := make([]int, n)
	for i := range each {
		each[i] = i
	}
	return each
}
