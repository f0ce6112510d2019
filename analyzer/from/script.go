package from

import (
	"regexp"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A lineFormat is how a row is spelled as a line of a script's input or output.
type lineFormat struct {
	delimiter, null string
	// isDefault says that no ROW FORMAT was given. Bytes are then in Base64, and the last column takes the rest of a line.
	isDefault bool
}

// Script pipes closed rows through the command of TRANSFORM. The plan's node deals only in lines, which
// expressions put together and take apart.
func Script(b *typing.Builder, item *ast.Script, input rowset.Rows, resolve func(*ast.TypeName) types.Type) Relation {
	node := &plan.Script{
		Input: input.Plan, Command: item.Command, Column: b.Columns.New("line", types.String),
		Line: joinLine(b, scope.Values(input.Columns), lineFormatOf(b, item.InputFormat)),
	}
	columns := splitLine(b, node.Column, item.Columns, lineFormatOf(b, item.OutputFormat), resolve)
	if b.Failed() {
		return OneRow()
	}
	return Nameless(rowset.Showing(b, rowset.Rows{Plan: node, Columns: columns}, scope.Values(columns)))
}

func lineFormatOf(b *typing.Builder, format *ast.RowFormat) lineFormat {
	delimiter, null := "\x01", `\N`
	if format == nil {
		return lineFormat{"\t", null, true}
	}
	for _, property := range format.Properties {
		switch {
		case property.Key == "field.delim" && property.Value != "":
			delimiter = property.Value
		case property.Key == "serialization.null.format":
			null = property.Value
		case property.Key != "line.delim" || property.Value != "\n":
			b.Fail(sqlerr.Unsupported("this clause of ROW FORMAT in TRANSFORM").
				WithHint("It takes FIELDS TERMINATED BY and NULL DEFINED AS. Nested values are JSON.").At(property.Pos()))
		}
	}
	return lineFormat{delimiter, null, false}
}

func joinLine(b *typing.Builder, values []expr.Expr, format lineFormat) expr.Expr {
	spark, parts := b.In(types.Spark), []expr.Expr{typing.Text(format.delimiter)}
	for _, value := range values {
		switch t := value.Type(); {
		case t.IsNested():
			value = b.Expand("to_json($1)", value)
		case t.Kind == types.KindBinary && format.isDefault:
			value = b.Expand(`replace(base64($1), '\r\n')`, value)
		}
		parts = append(parts, spark.Coalesce(spark.Cast(value, types.String), typing.Text(format.null)))
	}
	return b.Apply("concat_ws", parts...)
}

// splitLine gives NULL for a field that is missing, or is not of its column's type.
func splitLine(b *typing.Builder, line expr.Expr, declared []ast.ColumnDefinition, format lineFormat, resolve func(*ast.TypeName) types.Type) []*scope.Column {
	if declared == nil {
		declared = []ast.ColumnDefinition{{Name: ast.Identifier{Text: "key"}}, {Name: ast.Identifier{Text: "value"}}}
	}
	most := -1
	if format.isDefault {
		most = len(declared)
	}
	fields := b.Expand("split($1, $2, $3)", line, typing.Text(regexp.QuoteMeta(format.delimiter)), typing.Integer(most))
	columns := make([]*scope.Column, len(declared))
	for i, column := range declared {
		value := b.Expand("nullif(get($1, $2), $3)", fields, typing.Integer(i), typing.Text(format.null))
		if column.Type != nil {
			value = readField(b, value, resolve(column.Type), format)
		}
		columns[i] = &scope.Column{Name: column.Name.In(b.Dialect), Value: value}
	}
	return columns
}

func readField(b *typing.Builder, text expr.Expr, t types.Type, format lineFormat) expr.Expr {
	switch {
	case t.IsNested():
		return b.Cast(b.Expand("from_json($1, $2)", text, typing.Text(t.NameIn(types.Spark))), t)
	case t.Kind == types.KindBinary && format.isDefault:
		return b.Expand("try_to_binary($1, 'base64')", text)
	}
	return b.In(types.Spark).TryCast(text, t)
}
