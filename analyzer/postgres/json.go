package postgres

import (
	"cmp"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
)

// jsonSyntax converts the SQL standard's JSON syntax to PostgreSQL's older functions. It gives nil for any other node.
func (c *converter) jsonSyntax(node *pg.Node) *ast.Call {
	switch n := node.GetNode().(type) {
	case *pg.Node_JsonObjectConstructor:
		object := n.JsonObjectConstructor
		c.refuseIf(object.Unique, "JSON_OBJECT WITH UNIQUE")
		call := ast.NewCall(c.seek(object.Location), c.jsonFunction("build_object", object.Output, object.AbsentOnNull))
		call.Label = "json_object"
		for _, member := range object.Exprs {
			call.Arguments = append(call.Arguments, c.jsonMember(member.GetJsonKeyValue())...)
		}
		return call
	case *pg.Node_JsonArrayConstructor:
		array := n.JsonArrayConstructor
		elements := each(array.Exprs, func(element *pg.Node) ast.Expr { return c.jsonValue(element.GetJsonValueExpr()) })
		call := ast.NewCall(c.position(array.Location), c.jsonFunction("build_array", array.Output, array.AbsentOnNull), elements...)
		call.Label = "json_array"
		return call
	case *pg.Node_JsonObjectAgg:
		c.refuseIf(n.JsonObjectAgg.Unique, "JSON_OBJECTAGG WITH UNIQUE")
		return c.jsonAggregate("json_objectagg", "object_agg", c.jsonMember(n.JsonObjectAgg.Arg), n.JsonObjectAgg.AbsentOnNull, n.JsonObjectAgg.Constructor)
	case *pg.Node_JsonArrayAgg:
		return c.jsonAggregate("json_arrayagg", "agg", []ast.Expr{c.jsonValue(n.JsonArrayAgg.Arg)}, n.JsonArrayAgg.AbsentOnNull, n.JsonArrayAgg.Constructor)
	}
	return nil
}

func (c *converter) jsonMember(member *pg.JsonKeyValue) []ast.Expr {
	return []ast.Expr{c.expr(member.Key), c.jsonValue(member.Value)}
}

func (c *converter) jsonValue(value *pg.JsonValueExpr) ast.Expr {
	e := c.expr(value.RawExpr)
	if value.Format.GetFormatType() > pg.JsonFormatType_JS_FORMAT_DEFAULT {
		return castToJSON(e, ast.PlainCast)
	}
	return e
}

func castToJSON(e ast.Expr, style ast.CastStyle) ast.Expr {
	position := ast.Position(e.Pos())
	return &ast.Cast{Position: position, Operand: e, Type: &ast.TypeName{Position: position, Name: "json"}, Style: style}
}

func (c *converter) jsonAggregate(label, job string, arguments []ast.Expr, skipsNulls bool, clauses *pg.JsonAggConstructor) *ast.Call {
	call := ast.NewCall(c.position(clauses.Location), c.jsonFunction(job, clauses.Output, skipsNulls), arguments...)
	call.Label = label
	call.OrderBy, call.Filter, call.Over = c.sortKeys(clauses.AggOrder), c.expr(clauses.AggFilter), c.over(clauses.Over)
	return call
}

// jsonFunction names the function that does a job as RETURNING and ABSENT ON NULL ask.
func (c *converter) jsonFunction(job string, output *pg.JsonOutput, skipsNulls bool) string {
	result := "json"
	if names := output.GetTypeName().GetNames(); len(names) > 0 {
		result = names[len(names)-1].GetString_().GetSval()
	}
	c.refuseIf(result != "json" && result != "jsonb", "RETURNING a type other than json or jsonb")
	if skipsNulls {
		job += "_strict"
	}
	return result + "_" + job
}

func (c *converter) isJSON(test *pg.JsonIsPredicate) ast.Expr {
	position := c.position(test.Location)
	kind := map[pg.JsonValueType]string{
		pg.JsonValueType_JS_TYPE_OBJECT: "object", pg.JsonValueType_JS_TYPE_ARRAY: "array", pg.JsonValueType_JS_TYPE_SCALAR: "scalar",
	}[test.ItemType]
	return ast.NewCall(position, "is_json", c.expr(test.Expr),
		&ast.Literal{Position: position, Kind: ast.StringLiteral, Text: cmp.Or(kind, "value")},
		&ast.Literal{Position: position, Kind: ast.StringLiteral, Text: strconv.FormatBool(test.UniqueKeys)})
}
