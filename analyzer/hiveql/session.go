package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
)

func (p *parser) use() ast.Statement {
	if p.ahead(1).IsName() {
		p.acceptSchemaKeyword()
	}
	return &ast.Use{Schema: p.name()}
}

// set reads Spark's SET, whose value is the rest of the statement as it is written.
func (p *parser) set() ast.Statement {
	switch {
	case p.atEnd(), p.accept("-", "v"):
		return &ast.ShowSetting{AsPairs: true}
	case p.accept("time", "zone"):
		return p.setTimeZone()
	case p.peek().IsAny("var", "variable") && p.ahead(1).IsName():
		p.next++
		return &ast.SetVariable{Set: list(p, p.assignment)}
	}
	name := p.settingName()
	if p.atEnd() {
		return &ast.ShowSetting{Name: name, AsPairs: true}
	}
	p.expect("=")
	raw := p.Raw(p.next, len(p.Tokens))
	set := &ast.Set{Name: name, Values: []string{raw}, Raw: raw}
	if only := p.peek(); p.next == len(p.Tokens)-1 && (only.Kind == lex.String || only.Kind == lex.QuotedName) {
		set.Values[0] = only.Value
	} else if only.Is("default") && p.next == len(p.Tokens)-1 {
		set.Values = nil
	}
	p.next = len(p.Tokens)
	return set
}

// settingName reads the tokens that touch one another, as in hivevar:day or fs.s3a.multipart-size.
func (p *parser) settingName() string {
	start := p.next
	if name := p.identifier(); name.Quoting != ast.Bare {
		return name.Text
	}
	for !p.atEnd() && p.Adjacent(p.next) && !p.is("=") {
		p.next++
	}
	return p.Raw(start, p.next)
}

func (p *parser) setTimeZone() ast.Statement {
	set := &ast.Set{Name: "timezone"}
	if !p.accept("local") {
		set.Values = []string{p.text()}
	}
	return set
}

func (p *parser) reset() ast.Statement {
	if p.atEnd() || p.accept("all") {
		return &ast.Reset{}
	}
	return &ast.Reset{Name: p.settingName()}
}

func (p *parser) declare() ast.Statement {
	declare := &ast.DeclareVariable{OrReplace: p.accept("or", "replace")}
	if p.ahead(1).IsName() && !p.ahead(1).Is("default") {
		p.acceptAny("variable", "var")
	}
	declare.Name = p.name()
	if !p.atEnd() && !p.peek().IsAny("default", "=") {
		declare.Type = p.typeName()
	}
	if p.acceptAny("default", "=") {
		declare.Default = p.source()
	}
	return declare
}

func (p *parser) executeImmediate() ast.Statement {
	p.expect("immediate")
	execute := &ast.ExecuteImmediate{Text: p.expr()}
	if p.accept("into") {
		execute.Into = list(p, p.name)
	}
	switch {
	case !p.accept("using"):
	case p.is("(") && !p.atSubquery(p.next) && p.Skip(p.next) == len(p.Tokens):
		execute.Arguments = enclosedList(p, p.selectItem)
	default:
		execute.Arguments = list(p, p.selectItem)
	}
	return execute
}
