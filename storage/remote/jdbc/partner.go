package jdbc

import (
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// partner is a table as one scan of one query finds it. It implements [federation.Partner].
type partner struct {
	table       *table
	scope       eval.Scope
	connections *link
	description *database.Description
	// scanned has the database's column for each of the scan's.
	scanned map[expr.ColumnID]database.Column
}

func (t *table) newPartner(scope eval.Scope, connections *link, scan *plan.Scan) (*partner, error) {
	description, err := t.describe(scope.Context, connections)
	if err != nil {
		return nil, err
	}
	p := &partner{t, scope, connections, description, map[expr.ColumnID]database.Column{}}
	for i, ordinal := range scan.Ordinals {
		position := find(description.Columns, t.columns[ordinal].Name, nameOfColumn)
		if position < 0 {
			return nil, t.Blame(sqlerr.New(sqlerr.UndefinedColumn, "there is no column %q", t.columns[ordinal].Name).
				WithHint("If the remote table has changed, run REFRESH TABLE."))
		}
		p.scanned[scan.Columns[i].ID] = description.Columns[position]
	}
	return p, nil
}

// Fidelity is none for a column that we convert to another type, unless that changes no value.
func (p *partner) Fidelity(column *expr.Column) federation.Fidelity {
	if remote := p.scanned[column.ID]; isWidening(remote.Type, column.DataType) {
		return remote.Fidelity
	}
	return federation.Opaque
}

func (p *partner) Accepts(n plan.Node) bool {
	isAllowed := true
	plan.Walk(n, func(n plan.Node) bool {
		switch n := n.(type) {
		case *plan.Scan:
			isAllowed = isAllowed && (len(n.Filters) == 0 || p.table.pushesFilters)
		case *plan.Filter:
			isAllowed = isAllowed && p.table.pushesFilters
		case *plan.Aggregate:
			isAllowed = isAllowed && p.table.pushesAggregates
		case *plan.Limit:
			isAllowed = isAllowed && p.table.pushesLimits && (n.Offset == nil || p.table.pushesOffsets)
		}
		return isAllowed
	})
	return isAllowed && printer.New(dialect{partner: p}, p.scope, n).Check(n) == nil
}

func (p *partner) Table(n plan.Node, columns []*expr.Column) catalog.Table {
	return &selection{p, n, columns}
}

// print writes a query of some columns of a node, over the rows of the table that are in a range, or else all.
func (p *partner) print(n plan.Node, columns []*expr.Column, within string) (string, error) {
	statement, err := printer.New(dialect{p, within}, p.scope, n).Print(n, columns)
	if err != nil {
		return "", err
	}
	return statement.SQL, nil
}
