package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
)

func (p *parser) show() ast.Statement {
	switch {
	case p.accept("tables"):
		return p.showInSchema(ast.ShowTables)
	case p.accept("streams"):
		return p.showInSchema(ast.ShowStreams)
	case p.accept("views"):
		return p.showInSchema(ast.ShowViews)
	case p.acceptAny("schemas", "databases", "namespaces"):
		return p.showInSchema(ast.ShowSchemas)
	case p.accept("catalogs"):
		return p.showInSchema(ast.ShowCatalogs)
	case p.accept("table", "extended"):
		return p.showInSchema(ast.ShowTableExtended)
	case p.accept("functions"), p.accept("all", "functions"):
		return p.showInSchema(ast.ShowFunctions)
	case p.accept("user", "functions"):
		return p.showInSchema(ast.ShowUserFunctions)
	case p.accept("system", "functions"):
		return p.showInSchema(ast.ShowSystemFunctions)
	case p.accept("current") && p.acceptSchemaKeyword():
		return &ast.Show{Kind: ast.ShowCurrentSchema}
	}
	return p.showOfTable()
}

func (p *parser) showInSchema(kind ast.ShowKind) ast.Statement {
	show := &ast.Show{Kind: kind, Schema: p.optionalSource()}
	p.accept("like")
	switch {
	case p.peek().Kind == lex.String:
		show.Pattern = new(p.text())
	case kind >= ast.ShowFunctions && !p.atEnd():
		show.Pattern = new(p.name().Last().Text)
	}
	show.Partition = p.partition()
	return show
}

// optionalSource reads "FROM name" or "IN name", if it is there.
func (p *parser) optionalSource() ast.Name {
	if p.acceptAny("from", "in") {
		return p.name()
	}
	return nil
}

func (p *parser) showOfTable() ast.Statement {
	switch {
	case p.is("columns", "from"), p.is("columns", "in"):
		p.next++
		return &ast.Show{Kind: ast.ShowColumns, Table: p.optionalSource(), Schema: p.optionalSource()}
	case p.accept("partitions"):
		return &ast.Show{Kind: ast.ShowPartitions, Table: p.name(), Partition: p.partition()}
	case p.accept("create", "table"):
		show := &ast.Show{Kind: ast.ShowCreateTable, Table: p.name()}
		p.accept("as", "serde")
		return show
	case p.accept("tblproperties"):
		show := &ast.Show{Kind: ast.ShowProperties, Table: p.name()}
		if p.is("(") {
			show.Key = enclosed(p, p.optionKey)
		}
		return show
	}
	p.unexpected()
	return nil
}

func (p *parser) describe() ast.Statement {
	describe := &ast.Describe{}
	// A keyword that ends the statement, or has a dot after it, is the table's name.
	isKeyword := func() bool { return p.ahead(1).Kind != lex.End && !p.ahead(1).Is(".") }
	switch {
	case !isKeyword():
	case p.accept("query"), p.atQuery() && !p.is("table"):
		describe.Query, _ = p.finalQuery()
		return describe
	case p.accept("function"):
		describe.Kind, describe.Extended, describe.Name = ast.FunctionObject, isKeyword() && p.accept("extended"), p.functionName()
		return describe
	case p.acceptSchemaKeyword():
		describe.Kind = ast.SchemaObject
	default:
		p.accept("table")
	}
	describe.Extended = isKeyword() && p.acceptAny("extended", "formatted")
	describe.Name, describe.Partition = p.name(), p.partition()
	if p.is("as", "json") {
		p.refuse("DESCRIBE ... AS JSON", "Use DESCRIBE EXTENDED, or query information_schema.")
	}
	if describe.Kind == ast.TableObject && !p.atEnd() {
		describe.Column = p.name()
	}
	return describe
}

// functionName reads the name of a function, which may be an operator or be in a string.
func (p *parser) functionName() ast.Name {
	if kind := p.peek().Kind; kind == lex.String || kind == lex.Symbol {
		return ast.NewName(p.here(), p.advance().Value)
	}
	return p.name()
}
