package supplied

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// A BatchForm is a statement that changes one row, rewritten so that it changes one for each set of arguments.
//
//	INSERT INTO t VALUES ($1, 'a')           => INSERT INTO t SELECT arguments."1", 'a' FROM arguments
//	UPDATE t SET n = n + $1 WHERE id = $2    => MERGE INTO t USING arguments ON id = arguments."2"
//	                                            WHEN MATCHED THEN UPDATE SET n = n + arguments."1"
//
// Run singly, a statement would see what those before it did. That makes no difference if each changes exactly
// one row and no two the same, or if none changes any. An upsert and a MERGE both fail on reaching a row twice,
// so the count of rows tells. The caller undoes any other outcome.
type BatchForm struct {
	Statement ast.Statement
	// Verb starts the tag of each single run.
	Verb string

	table *ast.Table
	// assigned are the columns that are given new values, and pinned those that WHERE gives one value.
	assigned, pinned []ast.Identifier
}

// BatchFormOf returns nil for a statement that has no such form.
func BatchFormOf(node ast.Statement) *BatchForm {
	r := &rewriter{arguments: Table(ast.Identifier{Text: "#arguments"})}
	switch node := node.(type) {
	case *ast.Insert:
		r.insert(node)
	case *ast.Update:
		if node.With == nil && node.From == nil && node.Returning == nil {
			r.byKey("UPDATE", node.Table, node.Where, ast.MergeClause{Action: ast.MergeUpdate, Set: r.assignments(node.Set)})
		}
	case *ast.Delete:
		if node.With == nil && node.Using == nil && node.Returning == nil {
			r.byKey("DELETE", node.Table, node.Where, ast.MergeClause{Action: ast.MergeDelete})
		}
	}
	if r.failed || r.Statement == nil {
		return nil
	}
	return &r.BatchForm
}

// Suits reports whether the form is right for the table as it is now. No run may reach two rows, nor change
// a key, since that could fail or succeed by the order of the runs.
func (f *BatchForm) Suits(s *task.Session) bool {
	if insert, isInsert := f.Statement.(*ast.Insert); isInsert && insert.OnConflict == nil {
		return true
	}
	entry := s.Store.Find(s.Name(f.table.Name))
	if entry == nil {
		return false
	}
	isAmong := func(names []ast.Identifier) func(metastore.BoundColumn) bool {
		return func(column metastore.BoundColumn) bool {
			return slices.ContainsFunc(names, func(name ast.Identifier) bool { return s.FindColumn(entry.Columns, name) == entry.Position(column.ID) })
		}
	}
	_, reachesOne := f.Statement.(*ast.Insert)
	for _, key := range entry.Table.Constraints {
		if key.Kind == metastore.Check {
			continue
		}
		if slices.ContainsFunc(key.Columns, isAmong(f.assigned)) {
			return false
		}
		reachesOne = reachesOne || len(slices.DeleteFunc(slices.Clone(key.Columns), isAmong(f.pinned))) == 0
	}
	return reachesOne
}

type rewriter struct {
	BatchForm
	arguments *ast.Table
	// readsRow is set by a column, and failed by whatever has no batch form.
	readsRow, failed bool
}

// plainRows returns nil unless a statement is INSERT ... VALUES with at most an ON CONFLICT clause.
func plainRows(insert *ast.Insert) [][]ast.Expr {
	if insert.Query == nil || insert.Table.Options != nil {
		return nil
	}
	values, ok := insert.Query.Body.(*ast.Values)
	otherClauses, otherQuery := *insert, *insert.Query
	otherClauses.Table, otherClauses.Columns, otherClauses.OnConflict, otherClauses.Query = nil, nil, nil, nil
	otherQuery.Position, otherQuery.Body = 0, nil
	if !ok || !reflect.ValueOf(otherClauses).IsZero() || !reflect.ValueOf(otherQuery).IsZero() {
		return nil
	}
	return values.Rows
}

