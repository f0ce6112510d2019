package hiveql

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// typeName reads a type. It takes PostgreSQL's spellings too, lest PRECISION be read as an alias.
func (p *parser) typeName() *ast.TypeName {
	p.descend()
	name := &ast.TypeName{Position: p.here(), Name: p.peek().Value}
	switch {
	case p.peek().Kind != lex.Word, p.is("pg_catalog", "."), p.is("information_schema", "."): // Left to PostgreSQL's grammar.
		p.expected("a type")
	case p.accept("struct", "<>"), p.accept("struct", "<", ">"):
	case p.accept("struct", "<"):
		name.Fields = list(p, p.structField)
		p.expect(">")
	case p.accept("array", "<"):
		name.Fields = []ast.TypeField{{Type: p.typeName()}}
		p.expect(">")
	case p.accept("map", "<"):
		key := p.typeName()
		p.expect(",")
		name.Fields = []ast.TypeField{{Type: key}, {Type: p.typeName()}}
		p.expect(">")
	case p.acceptAny("array", "map", "struct"):
		p.expected("the element types in angle brackets")
	case p.accept("interval"):
		name.From, name.To = p.intervalRange()
	default:
		p.scalarType(name)
	}
	p.depth--
	for p.accept("[", "]") {
		name = &ast.TypeName{Position: name.Position, Name: "array", Fields: []ast.TypeField{{Type: name}}}
	}
	return name
}

func (p *parser) scalarType(name *ast.TypeName) {
	switch {
	case p.accept("double", "precision"):
		name.IsStandard = true
	case p.accept("character", "varying"), p.accept("char", "varying"):
		name.Name = "varchar"
	case p.accept("character"):
		name.Name = "char"
	default:
		p.next++
	}
	if p.is("(") {
		name.Modifiers = enclosedList(p, p.integer)
	} else if name.Name == "char" && p.dialect == types.Postgres {
		name.Modifiers = []int{1}
	}
	switch {
	case name.Name != "timestamp" && name.Name != "time":
	case p.accept("with", "time", "zone"), p.accept("with", "local", "time", "zone"):
		name.Name += "tz"
	case p.accept("without", "time", "zone") && name.Name == "timestamp":
		name.Name, name.IsStandard = "timestamp_ntz", true
	}
	if name.Name == "string" && p.accept("collate") && !p.accept("utf8_binary") {
		p.refuse("a collation other than UTF8_BINARY", "Compare lower(text) where letter case should not matter.")
	}
}

func (p *parser) structField() ast.TypeField {
	field := ast.TypeField{Name: p.identifier()}
	p.accept(":")
	field.Type, field.NotNull = p.typeName(), p.accept("not", "null")
	if p.accept("comment") {
		field.Comment = p.text()
	}
	return field
}

// intervalRange reads "unit [TO unit]", if it is there.
func (p *parser) intervalRange() (from, to types.IntervalUnit) {
	if from = intervalUnit(p.peek()); from == types.NoUnit {
		return from, from
	}
	p.next++
	if !p.accept("to") {
		return from, from
	}
	if to = intervalUnit(p.peek()); to <= from || (from <= types.UnitMonth) != (to <= types.UnitMonth) {
		p.expected("a smaller unit, as in YEAR TO MONTH or DAY TO SECOND,")
	}
	p.next++
	return from, to
}

// intervalUnit returns the unit that a word names, in the singular or the plural.
func intervalUnit(token lex.Token) types.IntervalUnit {
	for i, name := range [...]string{"year", "month", "day", "hour", "minute", "second"} {
		if token.Kind == lex.Word && strings.TrimSuffix(token.Value, "s") == name {
			return types.UnitYear + types.IntervalUnit(i)
		}
	}
	return types.NoUnit
}
