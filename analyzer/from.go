package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A relation is an analyzed item of FROM.
type relation struct {
	plan  plan.Node
	names *scope.Scope
}

// oneRow is what a SELECT without FROM reads. It also stands in for a relation after a fault.
func oneRow() relation { return relation{plan.OneRow(), &scope.Scope{}} }

// fromList analyzes the relations between commas, which are cross joined.
func (b *binder) fromList(items []ast.Relation) relation {
	if len(items) == 0 {
		return oneRow()
	}
	joined := b.from(items[0], b)
	for _, item := range items[1:] {
		joined = b.joinTo(joined, &ast.Join{Position: ast.Position(item.Pos()), Kind: ast.CrossJoin, Right: item}, b)
	}
	return joined
}

// from analyzes one relation. The lateral binder also sees the relations to its left.
func (b *binder) from(item ast.Relation, lateral *binder) relation {
	if b.Failed() || item == nil {
		return oneRow()
	}
	defer b.Locate(item.Pos())
	switch item := item.(type) {
	case *ast.Table:
		return b.table(item)
	case *ast.Derived:
		if item.Lateral {
			b = lateral
		}
		return b.named(b.closed(b.query(item.Query)), "", "", item.Alias)
	case *ast.TableFunction:
		return lateral.within(&scope.Scope{}, nil).in(fromClause).tableFunction(item)
	case *ast.Join:
		return b.joinTo(b.from(item.Left, lateral), item, lateral)
	case *ast.Renamed:
		input := b.from(item.Input, lateral)
		return b.named(rows{input.plan, input.names.Visible()}, "", "", item.Alias)
	case *ast.LateralView:
		return b.lateralView(b.from(item.Input, lateral), item)
	case *ast.Pivot:
		return b.pivot(b.from(item.Input, lateral), item)
	case *ast.Unpivot:
		return b.unpivot(b.from(item.Input, lateral), item)
	case *ast.Provided:
		return b.named(b.scan(item.Table, item.Name, 0), "", item.Name, ast.Alias{})
	case *ast.Filtered:
		input := b.from(item.Input, lateral)
		return relation{plan.Where(b.within(input.names, nil).in(whereClause).filter(item.Condition), input.plan), input.names}
	case *ast.Script:
		return b.script(item)
	case *ast.Stream:
		return b.stream(item)
	case *ast.Watermark:
		return b.watermark(b.from(item.Input, lateral), item)
	case *ast.Sample:
		return b.sample(b.from(item.Input, lateral), item)
	}
	b.Fail(sqlerr.Unsupported("this kind of relation"))
	return oneRow()
}

// named makes a relation of closed rows, under an alias if there is one and otherwise under their own name.
func (b *binder) named(r rows, schema, name string, alias ast.Alias) relation {
	if !alias.Name.IsZero() {
		schema, name = alias.Schema, alias.Name.In(b.Dialect)
	}
	return relation{r.plan, scope.Of(schema, name, b.renameColumns(r.columns, alias))}
}

// renameColumns applies an alias's list of names. Spark wants a name for every column.
func (b *binder) renameColumns(columns []*scope.Column, alias ast.Alias) []*scope.Column {
	if len(alias.Columns) == 0 {
		return columns
	}
	renamed, names, available := slices.Clone(columns), alias.Columns, 0
	for i, column := range columns {
		if column.Hidden {
			continue
		}
		if available++; len(names) > 0 {
			renamed[i], names = &scope.Column{Name: names[0].In(b.Dialect), Value: column.Value, Origin: column.Origin}, names[1:]
		}
	}
	if len(names) > 0 || b.IsSpark() && available > len(alias.Columns) {
		b.failAt(alias.Name, sqlerr.InvalidColumnReference, "table %q has %d columns available but %d columns specified",
			alias.Name.Text, available, len(alias.Columns))
	}
	return renamed
}

func (b *binder) table(table *ast.Table) relation {
	if common := b.findCommonTable(table.Name); common != nil {
		return b.named(b.scanCommonTable(common), "", common.name, table.Alias)
	}
	if format, ok := fileFormatOf(table.Name); ok {
		b.noteSparkOnly()
		return b.named(b.files(format, table.Name[1].Text, optionMap(table.Options)), "", "", table.Alias)
	}
	if len(table.Options) > 0 {
		b.Fail(sqlerr.Unsupported("WITH options on a table"))
	}
	found, err := b.catalog.Relation(b.Context, b.name(table.Name))
	if err != nil {
		b.Fail(err)
		return oneRow()
	}
	if b.depth == 0 {
		b.noteRelation(found)
	}
	var stored rows
	if found.View != nil {
		stored = b.view(found)
	} else {
		stored = b.scan(found.Table, found.Name, found.ID)
	}
	named := b.named(stored, found.Schema, found.Name, table.Alias)
	visible := named.names.Tables[0]
	visible.Stored = &scope.List{Columns: stored.columns}
	for _, position := range found.PrimaryKey {
		visible.PrimaryKey = append(visible.PrimaryKey, stored.columns[position])
	}
	return named
}

func (b *binder) scan(table catalog.Table, name string, id uint32) rows {
	columns, named := b.newColumns(table.Columns(), id)
	return rows{&plan.Scan{Table: table, Name: name, Columns: columns, Ordinals: ordinals(len(columns))}, named}
}

// sample keeps each row with some probability, or else the first rows.
func (b *binder) sample(input relation, sample *ast.Sample) relation {
	if sample.Rows != nil {
		return relation{&plan.Limit{Input: input.plan, Count: b.rowCount(sample.Rows, limitClause)}, input.names}
	}
	inner := b.in(fromClause)
	percent := b.Cast(inner.expr(sample.Percent), types.Float64)
	if literal, ok := percent.(*expr.Literal); ok && (literal.IsNull() || !(literal.Value.FloatAt(0) >= 0 && literal.Value.FloatAt(0) <= 100)) {
		b.failAt(sample.Percent, sqlerr.InvalidParameterValue, "sample percentage must be between 0 and 100")
	}
	condition := inner.expand("rand() * 100 < $1", percent)
	if sample.Seed != nil {
		// A hash of the row picks the same rows however the scan is shared among workers.
		seeded := append([]expr.Expr{inner.expr(sample.Seed)}, scope.Values(input.names.Visible())...)
		condition = inner.expand("pmod($1, 100000000) < $2 * 1000000", inner.apply("xxhash64", seeded...), percent)
	}
	return relation{plan.Where([]expr.Expr{condition}, input.plan), input.names}
}
