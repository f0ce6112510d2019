package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
)

// atScript reports whether MAP or REDUCE starts a block at an index. Either word may also be a name.
func (p *parser) atScript(index int) bool {
	return p.At(index).IsAny("map", "reduce") && p.atScriptClauses(p.Find(index+1, "using", "row", "from", "select", "join", "where"))
}

func (p *parser) atScriptClauses(index int) bool {
	return p.Has(index, "using") && p.At(index+1).Kind == lex.String || p.Has(index, "row", "format")
}

// scriptClause reads SELECT TRANSFORM, MAP or REDUCE up to FROM, and returns a block that selects what the
// script is given. It reads nothing and returns nil at any other SELECT.
func (p *parser) scriptClause() (*ast.Script, *ast.Select) {
	script, block := &ast.Script{Position: p.here()}, &ast.Select{Position: p.here()}
	value := func() ast.SelectItem { return ast.SelectItem{Expr: p.expr()} }
	switch {
	case p.is("select", "transform", "(") && p.atScriptClauses(p.Skip(p.next+2)):
		p.next += 2
		block.Items = enclosedList(p, value)
	case p.acceptAny("map", "reduce"):
		block.Items = list(p, value)
	default:
		return nil, nil
	}
	script.InputFormat = p.scriptFormat("recordwriter")
	p.expect("using")
	script.Command = p.text()
	if p.accept("as") {
		script.Columns = p.scriptColumns()
	}
	script.OutputFormat = p.scriptFormat("recordreader")
	return script, block
}

func (p *parser) scriptFormat(javaClause string) (format *ast.RowFormat) {
	if p.accept("row", "format") {
		format = p.rowFormat()
	}
	if p.is(javaClause) || format != nil && format.Serde != "" {
		p.refuse("a Java class in TRANSFORM", "Use ROW FORMAT DELIMITED.")
	}
	return format
}

func (p *parser) scriptColumns() []ast.ColumnDefinition {
	column := func() ast.ColumnDefinition {
		column := ast.ColumnDefinition{Name: p.identifier()}
		if p.atBareAlias() && !p.peek().IsAny("row", "recordreader") {
			column.Type = p.typeName()
		}
		return column
	}
	if p.is("(") {
		return enclosedList(p, column)
	}
	return list(p, column)
}
