package analyzer

import (
	"context"

	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// stream analyzes a source. Outside a streaming table, as when a program asks for a frame's columns, it is read whole.
func (b *binder) stream(item *ast.Stream) from.Relation {
	inner, input, reading := *b, item.Input, catalog.Reading{AsStream: true}
	isSource := false
	switch source := input.(type) {
	case *ast.Table:
		if _, isPath := fileFormatOf(source.Name); !isPath {
			input, reading.Options = &ast.Table{Position: source.Position, Name: source.Name}, optionMap(source.Options)
		}
		isSource = b.findCommonTable(source.Name) == nil
	case *ast.TableFunction:
		_, isSource = readerFormatOf(source.Calls[0].Name)
	}
	if !isSource {
		b.Fail(sqlerr.Unsupported("STREAM before anything but a table, a path or a topic").WithHint("Write STREAM where the rows are first read."))
	}
	if b.options.Incremental {
		inner.catalog = streamCatalog{b.catalog, reading}
	}
	return inner.from(input, &inner)
}

// streamCatalog asks for what it finds as a stream.
type streamCatalog struct {
	catalog.Catalog
	reading catalog.Reading
}

func (c streamCatalog) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	return c.Catalog.Relation(c.reading.In(ctx), name)
}

func (c streamCatalog) Files(ctx context.Context, format, path string, options map[string]string) (catalog.Table, error) {
	c.reading.Columns = catalog.ReadingOf(ctx).Columns
	return c.Catalog.Files(c.reading.In(ctx), format, path, options)
}

func (b *binder) watermark(input from.Relation, item *ast.Watermark) from.Relation {
	time := b.within(input.Names, nil).in(whereClause).expr(item.Time.Expr)
	if kind := time.Type().Kind; kind != types.KindTimestamp && kind != types.KindTimestampTZ && !b.Failed() {
		b.Fail(sqlerr.New(sqlerr.DatatypeMismatch, "a watermark needs a timestamp, not %s", time.Type().NameIn(b.Dialect)).
			WithHint("Convert it: WATERMARK CAST(... AS timestamp) AS event_time DELAY OF ...").At(item.Time.Expr.Pos()))
	}
	if name := item.Time.Alias.In(b.Dialect); name != "" {
		column := b.Columns.New(name, time.Type())
		added := scope.Of("", "", scope.Naming([]*expr.Column{column}))
		input, time = input.Beside(rowset.Extend(input.Plan, plan.Item{Column: column, Value: time}), added), column
	}
	if b.options.Incremental {
		input.Plan = &plan.Watermark{Input: input.Plan, Time: time, Delay: item.Delay}
	}
	return input
}
