package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (p *parser) expr() ast.Expr { return p.exprAbove(lex.NotAnOperator) }

// operand reads an expression that stops at AND, IN, LIKE and their kind.
func (p *parser) operand() ast.Expr { return p.exprAbove(lex.Precedence("like", p.dialect)) }

// source reads an expression and keeps its text.
func (p *parser) source() *ast.Source {
	start := p.next
	e := p.expr()
	return &ast.Source{Expr: e, Text: p.Text(start, p.next)}
}

// exprAbove reads an expression whose operators all bind tighter than a level.
func (p *parser) exprAbove(floor lex.Level) ast.Expr {
	p.descend()
	left := p.prefixed()
	for {
		operator, width := p.infixOperator()
		level := lex.Precedence(operator, p.dialect)
		if level <= floor {
			p.depth--
			return left
		}
		position, negated := p.here(), p.is("not")
		p.next += width
		switch operator {
		case "or":
			left = &ast.Or{Position: position, Terms: p.terms(left, operator, level)}
		case "and":
			left = &ast.And{Position: position, Terms: p.terms(left, operator, level)}
		case "is":
			left = p.test(position, left)
		case "between":
			left = p.between(position, left, negated)
		case "in":
			left = p.in(position, left, negated)
		case "like", "ilike":
			left = p.like(position, left, operator, negated)
		case "rlike", "regexp":
			left = negate(ast.NewCall(position, "rlike", left, p.operand()), negated)
		default:
			left = p.binary(position, left, operator, level)
		}
	}
}

// infixOperator returns the word or symbol that comes next, and how many tokens it takes.
func (p *parser) infixOperator() (string, int) {
	switch token := p.peek(); {
	case token.Is("not") && p.ahead(1).IsAny("between", "in", "like", "ilike", "rlike", "regexp"):
		return p.ahead(1).Value, 2
	case p.is(">", ">", ">") && p.Adjacent(p.next+1) && p.Adjacent(p.next+2):
		return ">>>", 3
	case p.is(">", ">") && p.Adjacent(p.next+1):
		return ">>", 2
	case token.Kind == lex.Word, token.Kind == lex.Symbol:
		return token.Value, 1
	}
	return "", 0
}

func (p *parser) terms(first ast.Expr, keyword string, level lex.Level) []ast.Expr {
	terms := []ast.Expr{first, p.exprAbove(level)}
	for p.accept(keyword) {
		terms = append(terms, p.exprAbove(level))
	}
	return terms
}

func (p *parser) binary(position ast.Position, left ast.Expr, symbol string, level lex.Level) ast.Expr {
	switch symbol {
	case "==":
		symbol = "="
	case "!=":
		symbol = "<>"
	case "!<":
		symbol = ">="
	case "!>":
		symbol = "<="
	}
	if level != lex.ComparisonLevel || !p.atQuantifier() {
		return &ast.Operator{Position: position, Symbol: symbol, Left: left, Right: p.exprAbove(level)}
	}
	quantified := &ast.Quantified{Position: position, Symbol: symbol, All: p.advance().Is("all"), Left: left}
	if p.atSubquery(p.next) {
		quantified.Query = enclosed(p, p.query)
	} else {
		quantified.Array = enclosed(p, p.expr)
	}
	return quantified
}

func (p *parser) atQuantifier() bool {
	return p.peek().IsAny("any", "some", "all") && p.ahead(1).Is("(")
}

func (p *parser) prefixed() ast.Expr {
	position := p.here()
	switch token := p.peek(); {
	case token.IsAny("not", "!"):
		p.next++
		return &ast.Not{Position: position, Operand: p.exprAbove(lex.NotLevel)}
	case token.Is("-") && p.ahead(1).Kind == lex.Number && (p.dialect == types.Spark || !p.ahead(2).Is("::")):
		p.next++
		return p.suffixed(lex.NumberLiteral(position, "-"+p.advance().Value))
	case token.IsAny("-", "+", "~"):
		p.next++
		return &ast.Operator{Position: position, Symbol: token.Value, Right: p.exprAbove(lex.PrefixLevel)}
	}
	return p.suffixed(p.primary())
}

// suffixed reads the subscripts, fields, casts and collations after an operand.
func (p *parser) suffixed(operand ast.Expr) ast.Expr {
	for {
		switch position := p.here(); {
		case p.accept("["):
			operand = &ast.Subscript{Position: position, Operand: operand, Index: p.expr()}
			p.expect("]")
		case p.accept(".", "*"):
			return &ast.Star{Position: position, Of: operand}
		case p.is(".") && p.ahead(1).IsName():
			p.next++
			operand = &ast.Field{Position: position, Operand: operand, Name: p.identifier()}
		case p.accept("::"):
			operand = &ast.Cast{Position: position, Operand: operand, Type: p.typeName()}
		case p.accept("collate"):
			operand = &ast.Collate{Position: position, Operand: operand, Collation: p.name()}
		case p.accept("at", "time", "zone"):
			operand = ast.NewCall(position, "timezone", p.primary(), operand)
		default:
			return operand
		}
	}
}
