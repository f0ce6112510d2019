package hiveql

import "github.com/emberhouse/emberhouse/sql/ast"

// columnDefinition reads a column, and returns apart the constraints that belong to its table.
func (p *parser) columnDefinition() (ast.ColumnDefinition, []ast.Constraint) {
	column := ast.ColumnDefinition{Name: p.identifier(), Type: p.typeName()}
	var constraints []ast.Constraint
	for {
		switch {
		case p.accept("not", "null"):
			column.NotNull = true
		case p.accept("null"):
		case p.accept("default"):
			column.Default = p.source()
		case p.accept("comment"):
			column.Comment = p.text()
		case p.is("generated", "always", "as", "("):
			p.expect("generated", "always", "as")
			column.Generated = enclosed(p, p.source)
		case p.accept("generated"):
			column.Identity = p.identity()
		case p.peek().IsAny("constraint", "primary", "unique", "check", "references"):
			constraints = append(constraints, p.constraint([]ast.Identifier{column.Name}))
		default:
			return column, constraints
		}
	}
}

// plainColumn reads a column that can have no constraints.
func (p *parser) plainColumn() ast.ColumnDefinition {
	column, constraints := p.columnDefinition()
	if len(constraints) > 0 {
		p.refuse("a constraint in this place", "Add it with ALTER TABLE ... ADD CONSTRAINT.")
	}
	return column
}

// optionallyTypedColumn reads a column of a view or of PARTITIONED BY.
func (p *parser) optionallyTypedColumn() ast.ColumnDefinition {
	if p.ahead(1).IsAny(",", ")", "comment") {
		return ast.ColumnDefinition{Name: p.identifier(), Comment: p.textAfter("comment")}
	}
	return p.plainColumn()
}

func (p *parser) identity() *ast.Identity {
	identity := &ast.Identity{Always: p.accept("always"), Start: 1, Increment: 1}
	if !identity.Always {
		p.expect("by", "default")
	}
	p.expect("as", "identity")
	if !p.accept("(") {
		return identity
	}
	for {
		switch {
		case p.accept("start", "with"):
			identity.Start = int64(p.integer())
		case p.accept("increment", "by"):
			identity.Increment = int64(p.integer())
		default:
			p.expect(")")
			return identity
		}
	}
}

func (p *parser) atConstraint() bool {
	return p.is("primary", "key") || p.is("foreign", "key") || p.is("unique", "(") || p.is("check", "(") ||
		p.is("constraint") && p.ahead(2).IsAny("primary", "foreign", "unique", "check")
}

// constraint reads a table's constraint or, if it is given the column, a column's.
func (p *parser) constraint(column []ast.Identifier) ast.Constraint {
	constraint := ast.Constraint{Position: p.here(), Columns: column}
	if p.accept("constraint") {
		constraint.Name = p.identifier()
	}
	switch {
	case p.accept("check"):
		constraint.Kind, constraint.Check = ast.Check, enclosed(p, p.source)
		return constraint
	case p.accept("unique"):
		constraint.Kind = ast.Unique
	case p.accept("foreign", "key"), p.is("references"):
		constraint.Kind = ast.ForeignKey
	default:
		p.expect("primary", "key")
	}
	if column == nil {
		constraint.Columns = p.identifiers()
	}
	if constraint.Kind == ast.ForeignKey {
		p.expect("references")
		if constraint.References = p.name(); p.is("(") {
			constraint.ReferencedColumns = p.identifiers()
		}
	}
	return constraint
}
