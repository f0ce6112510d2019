package analyzer

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// A withClause makes common tables visible, before those of the clauses around it.
type withClause struct {
	outer *withClause
	// tables has those that can be read so far, by their names in lower case.
	tables map[string][]*commonTable
	// defined lists the tables that have been analyzed, each after those that it reads.
	defined []*commonTable
}

type commonTable struct {
	*ast.CommonTable
	name   string
	clause *withClause
	// binder is the place where its query stands.
	binder    *binder
	recursive bool

	state tableState
	// id names its rows: while its recursive term is being analyzed, those of the latest round.
	id    plan.SharedID
	rows  rowset.Rows
	scans int
}

type tableState uint8

const (
	tableUnread tableState = iota
	tableInProgress
	tableInRecursiveTerm
	tableDefined
)

// with analyzes a body that can read the tables of a WITH clause, which may be nil.
func (b *binder) with(with *ast.With, body func(*binder) rowset.Rows) rowset.Rows {
	if with == nil {
		return body(b)
	}
	inner, clause := *b, &withClause{outer: b.commonTables, tables: map[string][]*commonTable{}}
	inner.commonTables = clause
	// Without RECURSIVE a table sees only those before it, so it is analyzed before the next is listed.
	tables := make([]*commonTable, len(with.Tables))
	for i := range tables {
		table := &commonTable{CommonTable: &with.Tables[i], clause: clause, binder: &inner, recursive: with.Recursive}
		table.name = table.Name.In(b.Dialect)
		if clause.find(catalog.Identifier{Text: table.name, Exact: table.Name.Exact() || !b.IsSpark()}) != nil {
			b.FailAt(table.Name, sqlerr.DuplicateAlias, "WITH query name %q specified more than once", table.name)
		}
		if !with.Recursive {
			table.define()
		}
		folded := strings.ToLower(table.name)
		tables[i], clause.tables[folded] = table, append(clause.tables[folded], table)
	}
	for _, table := range tables {
		table.define()
	}
	result := body(&inner)
	for _, table := range slices.Backward(clause.defined) {
		if table.scans > 0 {
			result.Plan = &plan.With{
				ID: table.id, Name: table.name, Definition: table.rows.Branch(),
				Input: result.Plan, Materialized: table.Materialization == ast.Materialized,
			}
		}
	}
	return result
}

func (w *withClause) find(name catalog.Identifier) *commonTable {
	if found := scope.Match(w.tables[strings.ToLower(name.Text)], func(table *commonTable) string { return table.name }, name); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (b *binder) findCommonTable(name ast.Name) *commonTable {
	if b.commonTables == nil || len(name) > 1 {
		return nil
	}
	for _, parts := range b.spellings(name) {
		for clause := b.commonTables; clause != nil; clause = clause.outer {
			if table := clause.find(parts[0]); table != nil && (table.name == parts[0].Text || !b.isStoredExactly(name)) {
				return table
			}
		}
	}
	return nil
}

// isStoredExactly reports whether PostgreSQL's rules are in force, and would find a table or a view by a name.
func (b *binder) isStoredExactly(name ast.Name) bool {
	if b.IsSpark() {
		return false
	}
	_, err := b.catalog.Relation(b.Context, exactly(b.name(name)))
	return !sqlerr.Is(err, sqlerr.UndefinedTable)
}

func (b *binder) newSharedID() plan.SharedID {
	b.lastShared++
	return b.lastShared
}

func (t *commonTable) define() {
	if t.state != tableUnread {
		return
	}
	b := t.binder
	t.state = tableInProgress
	var result rowset.Rows
	if union, ok := t.Query.Body.(*ast.SetOperation); ok && t.recursive && union.Operator == ast.Union && !isArranged(t.Query) {
		result = b.with(t.Query.With, func(b *binder) rowset.Rows { return b.recursiveUnion(t, union) })
	} else {
		result = b.query(t.Query)
	}
	t.setRows(rowset.Closed(b.Builder, result))
	t.state, t.scans = tableDefined, 0
	t.clause.defined = append(t.clause.defined, t)
}

func (t *commonTable) setRows(result rowset.Rows) {
	result.Columns = rowset.Rename(t.binder.Builder, result.Columns, ast.Alias{Name: t.Name, Columns: t.Columns})
	t.rows, t.id = result, t.binder.newSharedID()
}

func (b *binder) scanCommonTable(table *commonTable) rowset.Rows {
	if table.define(); table.state == tableInProgress {
		b.Fail(sqlerr.New(sqlerr.InvalidRecursion, "recursive reference to query %q must be in the last term of a UNION", table.name).
			WithHint("A recursive query has the form non-recursive-term UNION [ALL] recursive-term, without ORDER BY or LIMIT."))
		return rowset.None()
	}
	table.scans++
	return rowset.ScanShared(b.Builder, table.id, table.name, table.rows)
}

// recursiveUnion analyzes the query of a table under WITH RECURSIVE, which need not read itself.
func (b *binder) recursiveUnion(table *commonTable, union *ast.SetOperation) rowset.Rows {
	first := b.query(union.Left)
	anchor := rowset.Anchor(b.Builder, first)
	table.setRows(anchor)
	table.state = tableInRecursiveTerm
	step := b.query(union.Right)
	if table.scans == 0 {
		return rowset.Combine(b.Builder, union, []rowset.Rows{first, step})
	}
	recursion := rowset.Recursion{ID: table.id, Name: table.name, Scans: table.scans, MaxRounds: table.MaxRecursion}
	return recursion.Union(b.Builder, union, anchor, step)
}
