package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// identifier reads a name in a place where nothing else fits, so any keyword will do.
func (p *parser) identifier() ast.Identifier {
	if !p.peek().IsName() {
		p.expected("a name")
		return ast.Identifier{}
	}
	p.next++
	return p.Identifier(p.next - 1)
}

func (p *parser) identifiers() []ast.Identifier { return enclosedList(p, p.identifier) }

// name reads a name with dots. It stops before ".*".
func (p *parser) name() ast.Name {
	if p.is("identifier", "(") && p.ahead(2).Kind == lex.String {
		return p.nameInString()
	}
	name := ast.Name{p.identifier()}
	for p.is(".") && !p.ahead(1).Is("*") {
		p.next++
		name = append(name, p.identifier())
	}
	return name
}

// nameInString reads IDENTIFIER('schema' || '.table').
func (p *parser) nameInString() ast.Name {
	position := p.here()
	p.expect("identifier", "(")
	text := p.text()
	for p.accept("||") {
		text += p.text()
	}
	p.expect(")")
	if source, _, err := lex.Scan(text, position.Pos(), types.Spark); err == nil && !source.Has(0, "identifier", "(") {
		inner := &parser{Source: source}
		if name, err := finish(inner, inner.name()); err == nil {
			return name
		}
	}
	p.next--
	p.expected("a valid name in IDENTIFIER")
	return ast.Name{{}}
}

// isReserved reports whether a word can never start an expression or name a table without quotes.
// Spark reserves even fewer, but takes these for names only where the result is a puzzle.
func isReserved(token lex.Token) bool {
	return token.IsAny("select", "from", "where", "having", "union", "intersect", "except", "join", "on", "using",
		"and", "or", "as", "then", "when", "else", "distinct", "into", "lateral", "natural", "cross", "inner")
}

// atBareAlias reports whether the next word is an alias without AS, and not the start of a clause.
func (p *parser) atBareAlias() bool {
	token, after := p.peek(), p.ahead(1)
	switch {
	case token.Kind != lex.Word:
		return token.Kind == lex.QuotedName
	case isReserved(token), token.IsAny("left", "right", "full", "minus", "isnull", "notnull"), p.atScript(p.next):
		return false
	case after.IsAny(",", ")", "from"), after.Kind == lex.End && p.dialect == types.Spark:
		return true
	case token.IsAny("semi", "anti"):
		return !after.Is("join")
	case token.IsAny("sort", "cluster", "distribute"):
		return !after.Is("by")
	}
	return !token.IsAny("group", "order", "limit", "offset", "window", "qualify", "pivot", "unpivot", "tablesample",
		"insert", "set", "with", "for", "fetch", "returning", "not", "is", "in", "like", "null", "end", "table")
}

// optionalAlias reads "[AS] name", if it is there.
func (p *parser) optionalAlias() ast.Identifier {
	if p.accept("as") || p.atBareAlias() {
		return p.identifier()
	}
	return ast.Identifier{}
}

func (p *parser) tableAlias() ast.Alias {
	alias := ast.Alias{Name: p.optionalAlias()}
	if !alias.Name.IsZero() && p.is("(") {
		alias.Columns = p.identifiers()
	}
	return alias
}
