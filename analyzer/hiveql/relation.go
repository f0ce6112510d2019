package hiveql

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// from reads what follows FROM.
func (p *parser) from() []ast.Relation {
	from := []ast.Relation{p.relation()}
	for p.accept(",") {
		next := p.relationPrimary()
		// In Spark a comma binds as tightly as JOIN, so "a, b JOIN c" joins c to both.
		if p.dialect == types.Spark && p.atExtension() {
			from, next = nil, crossJoin(append(from, next))
		}
		from = append(from, p.extended(next))
	}
	if from = p.lateralViews(from); p.atExtension() {
		return []ast.Relation{p.extended(crossJoin(from))}
	}
	return from
}

func crossJoin(relations []ast.Relation) ast.Relation {
	joined := relations[0]
	for _, right := range relations[1:] {
		joined = &ast.Join{Position: ast.Position(right.Pos()), Kind: ast.CrossJoin, Left: joined, Right: right}
	}
	return joined
}

// lateralViews applies any LATERAL VIEW clauses to all that is in FROM, which may be nothing.
func (p *parser) lateralViews(from []ast.Relation) []ast.Relation {
	for position := p.here(); p.accept("lateral", "view"); position = p.here() {
		view := &ast.LateralView{Position: position, Outer: !p.ahead(1).Is("(") && p.accept("outer")}
		if from != nil {
			view.Input = crossJoin(from)
		}
		view.Generator = p.call(p.here(), p.name())
		if !p.is("as") {
			view.Alias.Name = p.identifier()
		}
		if p.accept("as") || p.atBareAlias() {
			view.Alias.Columns = list(p, p.identifier)
		}
		from = []ast.Relation{view}
	}
	return from
}

func (p *parser) relation() ast.Relation { return p.extended(p.relationPrimary()) }

func (p *parser) atExtension() bool {
	return p.peek().IsAny("join", "natural", "inner", "cross", "left", "right", "full", "semi", "anti", "pivot", "unpivot")
}

// extended reads the joins and pivots that follow a relation.
func (p *parser) extended(relation ast.Relation) ast.Relation {
	for p.atExtension() {
		switch {
		case p.is("pivot"):
			relation = p.aliased(p.pivot(relation))
		case p.is("unpivot"):
			relation = p.aliased(p.unpivot(relation))
		default:
			relation = p.join(relation)
		}
	}
	return relation
}

func (p *parser) join(left ast.Relation) ast.Relation {
	join := &ast.Join{Position: p.here(), Left: left, Natural: p.accept("natural"), Kind: p.joinKind()}
	if join.Natural && join.Kind >= ast.CrossJoin {
		p.expected("an inner or outer join after NATURAL")
	}
	p.expect("join")
	join.Right = p.relationPrimary()
	switch {
	case join.Natural:
		return join
	case p.accept("on"):
		join.On = p.expr()
	case p.accept("using"):
		join.Using = p.identifiers()
	case join.Kind == ast.InnerJoin, join.Kind == ast.CrossJoin:
		join.Kind = ast.CrossJoin
		return join
	default:
		join.On = &ast.Literal{Position: join.Position, Kind: ast.BoolLiteral, Text: "true"}
	}
	if join.Kind == ast.CrossJoin {
		join.Kind = ast.InnerJoin
	}
	return join
}

func (p *parser) joinKind() ast.JoinKind {
	switch {
	case p.accept("semi"), p.accept("left", "semi"):
		return ast.SemiJoin
	case p.accept("anti"), p.accept("left", "anti"):
		return ast.AntiJoin
	case p.accept("cross"):
		return ast.CrossJoin
	}
	if side := slices.IndexFunc([]string{"left", "right", "full"}, p.peek().Is); side >= 0 {
		p.next++
		p.accept("outer")
		return ast.LeftJoin + ast.JoinKind(side)
	}
	p.accept("inner")
	return ast.InnerJoin
}

func (p *parser) relationPrimary() ast.Relation {
	position, lateral := p.here(), p.accept("lateral")
	switch read := p.Relations[p.here()]; {
	case read != nil:
		p.next++
		return p.aliased(read)
	case p.atSubquery(p.next):
		derived := &ast.Derived{Position: position, Lateral: lateral, Query: enclosed(p, p.query)}
		return p.sampled(derived, &derived.Alias)
	case p.is("("):
		return p.aliased(p.sample(enclosed(p, p.relation)))
	case p.is("values") && p.ahead(1).Kind != lex.End && !p.ahead(1).IsAny(".", ",", ")", "as", "where"):
		table := p.inlineTable()
		table.Lateral = lateral
		return table
	case isReserved(p.peek()), p.is("only") && p.ahead(1).IsName():
		p.expected("a table")
	}
	name := p.name()
	if !p.is("(") {
		table := &ast.Table{Position: position, Name: name}
		if p.accept("with") {
			table.Options = p.options()
		}
		return p.sampled(table, &table.Alias)
	}
	calls := []*ast.Call{p.call(position, name)}
	return &ast.TableFunction{Position: position, Calls: calls, Lateral: lateral, WithOrdinality: p.accept("with", "ordinality"), Alias: p.tableAlias()}
}

// sampled reads a relation's alias and TABLESAMPLE, which the dialects put in different orders.
func (p *parser) sampled(relation ast.Relation, alias *ast.Alias) ast.Relation {
	relation = p.sample(relation)
	if *alias = p.tableAlias(); alias.Name.IsZero() && p.dialect == types.Spark && p.is("where") && p.ahead(1).Kind == lex.End {
		alias.Name = p.identifier() // Spark reserves no word, so one that cannot begin a clause is a name.
	}
	return p.sample(relation)
}

func (p *parser) aliased(relation ast.Relation) ast.Relation {
	if alias := p.tableAlias(); !alias.Name.IsZero() {
		return &ast.Renamed{Position: alias.Name.Position, Input: relation, Alias: alias}
	}
	return relation
}
