package postgres

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/script"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (c *converter) createFunction(s *pg.CreateFunctionStmt) ast.Statement {
	if s.IsProcedure {
		return nil
	}
	c.cursor = c.after(0, "function")
	create := &ast.CreateFunction{Name: c.identifiers(s.Funcname), OrReplace: s.Replace, ReturnsSet: s.ReturnType.GetSetof()}
	c.parameters(create, s.Parameters)
	if len(create.ReturnsColumns) == 0 {
		create.Returns = c.typeName(s.ReturnType)
	}
	for _, node := range s.Options {
		c.functionOption(create, node.GetDefElem())
	}
	switch last := len(c.starts); {
	case s.SqlBody.GetReturnStmt() != nil:
		create.Body = c.source.Text(c.source.Find(0, "return")+1, last)
	case s.SqlBody != nil:
		from := c.source.Find(0, "atomic") + 1
		to := c.source.Find(from, ";")
		c.refuseIf(to != last-2, "a function body of other than one statement")
		if create.BodyIsQuery = !c.source.Has(from, "return"); !create.BodyIsQuery {
			from++
		}
		create.Body = c.source.Text(from, to)
	case create.Body == "":
		c.fail(sqlerr.New(sqlerr.InvalidObjectDefinition, "no function body specified"))
	}
	return create
}

// parameters converts a function's parameters, among which the grammar puts the columns of RETURNS TABLE.
func (c *converter) parameters(create *ast.CreateFunction, nodes []*pg.Node) {
	for _, node := range nodes {
		parameter := node.GetFunctionParameter()
		column := ast.ColumnDefinition{Name: c.identifier(parameter.Name), Type: c.typeName(parameter.ArgType)}
		if parameter.Defexpr != nil {
			from := c.source.Find(c.cursor, "default", "=") + 1
			column.Default = c.sourceBetween(parameter.Defexpr, from, c.source.Find(from, ","))
		}
		switch parameter.Mode {
		case pg.FunctionParameterMode_FUNC_PARAM_IN, pg.FunctionParameterMode_FUNC_PARAM_DEFAULT:
			create.Parameters = append(create.Parameters, column)
		case pg.FunctionParameterMode_FUNC_PARAM_TABLE:
			create.ReturnsColumns = append(create.ReturnsColumns, column)
		default:
			c.refuse("an OUT, INOUT or VARIADIC parameter")
		}
	}
}

func (c *converter) functionOption(create *ast.CreateFunction, option *pg.DefElem) {
	c.seek(option.Location)
	switch option.Defname {
	case "as":
		create.Body, create.BodyIsQuery = strings.TrimRight(word(option.Arg.GetList().Items[0]), "; \t\r\n"), true
	case "language":
		create.Language = strings.ToLower(word(option.Arg))
		c.refuseAndAdviseIf(create.Language != "sql" && create.Language != script.Language, "LANGUAGE "+word(option.Arg), "Write it in LANGUAGE sql, or for loops in LANGUAGE starlark.")
	case "strict":
		create.Strict = option.Arg.GetBoolean().GetBoolval()
	case "security":
		c.refuseAndAdviseIf(option.Arg.GetBoolean().GetBoolval(), "SECURITY DEFINER", "Grant a view, which reads with its owner's rights.")
	case "volatility", "parallel", "cost", "rows", "leakproof": // Promises to a planner; ours reads the body.
	default:
		c.refuse("the function option %s", strings.ToUpper(option.Defname))
	}
}
