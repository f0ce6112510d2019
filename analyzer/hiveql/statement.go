package hiveql

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (p *parser) statement() ast.Statement {
	if p.peek().IsAny("with", "select", "from", "values", "table", "(", "map", "reduce", "insert", "update", "delete", "merge") {
		return p.rowStatement()
	}
	if read := p.command(); read != nil {
		p.next++
		return read()
	}
	switch isResource := p.peek().IsAny("add", "list"); {
	case isResource && p.ahead(1).IsAny("jar", "jars"):
		p.refuse(strings.ToUpper(p.Raw(0, 2)), "Name the file in CREATE FUNCTION f AS 'class' USING JAR 'path', on a server started with --spark.")
	case isResource && p.ahead(1).IsAny("file", "files", "archive", "archives"):
		p.refuse(strings.ToUpper(p.Raw(0, 2)), "TRANSFORM runs on the server. Name the script by its path there.")
	}
	p.unexpected()
	return nil
}

// command returns the reader of what follows a statement's first word, or nil.
func (p *parser) command() func() ast.Statement {
	if p.peek().Kind != lex.Word {
		return nil
	}
	return map[string]func() ast.Statement{
		"create": p.create, "replace": p.replaceTable, "alter": p.alter, "drop": p.drop, "comment": p.comment,
		"truncate": p.truncate, "load": p.loadData, "msck": p.msck, "repair": p.repair, "optimize": p.optimize,
		"show": p.show, "describe": p.describe, "desc": p.describe, "analyze": p.analyze, "refresh": p.refresh,
		"cache": p.cache, "uncache": p.uncache, "clear": p.clearCache, "copy": p.copyQuery,
		"import": p.importHive, "use": p.use, "set": p.set, "reset": p.reset, "declare": p.declare, "execute": p.executeImmediate,
	}[p.peek().Value]
}

// rowStatement reads a query or a write, either of which WITH may come before.
func (p *parser) rowStatement() ast.Statement {
	with := p.with()
	switch {
	case p.is("insert"):
		return p.insert(with, func() *ast.Query { query, _ := p.finalQuery(); return query })
	case p.is("from") && p.Has(p.Find(p.next, "insert"), "insert"):
		return p.multiInsert(with)
	case p.accept("update"):
		return p.update(with)
	case p.accept("delete", "from"):
		return &ast.Delete{With: with, Table: p.target(), Where: p.where()}
	case p.accept("merge"):
		return p.merge(with)
	}
	return p.queryAfter(with)
}

// finalQuery reads the rest of the statement as a query in either grammar, and returns its text too.
func (p *parser) finalQuery() (*ast.Query, string) {
	if p.atEnd() {
		p.expected("a query")
		return nil, ""
	}
	start := p.next
	query, err := p.readQuery(p.With(p.Tokens[start:]))
	if err != nil {
		p.fail(sqlerr.From(err))
	}
	p.next = len(p.Tokens)
	return query, p.Text(start, p.next)
}

// atQuery reports whether a query starts next.
func (p *parser) atQuery() bool {
	return p.peek().IsAny("select", "with", "from", "values", "table") || p.atSubquery(p.next) || p.atScript(p.next)
}

func (p *parser) ifExists() bool    { return p.accept("if", "exists") }
func (p *parser) ifNotExists() bool { return p.accept("if", "not", "exists") }

func (p *parser) acceptSchemaKeyword() bool { return p.acceptAny("schema", "database", "namespace") }
func (p *parser) acceptTemporary() bool     { return p.acceptAny("temporary", "temp") }

// textAfter reads a keyword and its string, if they are there.
func (p *parser) textAfter(keyword string) string {
	if p.accept(keyword) {
		return p.text()
	}
	return ""
}

// options reads a list of properties: (key = value, 'key' 'value').
func (p *parser) options() []ast.Option {
	return enclosedList(p, func() ast.Option {
		option := ast.Option{Position: p.here(), Key: p.optionKey()}
		if p.accept("=") || !p.peek().IsAny(",", ")") {
			option.Value = p.optionValue()
		}
		return option
	})
}

func (p *parser) optionKey() string {
	if p.peek().Kind == lex.String {
		return p.advance().Value
	}
	return p.name().String()
}

func (p *parser) optionValue() string {
	switch {
	case p.peek().Kind == lex.Number, p.peek().IsAny("true", "false"):
		return p.advance().Value
	case p.is("-") && p.ahead(1).Kind == lex.Number:
		return p.advance().Value + p.advance().Value
	}
	return p.text()
}

// partition reads PARTITION (...), if it is there.
func (p *parser) partition() ast.PartitionSpec {
	if !p.is("partition", "(") {
		return nil
	}
	p.next++
	return enclosedList(p, func() ast.PartitionValue {
		value := ast.PartitionValue{Column: p.identifier()}
		if p.accept("=") {
			value.Value = p.expr()
		}
		return value
	})
}
