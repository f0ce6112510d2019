package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
)

func (p *parser) cache() ast.Statement {
	cache := &ast.Cache{Lazy: p.accept("lazy")}
	p.expect("table")
	cache.Table = p.name()
	if p.accept("options") {
		cache.Options = p.options()
	}
	if p.accept("as") || p.atQuery() {
		cache.Query, cache.Text = p.finalQuery()
	}
	return cache
}

func (p *parser) uncache() ast.Statement {
	p.expect("table")
	return &ast.Uncache{IfExists: p.ifExists(), Table: p.name()}
}

func (p *parser) clearCache() ast.Statement {
	p.expect("cache")
	return &ast.Uncache{}
}

func (p *parser) analyze() ast.Statement {
	analyze := &ast.Analyze{}
	if p.accept("tables") {
		analyze.Schema = p.optionalSource()
	} else {
		p.expect("table")
		analyze.Tables, analyze.Partition = []ast.Name{p.name()}, p.partition()
	}
	p.expect("compute", "statistics")
	if !p.accept("noscan") && !p.accept("for", "all", "columns") && p.accept("for", "columns") && !p.atEnd() {
		analyze.Columns = list(p, p.identifier)
	}
	return analyze
}

func (p *parser) refresh() ast.Statement {
	if kind, found := p.streamKind(); found {
		return p.refreshStream(kind)
	}
	if p.peek().Kind == lex.String {
		return &ast.Refresh{Path: p.text()}
	}
	p.accept("table")
	return &ast.Refresh{Table: p.name()}
}

func (p *parser) msck() ast.Statement {
	p.expect("repair")
	return p.repair()
}

func (p *parser) repair() ast.Statement {
	p.expect("table")
	repair := &ast.Repair{Table: p.name(), Add: true}
	switch {
	case p.accept("drop", "partitions"):
		repair.Add, repair.Drop = false, true
	case p.accept("sync", "partitions"):
		repair.Drop = true
	default:
		p.accept("add", "partitions")
	}
	return repair
}

func (p *parser) optimize() ast.Statement { return &ast.Optimize{Table: p.name()} }

func (p *parser) importHive() ast.Statement {
	if !p.accept("hive") {
		p.refuse("IMPORT", "Use LOAD DATA or CREATE EXTERNAL TABLE for an export's files, or IMPORT HIVE for a metastore.")
	}
	statement := &ast.ImportHive{}
	if p.accept("from") {
		statement.URL = p.text()
	}
	statement.DryRun = p.accept("dry", "run")
	return statement
}