func (r *rewriter) insert(insert *ast.Insert) {
	rows := plainRows(insert)
	if len(rows) != 1 {
		return
	}
	block := &ast.Select{From: []ast.Relation{r.arguments}}
	for _, value := range rows[0] {
		block.Items = append(block.Items, ast.SelectItem{Expr: r.expr(value)})
	}
	// These stay as they are, since they cannot see the arguments. Any parameter in them stops the rewriting.
	if conflict := insert.OnConflict; conflict != nil {
		r.arguments = nil
		r.assignments(conflict.Set)
		r.expr(conflict.Where)
	}
	r.Statement = &ast.Insert{Table: insert.Table, Columns: insert.Columns, OnConflict: insert.OnConflict, Query: &ast.Query{Body: block}}
	r.Verb, r.table = "INSERT 0", insert.Table
}

func (r *rewriter) byKey(verb string, table *ast.Table, where ast.Expr, clause ast.MergeClause) {
	terms := []ast.Expr{where}
	if all, ok := where.(*ast.And); ok {
		terms = all.Terms
	}
	for _, term := range terms {
		equality, ok := term.(*ast.Operator)
		if !ok || equality.Symbol != "=" {
			continue
		}
		r.readsRow = false
		if column, ok := equality.Left.(*ast.Column); ok && r.expr(equality.Right) != nil && !r.readsRow && namesColumnOf(table, column.Name) {
			r.pinned = append(r.pinned, column.Name.Last())
		}
	}
	r.failed = r.failed || r.pinned == nil
	r.Statement, r.Verb, r.table = &ast.Merge{Table: table, Source: r.arguments, On: r.expr(where), Clauses: []ast.MergeClause{clause}}, verb, table
}

// namesColumnOf tells table.column from column.field.
func namesColumnOf(table *ast.Table, name ast.Name) bool {
	return len(name) == 1 || len(name) == 2 && (name[0].Text == table.Alias.Name.Text || name[0].Text == table.Name.Last().Text)
}

func (r *rewriter) assignments(set []ast.Assignment) (rewritten []ast.Assignment) {
	for _, assignment := range set {
		if column, ok := assignment.Target.(*ast.Column); ok {
			r.assigned = append(r.assigned, column.Name...)
		} else {
			r.failed = true
		}
		rewritten = append(rewritten, ast.Assignment{Target: assignment.Target, Value: r.expr(assignment.Value)})
	}
	return rewritten
}

// harmless are the functions that read no table, and may be called again if the batch is undone.
var harmless = []string{"now", "current_timestamp", "current_date", "coalesce", "nullif", "greatest", "least"}

// expr takes only the few forms that drivers and their users write.
func (r *rewriter) expr(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case nil, *ast.Literal:
		return e
	case *ast.Column:
		r.readsRow = true
		return e
	case *ast.Parameter:
		if r.arguments != nil {
			return &ast.Column{Name: ast.Name{r.arguments.Alias.Name, {Text: strconv.Itoa(e.Number)}}}
		}
	case *ast.Cast:
		return &ast.Cast{Operand: r.expr(e.Operand), Type: e.Type, Style: e.Style}
	case *ast.Operator:
		return &ast.Operator{Symbol: e.Symbol, Left: r.expr(e.Left), Right: r.expr(e.Right)}
	case *ast.And:
		return &ast.And{Terms: r.exprs(e.Terms)}
	case *ast.Call:
		if len(e.Name) == 1 && slices.Contains(harmless, e.Name[0].Lower()) {
			call := *e
			call.Arguments = r.exprs(e.Arguments)
			return &call
		}
	}
	r.failed = true
	return nil
}

func (r *rewriter) exprs(all []ast.Expr) (rewritten []ast.Expr) {
	for _, e := range all {
		rewritten = append(rewritten, r.expr(e))
	}
	return rewritten
}
