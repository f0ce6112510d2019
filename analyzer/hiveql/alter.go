package hiveql

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
)

func (p *parser) alter() ast.Statement {
	alter := &ast.Alter{Kind: p.objectKind(), IfExists: p.ifExists(), Name: p.name(), Partition: p.partition()}
	switch {
	case p.accept("recover", "partitions"):
		return &ast.Repair{Table: alter.Name, Add: true}
	case alter.Kind == ast.ViewObject && (p.accept("as") || p.atQuery()):
		query, text := p.finalQuery()
		alter.Actions = []ast.Action{&ast.SetQuery{Query: query, Text: text}}
	case p.accept("add"):
		alter.Actions = p.additions()
	case p.accept("drop"):
		alter.Actions = p.removals()
	case p.acceptAny("alter", "change"):
		p.accept("column")
		alter.Actions = slices.Concat(list(p, p.columnChanges)...)
		p.partitionReach()
	default:
		alter.Actions = []ast.Action{p.action()}
	}
	return alter
}

func (p *parser) action() ast.Action {
	if action := p.streamAction(); action != nil {
		return action
	}
	switch {
	case p.accept("rename", "column"):
		within, column := p.holder(), p.identifier()
		p.expect("to")
		return inside(within, &ast.RenameColumn{Column: column, To: p.identifier()})
	case p.is("rename", "to", "partition", "("):
		p.expect("rename", "to")
		return &ast.RenamePartition{To: p.partition()}
	case p.accept("rename", "to"):
		return &ast.Rename{To: p.name()}
	case p.accept("replace", "columns"):
		replace := &ast.ReplaceColumns{Columns: enclosedList(p, p.plainColumn)}
		p.partitionReach()
		return replace
	case p.accept("unset"):
		p.expectProperties()
		return &ast.UnsetProperties{IfExists: p.ifExists(), Keys: enclosedList(p, p.optionKey)}
	}
	p.expect("set")
	set := &ast.SetStorage{}
	switch {
	case p.accept("location"):
		set.Location = p.text()
	case p.accept("fileformat"):
		p.fileFormat(&set.Storage)
	case p.accept("serde"):
		set.RowFormat = p.serde()
	case p.accept("serdeproperties"):
		set.RowFormat = &ast.RowFormat{Properties: p.options()}
	default:
		p.expectProperties()
		return &ast.SetProperties{Properties: p.options()}
	}
	return set
}

func (p *parser) expectProperties() {
	if !p.acceptAny("dbproperties", "properties") {
		p.expect("tblproperties")
	}
}

// additions reads what follows ADD.
func (p *parser) additions() []ast.Action {
	if p.atConstraint() {
		return []ast.Action{&ast.AddConstraint{Constraint: p.constraint(nil)}}
	}
	if p.acceptAny("column", "columns") {
		ifNotExists := p.ifNotExists()
		actions := p.columnActions(func() ast.Action {
			column, constraints := p.columnDefinition()
			return &ast.AddColumn{Column: column, Constraints: constraints, IfNotExists: ifNotExists, Placement: p.placement()}
		})
		p.partitionReach()
		return actions
	}
	var actions []ast.Action
	for ifNotExists := p.ifNotExists(); len(actions) == 0 || p.is("partition"); {
		actions = append(actions, &ast.AddPartition{Partition: p.requiredPartition(), Location: p.textAfter("location"), IfNotExists: ifNotExists})
	}
	return actions
}

// removals reads what follows DROP.
func (p *parser) removals() []ast.Action {
	if p.accept("constraint") {
		return []ast.Action{&ast.DropConstraint{IfExists: p.ifExists(), Name: p.identifier()}}
	}
	columns, ifExists := p.acceptAny("column", "columns"), p.ifExists()
	if columns {
		return p.columnActions(func() ast.Action { return &ast.DropColumn{Column: p.identifier(), IfExists: ifExists} })
	}
	actions := list(p, func() ast.Action { return p.droppedPartition(ifExists) })
	p.accept("purge")
	return actions
}

