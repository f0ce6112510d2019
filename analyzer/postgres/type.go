package postgres

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (c *converter) typeName(t *pg.TypeName) *ast.TypeName {
	if t == nil {
		return nil
	}
	c.refuseIf(t.PctType, "%TYPE")
	name := &ast.TypeName{Position: c.position(t.Location), Name: c.typeSpelling(t)}
	name.IsStandard = (name.Name == "double" || name.Name == "timestamp_ntz") && name.Name != lastWord(t.Names)
	for _, modifier := range t.Typmods {
		number := modifier.GetAConst().GetIval()
		if number == nil {
			c.fail(sqlerr.New(sqlerr.SyntaxError, "type modifiers must be integers").At(name.Pos()))
		}
		name.Modifiers = append(name.Modifiers, int(number.GetIval()))
	}
	if name.Name == "interval" && len(name.Modifiers) > 0 {
		name.From, name.To = intervalUnits(name.Modifiers[0])
		name.Modifiers = append([]int(nil), name.Modifiers[1:]...)
	}
	for range t.ArrayBounds {
		name = &ast.TypeName{Position: name.Position, Name: "array", Fields: []ast.TypeField{{Type: name}}}
	}
	return name
}

func (c *converter) typeNames(nodes []*pg.Node) []*ast.TypeName {
	return each(nodes, func(node *pg.Node) *ast.TypeName { return c.typeName(node.GetTypeName()) })
}

// typeSpelling undoes the grammar's choice of type for a keyword: what FLOAT means depends on the dialect.
func (c *converter) typeSpelling(t *pg.TypeName) string {
	name, index := lastWord(t.Names), c.index(t.Location)
	if t.Location < 0 {
		return name
	}
	c.cursor = index + 1
	qualified := c.source.Has(index+1, ".")
	switch schema := word(t.Names[0]); {
	case qualified && !isCatalog(schema):
		return schema + "." + name
	case qualified && name == "timestamp":
		return "timestamp_ntz"
	case name == "char":
		return `"char"`
	case qualified, len(t.Names) == 1:
		return name
	}
	switch keyword := c.source.At(index).Value; {
	case name == "bpchar":
		return "char"
	case name == "timestamp" && (c.source.Has(index+1, "without") || c.source.Has(index+1, "(") && c.source.Has(index+4, "without")):
		return "timestamp_ntz"
	case keyword == "float" && c.source.Has(index+1, "("), name == "varchar", name == "varbit", name == "timestamptz", name == "timetz":
		return name
	default:
		return keyword
	}
}

// intervalUnits reads PostgreSQL's mask of interval fields.
func intervalUnits(mask int) (from, to types.IntervalUnit) {
	const everyField = 0x7FFF
	if mask == everyField {
		return types.NoUnit, types.NoUnit
	}
	bits := [...]int{types.UnitYear: 2, types.UnitMonth: 1, types.UnitDay: 3, types.UnitHour: 10, types.UnitMinute: 11, types.UnitSecond: 12}
	for unit := types.UnitYear; unit <= types.UnitSecond; unit++ {
		if mask&(1<<bits[unit]) == 0 {
			continue
		}
		if from == types.NoUnit {
			from = unit
		}
		to = unit
	}
	return from, to
}
