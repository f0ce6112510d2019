package hiveql

import "github.com/emberhouse/emberhouse/sql/ast"

// insert reads an INSERT, whose rows the given function reads.
func (p *parser) insert(with *ast.With, rows func() *ast.Query) ast.Statement {
	p.expect("insert")
	if p.accept("overwrite", "local", "directory") || p.accept("overwrite", "directory") {
		return p.insertDirectory(with, rows)
	}
	insert := &ast.Insert{With: with, Overwrite: p.accept("overwrite")}
	if !insert.Overwrite {
		p.expect("into")
	}
	p.accept("table")
	insert.Table = &ast.Table{Position: p.here(), Name: p.name()}
	insert.Partition, insert.IfNotExists, insert.ByName = p.partition(), p.ifNotExists(), p.accept("by", "name")
	if !insert.ByName && p.is("(") && !p.atSubquery(p.next) {
		insert.Columns = p.identifiers()
	}
	if p.is("replace", "where") {
		p.refuse("INSERT ... REPLACE WHERE", "Run DELETE and INSERT in one transaction.")
	}
	insert.Query = rows()
	return insert
}

func (p *parser) insertDirectory(with *ast.With, rows func() *ast.Query) ast.Statement {
	insert := &ast.InsertDirectory{}
	if !p.is("using") {
		insert.Location = p.text()
	}
	for p.storageClause(&insert.Storage) {
	}
	if insert.Query = rows(); with != nil && p.err == nil {
		insert.Query = &ast.Query{Position: insert.Query.Position, With: with, Body: insert.Query}
	}
	return insert
}

// multiInsert reads FROM ... INSERT ... SELECT ... INSERT ... SELECT.
func (p *parser) multiInsert(with *ast.With) ast.Statement {
	p.expect("from")
	from, multi := p.from(), &ast.MultiInsert{}
	for len(multi.Inserts) == 0 || p.is("insert") {
		multi.Inserts = append(multi.Inserts, p.insert(nil, func() *ast.Query {
			query := p.organized(p.selectBlock(from))
			query.With = with
			return query
		}))
	}
	if len(multi.Inserts) == 1 {
		return multi.Inserts[0]
	}
	return multi
}

// target reads the table that a statement changes.
func (p *parser) target() *ast.Table {
	return &ast.Table{Position: p.here(), Name: p.name(), Alias: ast.Alias{Name: p.optionalAlias()}}
}

func (p *parser) where() ast.Expr {
	if p.accept("where") {
		return p.expr()
	}
	return nil
}

func (p *parser) update(with *ast.With) ast.Statement {
	update := &ast.Update{With: with, Table: p.target()}
	p.expect("set")
	update.Set, update.Where = list(p, p.assignment), p.where()
	return update
}

func (p *parser) assignment() ast.Assignment {
	target := p.column()
	p.expect("=")
	return ast.Assignment{Target: target, Value: p.storedValue()}
}

func (p *parser) storedValue() ast.Expr { return orDefault(p.expr()) }

func (p *parser) merge(with *ast.With) ast.Statement {
	if p.is("with", "schema", "evolution") {
		p.refuse("MERGE WITH SCHEMA EVOLUTION", "Add the columns with ALTER TABLE first.")
	}
	p.expect("into")
	merge := &ast.Merge{With: with, Table: p.target()}
	p.expect("using")
	merge.Source = p.relationPrimary()
	p.expect("on")
	merge.On = p.expr()
	for len(merge.Clauses) == 0 || p.is("when") {
		merge.Clauses = append(merge.Clauses, p.mergeClause())
	}
	return merge
}

func (p *parser) mergeClause() ast.MergeClause {
	var clause ast.MergeClause
	p.expect("when")
	switch {
	case p.accept("not", "matched", "by", "source"):
		clause.Match = ast.NotMatchedBySource
	case p.accept("not", "matched", "by", "target"), p.accept("not", "matched"):
		clause.Match = ast.NotMatched
	default:
		p.expect("matched")
	}
	if p.accept("and") {
		clause.Condition = p.expr()
	}
	p.expect("then")
	p.mergeAction(&clause)
	return clause
}

func (p *parser) mergeAction(clause *ast.MergeClause) {
	switch {
	case p.accept("do", "nothing"):
	case clause.Match == ast.NotMatched:
		p.expect("insert")
		if clause.Action, clause.Star = ast.MergeInsert, p.accept("*"); clause.Star {
			return
		}
		if p.is("(") {
			clause.Columns = enclosedList(p, func() ast.Identifier { return p.name().Last() })
		}
		p.expect("values")
		clause.Values = enclosedList(p, p.storedValue)
	case p.accept("delete"):
		clause.Action = ast.MergeDelete
	default:
		p.expect("update", "set")
		if clause.Action, clause.Star = ast.MergeUpdate, clause.Match == ast.Matched && p.accept("*"); !clause.Star {
			clause.Set = list(p, p.assignment)
		}
	}
}

func (p *parser) truncate() ast.Statement {
	p.accept("table")
	return &ast.Truncate{Tables: []ast.Name{p.name()}, Partition: p.partition()}
}

func (p *parser) loadData() ast.Statement {
	p.expect("data")
	load := &ast.LoadData{Local: p.accept("local")}
	p.expect("inpath")
	load.Path, load.Overwrite = p.text(), p.accept("overwrite")
	p.expect("into", "table")
	load.Table, load.Partition = p.name(), p.partition()
	return load
}