// droppedPartition reads a PARTITION clause in which, as in Hive, any comparison may stand.
func (p *parser) droppedPartition(ifExists bool) ast.Action {
	if !p.accept("partition") {
		p.expected("PARTITION or COLUMNS")
	}
	drop := &ast.DropPartition{IfExists: ifExists}
	for _, part := range enclosedList(p, p.partitionBound) {
		if part.Symbol == "=" {
			drop.Partition = append(drop.Partition, part.PartitionValue)
		} else {
			drop.Bounds = append(drop.Bounds, part)
		}
	}
	return drop
}

func (p *parser) partitionBound() (bound ast.PartitionBound) {
	if bound.Column = p.identifier(); !p.peek().IsAny("=", "<", "<=", ">", ">=", "<>", "!=") {
		p.expected("a comparison with a value")
	}
	bound.Symbol, bound.Value = strings.Replace(p.advance().Value, "!=", "<>", 1), p.expr()
	return bound
}

// columnActions reads a list of columns or fields to add or drop, with or without parentheses.
func (p *parser) columnActions(action func() ast.Action) []ast.Action {
	item := func() ast.Action { return inside(p.holder(), action()) }
	if p.is("(") {
		return enclosedList(p, item)
	}
	return list(p, func() ast.Action {
		p.rejectSecondAction()
		return item()
	})
}

// holder reads all but the last part of a name with dots. It is empty before the name of a whole column.
func (p *parser) holder() (within ast.Name) {
	for p.ahead(1).Is(".") {
		within = append(within, p.identifier())
		p.expect(".")
	}
	return within
}

// inside makes a change to a column one to a field, if something holds it.
func inside(within ast.Name, change ast.Action) ast.Action {
	if within == nil {
		return change
	}
	return &ast.AlterField{Within: within, Change: change}
}

// partitionReach passes over Hive's word for whether old partitions get a change of columns. Here all have the table's columns.
func (p *parser) partitionReach() { p.acceptAny("cascade", "restrict") }

// rejectSecondAction leaves PostgreSQL's "ADD a int, ADD b" to its grammar: it is not a column named add.
func (p *parser) rejectSecondAction() {
	if p.Has(p.next-1, ",") && p.peek().IsAny("add", "drop", "alter") {
		p.unexpected()
	}
}

func (p *parser) requiredPartition() ast.PartitionSpec {
	if !p.is("partition", "(") {
		p.expected("PARTITION or COLUMNS")
	}
	return p.partition()
}

func (p *parser) placement() ast.Placement {
	if p.accept("after") {
		return ast.Placement{After: p.identifier()}
	}
	return ast.Placement{First: p.accept("first")}
}

// columnChanges reads what follows ALTER COLUMN or CHANGE COLUMN.
func (p *parser) columnChanges() []ast.Action {
	p.rejectSecondAction()
	within := p.holder()
	changes := p.changesTo(p.identifier())
	for i, change := range changes {
		changes[i] = inside(within, change)
	}
	return changes
}

func (p *parser) changesTo(column ast.Identifier) []ast.Action {
	alter := &ast.AlterColumn{Column: column}
	switch {
	case p.accept("type"), p.accept("set", "data", "type"):
		alter.Type = p.typeName()
	case p.is("comment") && p.ahead(1).Kind == lex.String:
		alter.Comment = new(p.textAfter("comment"))
	case p.accept("set", "not", "null"):
		alter.NotNull = new(true)
	case p.accept("drop", "not", "null"):
		alter.NotNull = new(false)
	case p.accept("set", "default"):
		alter.Default = p.source()
	case p.accept("drop", "default"):
		alter.DropDefault = true
	case p.peek().IsAny("first", "after"):
		alter.Placement = p.placement()
	default:
		return p.hiveColumnChange(alter)
	}
	return []ast.Action{alter}
}

// hiveColumnChange reads the new name, type, comment and place of CHANGE COLUMN.
func (p *parser) hiveColumnChange(alter *ast.AlterColumn) []ast.Action {
	name := p.identifier()
	alter.Type = p.typeName()
	if p.accept("comment") {
		alter.Comment = new(p.text())
	}
	alter.Placement = p.placement()
	if name.In(p.dialect) == alter.Column.In(p.dialect) {
		return []ast.Action{alter}
	}
	return []ast.Action{alter, &ast.RenameColumn{Column: alter.Column, To: name}}
}
