package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// selectBlock reads a SELECT, or a script in its place. Hive lets FROM come first, in which case it is given.
func (p *parser) selectBlock(from []ast.Relation) *ast.Query {
	script, block := p.scriptClause()
	if script == nil {
		return queryOf(p.afterSelectList(p.selectClause(), from))
	}
	script.Input = queryOf(p.afterSelectList(block, from))
	return selectAll(script)
}

func (p *parser) afterSelectList(block *ast.Select, from []ast.Relation) *ast.Select {
	if from == nil && p.accept("from") {
		from = p.from()
	}
	block.From = p.lateralViews(from)
	if p.accept("where") {
		block.Where = p.expr()
	}
	if p.accept("group", "by") {
		p.groupBy(block)
	}
	if p.accept("having") {
		block.Having = p.expr()
	}
	block.Windows = p.windowClause()
	if p.accept("qualify") {
		block.Qualify = p.expr()
	}
	return block
}

func (p *parser) selectClause() *ast.Select {
	block := &ast.Select{Position: p.here()}
	p.expect("select")
	for p.peek().Kind == lex.Hint {
		block.Hints = append(block.Hints, p.hints()...)
	}
	switch {
	case p.accept("distinct", "on"):
		block.DistinctOn = enclosedList(p, p.expr)
	case p.accept("distinct"):
		block.Distinct = true
	case p.is("all") && !p.ahead(1).IsAny(",", "from", "as", "."):
		p.next++
	}
	block.Items = list(p, p.selectItem)
	return block
}

// hints reads one comment's hints. No hint changes an answer, so one that cannot be read is left out.
func (p *parser) hints() []ast.Hint {
	position := p.here()
	source, _, err := lex.Scan(p.advance().Value, position.Pos()+len("/*"), types.Spark)
	if err != nil {
		return nil
	}
	var hints []ast.Hint
	for inner := (&parser{Source: source, dialect: p.dialect}); !inner.atEnd(); inner.accept(",") {
		hint := ast.Hint{Name: inner.identifier()}
		if inner.is("(") {
			hint.Arguments = optionalList(inner, inner.expr)
		}
		if inner.err == nil {
			hints = append(hints, hint)
		}
	}
	return hints
}

func (p *parser) selectItem() ast.SelectItem {
	item := ast.SelectItem{Expr: p.expr()}
	switch _, isStar := item.Expr.(*ast.Star); {
	case isStar:
	case p.is("("), p.is("as", "("):
		p.accept("as")
		item.Aliases = p.identifiers()
	default:
		item.Alias = p.optionalAlias()
	}
	return item
}

func (p *parser) groupBy(block *ast.Select) {
	if p.is("all") && !p.ahead(1).IsAny(",", ".") && (p.ahead(1).Kind != lex.Symbol || p.ahead(1).IsAny(")", "|>")) {
		p.next++
		block.GroupByAll = true
		return
	}
	block.GroupBy = list(p, p.grouping)
	switch position := p.here(); {
	case p.accept("with", "rollup"):
		block.GroupBy = []ast.Expr{&ast.GroupingSet{Position: position, Kind: ast.Rollup, Items: block.GroupBy}}
	case p.accept("with", "cube"):
		block.GroupBy = []ast.Expr{&ast.GroupingSet{Position: position, Kind: ast.Cube, Items: block.GroupBy}}
	case p.is("grouping", "sets"):
		block.GroupBy = []ast.Expr{p.hiveGroupingSets(block.GroupBy)}
	}
}

// hiveGroupingSets reads the sets of "GROUP BY a, b GROUPING SETS (...)".
func (p *parser) hiveGroupingSets(keys []ast.Expr) ast.Expr {
	sets := p.grouping()
	if set, ok := sets.(*ast.GroupingSet); ok {
		set.Keys = keys
	}
	return sets
}

// grouping reads an item of GROUP BY.
func (p *parser) grouping() ast.Expr {
	set := &ast.GroupingSet{Position: p.here()}
	switch {
	case p.is("rollup", "("):
		set.Kind = ast.Rollup
		p.next++
	case p.is("cube", "("):
		set.Kind = ast.Cube
		p.next++
	case p.accept("grouping", "sets"):
		set.Kind = ast.GroupingSets
	case p.accept("(", ")"):
		return set
	default:
		return rowAsList(p.expr())
	}
	set.Items = enclosedList(p, p.grouping)
	return set
}

// rowAsList takes (a, b) in GROUP BY for two keys, not for one struct.
func rowAsList(e ast.Expr) ast.Expr {
	row, ok := e.(*ast.Row)
	if !ok {
		return e
	}
	set := &ast.GroupingSet{Position: row.Position, Kind: ast.GroupingList}
	for _, field := range row.Fields {
		set.Items = append(set.Items, rowAsList(field))
	}
	return set
}
