package hiveql

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// keywordSyntax reads what looks like a call but has a syntax of its own. It gives nil for a plain call.
func (p *parser) keywordSyntax() ast.Expr {
	position, keyword, open := p.here(), p.peek().Value, p.next+1
	holds := func(separators ...string) bool { return p.At(p.Find(open+1, separators...)).IsAny(separators...) }
	var read func(position ast.Position, keyword string) ast.Expr
	switch {
	case keyword == "cast", keyword == "try_cast":
		read = p.cast
	case (keyword == "exists" || keyword == "array") && p.atSubquery(open) && (keyword == "exists" || !p.Has(open+1, "(")):
		read = p.subqueryOfKind
	case keyword == "struct", keyword == "row":
		read = p.structure
	case keyword == "extract" && p.Has(open+2, "from"):
		read = p.extract
	case (keyword == "substring" || keyword == "substr") && holds("from", "for"):
		read = p.separatedBy("from", "for")
	case keyword == "overlay" && holds("placing"):
		read = p.separatedBy("placing", "from", "for")
	case keyword == "position" && holds("in"):
		read = p.separatedBy("in")
	case keyword == "trim" && (holds("from") || p.dialect != types.Spark):
		read = p.trim
	case takesUnit(p.Source, p.next):
		read = p.unitArithmetic
	default:
		return nil
	}
	p.next++
	return enclosed(p, func() ast.Expr { return read(position, keyword) })
}

func (p *parser) cast(position ast.Position, keyword string) ast.Expr {
	cast := &ast.Cast{Position: position, Operand: p.expr()}
	p.expect("as")
	cast.Type = p.typeName()
	if keyword == "try_cast" {
		cast.Style = ast.TryCast
	}
	return cast
}

func (p *parser) subqueryOfKind(position ast.Position, keyword string) ast.Expr {
	subquery := &ast.Subquery{Position: position, Kind: ast.ExistsSubquery, Query: p.query()}
	if keyword == "array" {
		subquery.Kind = ast.ArraySubquery
	}
	return subquery
}

func (p *parser) structure(position ast.Position, keyword string) ast.Expr {
	var fields []ast.Expr
	if !p.is(")") {
		fields = list(p, p.field)
	}
	if keyword == "row" {
		return &ast.Row{Position: position, Fields: fields}
	}
	return ast.NewCall(position, keyword, fields...)
}

func (p *parser) extract(position ast.Position, keyword string) ast.Expr {
	field := p.peek().Value
	if p.peek().Kind == lex.Word {
		field = p.Spelling(p.next)
	}
	p.next += 2
	return ast.NewCall(position, keyword, stringLiteral(position, field), p.expr())
}

// separatedBy returns a reader of arguments that keywords, or commas, separate. The last may be left out.
func (p *parser) separatedBy(separators ...string) func(ast.Position, string) ast.Expr {
	return func(position ast.Position, keyword string) ast.Expr {
		call := ast.NewCall(position, keyword, p.operand())
		for _, separator := range separators {
			if !p.acceptAny(separator, ",") {
				break
			}
			call.Arguments = append(call.Arguments, p.operand())
		}
		return call
	}
}

func (p *parser) trim(position ast.Position, _ string) ast.Expr {
	name := "btrim"
	switch {
	case p.accept("leading"):
		name = "ltrim"
	case p.accept("trailing"):
		name = "rtrim"
	default:
		p.accept("both")
	}
	call := ast.NewCall(position, name)
	call.Dialect = types.Postgres
	if !p.is("from") {
		call.Arguments = list(p, p.expr)
	}
	if p.accept("from") {
		call.Arguments = append([]ast.Expr{p.expr()}, call.Arguments...)
	}
	return call
}

// takesUnit reports whether a call such as DATEADD(DAY, 1, x) starts at an index.
// Some of these names are also functions of two arguments, whose first may be a column named day.
func takesUnit(source *lex.Source, index int) bool {
	if !source.At(index).IsAny("timestampadd", "dateadd", "date_add", "timestampdiff", "datediff", "date_diff", "timediff") {
		return false
	}
	unit := source.At(index + 2)
	isQuotedUnit := unit.Kind == lex.String && datetime.UnitNamed(unit.Value) != datetime.NoUnit
	return source.Has(index+1, "(") && (isDurationUnit(unit) || unit.IsAny("quarter", "dayofyear") || isQuotedUnit) &&
		source.Has(index+3, ",") && source.Has(source.Find(index+4, ","), ",")
}

func (p *parser) unitArithmetic(position ast.Position, keyword string) ast.Expr {
	name := "timestampdiff"
	if strings.HasSuffix(keyword, "add") {
		name = "timestampadd"
	}
	at, unit := p.here(), p.advance()
	if unit.Kind == lex.String {
		p.fail(sqlerr.New(sqlerr.InvalidParameterValue, "the unit of %s is written without quotes", keyword).At(int(at)))
	}
	call := ast.NewCall(position, name, stringLiteral(at, strings.ToUpper(unit.Value)))
	for p.accept(",") {
		call.Arguments = append(call.Arguments, p.expr())
	}
	return call
}
