package analyzer

import (
	"regexp"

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

// script analyzes TRANSFORM. The plan's node deals only in lines, which expressions put together and take apart.
func (b *binder) script(item *ast.Script) relation {
	if !b.options.AllowScripts {
		b.Fail(sqlerr.New(sqlerr.InsufficientPrivilege, "this server does not run scripts").WithHint("Start it with --allow-scripts."))
	} else if err := b.catalog.CheckScripts(); err != nil {
		b.Fail(err)
	}
	b.noteSparkOnly()
	input := b.closed(b.query(item.Input))
	node := &plan.Script{
		Input: input.plan, Command: item.Command, Column: b.Columns.New("line", types.String),
		Line: b.joinLine(scope.Values(input.columns), b.lineFormat(item.InputFormat)),
	}
	columns := b.splitLine(node.Column, item.Columns, b.lineFormat(item.OutputFormat))
	if b.Failed() {
		return oneRow()
	}
	return b.named(b.showing(rows{node, columns}, scope.Values(columns)), "", "", ast.Alias{})
}

func (b *binder) lineFormat(format *ast.RowFormat) lineFormat {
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

func (b *binder) joinLine(values []expr.Expr, format lineFormat) expr.Expr {
	spark, parts := b.In(types.Spark), []expr.Expr{typing.Text(format.delimiter)}
	for _, value := range values {
		switch t := value.Type(); {
		case t.IsNested():
			value = b.expand("to_json($1)", value)
		case t.Kind == types.KindBinary && format.isDefault:
			value = b.expand(`replace(base64($1), '\r\n')`, value)
		}
		parts = append(parts, spark.Coalesce(spark.Cast(value, types.String), typing.Text(format.null)))
	}
	return b.apply("concat_ws", parts...)
}

// splitLine gives NULL for a field that is missing, or is not of its column's type.
func (b *binder) splitLine(line expr.Expr, declared []ast.ColumnDefinition, format lineFormat) []*scope.Column {
	if declared == nil {
		declared = []ast.ColumnDefinition{{Name: ast.Identifier{Text: "key"}}, {Name: ast.Identifier{Text: "value"}}}
	}
	most := -1
	if format.isDefault {
		most = len(declared)
	}
	fields := b.expand("split($1, $2, $3)", line, typing.Text(regexp.QuoteMeta(format.delimiter)), typing.Integer(most))
	columns := make([]*scope.Column, len(declared))
	for i, column := range declared {
		value := b.expand("nullif(get($1, $2), $3)", fields, typing.Integer(i), typing.Text(format.null))
		if column.Type != nil {
			value = b.readField(value, b.resolveType(column.Type), format)
		}
		columns[i] = &scope.Column{Name: column.Name.In(b.Dialect), Value: value}
	}
	return columns
}

func (b *binder) readField(text expr.Expr, t types.Type, format lineFormat) expr.Expr {
	switch {
	case t.IsNested():
		return b.Cast(b.expand("from_json($1, $2)", text, typing.Text(t.NameIn(types.Spark))), t)
	case t.Kind == types.KindBinary && format.isDefault:
		return b.expand("try_to_binary($1, 'base64')", text)
	}
	return b.In(types.Spark).TryCast(text, t)
}
