package hiveql

import (
	"github.com/emberhouse/emberhouse/sql/ast"
	"strings"
)

func (p *parser) create() ast.Statement {
	orReplace, persistence := p.accept("or", "replace"), ast.Permanent
	orRefresh := !orReplace && p.accept("or", "refresh")
	if kind, found := p.streamKind(); found {
		return p.createStream(kind, orReplace, orRefresh)
	} else if orRefresh {
		p.expected("STREAMING TABLE or MATERIALIZED VIEW")
	}
	switch {
	case p.accept("global", "temporary"), p.accept("global", "temp"):
		persistence = ast.GlobalTemporary
	case p.acceptTemporary():
		persistence = ast.Temporary
	}
	switch external := p.is("external"); {
	case p.accept("table"), p.accept("external", "table"):
		return p.createTable(&ast.CreateTable{OrReplace: orReplace, Persistence: min(persistence, ast.Temporary), External: external})
	case p.accept("view"):
		return p.createView(&ast.CreateView{OrReplace: orReplace, Persistence: persistence})
	case p.accept("function"):
		return p.createFunction(&ast.CreateFunction{OrReplace: orReplace, Temporary: persistence != ast.Permanent})
	case persistence == ast.Permanent && p.acceptSchemaKeyword():
		return p.createSchema(orReplace)
	}
	p.expected("TABLE, VIEW, SCHEMA or FUNCTION")
	return nil
}

func (p *parser) createSchema(orReplace bool) ast.Statement {
	create := &ast.CreateSchema{IfNotExists: p.ifNotExists(), Name: p.name(), OrReplace: orReplace}
	if p.is("using") {
		for p.storageClause(&create.Source) {
		}
	} else if orReplace {
		p.expected("USING")
	}
	for {
		switch {
		case p.accept("comment"):
			create.Comment = p.text()
		case p.accept("location"):
			create.Location = p.text()
		case p.accept("with", "dbproperties"), p.accept("with", "properties"):
			create.Properties = p.options()
		default:
			return create
		}
	}
}

func (p *parser) createView(create *ast.CreateView) ast.Statement {
	create.IfNotExists, create.Name = p.ifNotExists(), p.name()
	if p.is("(") {
		create.Columns = enclosedList(p, p.optionallyTypedColumn)
	}
	if p.is("using") {
		for p.storageClause(&create.Storage) {
		}
		return create
	}
	for {
		switch {
		case p.accept("comment"):
			create.Comment = p.text()
		case p.accept("tblproperties"):
			create.Properties = p.options()
		case p.accept("with", "schema", "compensation"): // The default.
		case p.is("with", "schema"):
			p.refuse("a view's schema mode", "Create the view again when its tables change.")
		default:
			p.expect("as")
			create.Query, create.Text = p.finalQuery()
			return create
		}
	}
}

func (p *parser) createFunction(create *ast.CreateFunction) ast.Statement {
	create.IfNotExists, create.Name = p.ifNotExists(), p.name()
	if p.accept("as") {
		return p.javaFunction(create)
	}
	create.Parameters = optionalList(p, p.plainColumn)
	switch {
	case p.accept("returns", "table"):
		if create.ReturnsSet = true; p.is("(") {
			create.ReturnsColumns = enclosedList(p, p.plainColumn)
		}
	case !p.is("returns", "null") && p.accept("returns"):
		create.Returns = p.typeName()
	}
	for p.functionCharacteristic(create) {
	}
	p.expect("return")
	if create.BodyIsQuery = p.atQuery() && (create.ReturnsSet || !p.is("(")); create.BodyIsQuery {
		_, create.Body = p.finalQuery()
	} else {
		create.Body = p.source().Text
	}
	return create
}

// javaFunction reads 'class' [USING JAR 'path', ...].
func (p *parser) javaFunction(create *ast.CreateFunction) ast.Statement {
	create.Language, create.Body = "java", p.text()
	for more := p.accept("using"); more; more = p.accept(",") {
		kind := strings.ToUpper(p.Raw(p.next, p.next+1))
		if !p.acceptAny("jar", "file", "archive") {
			p.expected("JAR, FILE or ARCHIVE")
		}
		create.Resources = append(create.Resources, ast.Option{Key: kind, Value: p.text()})
	}
	return create
}

// functionCharacteristic reads one clause before RETURN. Most are promises to a planner; ours reads the body.
func (p *parser) functionCharacteristic(create *ast.CreateFunction) bool {
	switch {
	case p.accept("comment"):
		create.Comment = p.text()
	case p.accept("returns", "null", "on", "null", "input"):
		create.Strict = true
	default:
		return p.accept("language", "sql") || p.accept("deterministic") || p.accept("not", "deterministic") ||
			p.accept("contains", "sql") || p.accept("reads", "sql", "data") || p.accept("called", "on", "null", "input") ||
			p.accept("sql", "security", "invoker")
	}
	return true
}

func (p *parser) drop() ast.Statement {
	drop := &ast.Drop{Temporary: p.acceptTemporary()}
	switch {
	case p.accept("function"):
		drop.Kind, drop.Signatures = ast.FunctionObject, [][]*ast.TypeName{nil}
	case drop.Temporary && p.acceptAny("variable", "var"):
		drop.Kind = ast.VariableObject
	case drop.Temporary:
		p.expected("FUNCTION or VARIABLE")
	default:
		drop.Kind = p.objectKind()
	}
	drop.IfExists, drop.Names = p.ifExists(), []ast.Name{p.name()}
	drop.Cascade = !p.acceptAny("restrict", "purge") && p.accept("cascade")
	return drop
}

func (p *parser) objectKind() ast.ObjectKind {
	if kind, found := p.streamKind(); found {
		return kind
	}
	switch {
	case p.accept("view"):
		return ast.ViewObject
	case p.acceptSchemaKeyword():
		return ast.SchemaObject
	}
	p.expect("table")
	return ast.TableObject
}

func (p *parser) comment() ast.Statement {
	p.expect("on")
	comment := &ast.Comment{Kind: p.objectKind(), Name: p.name()}
	p.expect("is")
	if !p.accept("null") {
		comment.Text = p.text()
	}
	return comment
}
