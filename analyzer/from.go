package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// fromList analyzes the relations between commas, which are cross joined.
func (b *binder) fromList(items []ast.Relation) from.Relation {
	if len(items) == 0 {
		return from.OneRow()
	}
	joined := b.from(items[0], b)
	for _, item := range items[1:] {
		joined = b.joinTo(joined, &ast.Join{Position: ast.Position(item.Pos()), Kind: ast.CrossJoin, Right: item}, b)
	}
	return joined
}

// from analyzes one relation. The lateral binder also sees the relations to its left.
func (b *binder) from(item ast.Relation, lateral *binder) from.Relation {
	if b.Failed() || item == nil {
		return from.OneRow()
	}
	defer b.Locate(item.Pos())
	switch item := item.(type) {
	case *ast.Table:
		return b.table(item)
	case *ast.Derived:
		if item.Lateral {
			b = lateral
		}
		return from.Named(b.Builder, rowset.Closed(b.Builder, b.query(item.Query)), "", "", item.Alias)
	case *ast.TableFunction:
		return lateral.within(&scope.Scope{}, nil).in(fromClause).tableFunction(item)
	case *ast.Join:
		return b.joinTo(b.from(item.Left, lateral), item, lateral)
	case *ast.Renamed:
		input := b.from(item.Input, lateral)
		return from.Named(b.Builder, rowset.Rows{Plan: input.Plan, Columns: input.Names.Visible()}, "", "", item.Alias)
	case *ast.LateralView:
		return b.lateralView(b.from(item.Input, lateral), item)
	case *ast.Pivot:
		return b.pivot(b.from(item.Input, lateral), item)
	case *ast.Unpivot:
		input := b.from(item.Input, lateral)
		return from.Unpivot(b.Builder, input, item, b.within(input.Names, nil).in(fromClause).expr)
	case *ast.Provided:
		return from.Named(b.Builder, rowset.Scan(b.Builder, item.Table, item.Name, 0), "", item.Name, ast.Alias{})
	case *ast.Filtered:
		input := b.from(item.Input, lateral)
		return input.Where(b.within(input.Names, nil).in(whereClause).filter(item.Condition)...)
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
	return from.OneRow()
}

func (b *binder) table(table *ast.Table) from.Relation {
	if common := b.findCommonTable(table.Name); common != nil {
		return from.Named(b.Builder, b.scanCommonTable(common), "", common.name, table.Alias)
	}
	if format, ok := fileFormatOf(table.Name); ok {
		b.ambiguity.NoteSparkOnly()
		return from.Named(b.Builder, b.files(format, table.Name[1].Text, optionMap(table.Options)), "", "", table.Alias)
	}
	if len(table.Options) > 0 {
		b.Fail(sqlerr.Unsupported("WITH options on a table"))
	}
	found, err := b.catalog.Relation(b.Context, b.name(table.Name))
	if err != nil {
		b.Fail(withFileHint(err, table.Name))
		return from.OneRow()
	}
	if b.depth == 0 {
		b.noteRelation(found)
	}
	var stored rowset.Rows
	if found.View != nil {
		stored = b.view(found)
	} else {
		stored = rowset.Scan(b.Builder, found.Table, found.Name, found.ID)
	}
	named := from.Named(b.Builder, stored, found.Schema, found.Name, table.Alias)
	visible := named.Names.Tables[0]
	visible.Stored = &scope.List{Columns: stored.Columns}
	for _, position := range found.PrimaryKey {
		visible.PrimaryKey = append(visible.PrimaryKey, stored.Columns[position])
	}
	return named
}

// joinTo analyzes a join whose left side has been analyzed.
func (b *binder) joinTo(left from.Relation, join *ast.Join, lateral *binder) from.Relation {
	left.Names.Used = false
	right := b.from(join.Right, lateral.within(left.Names, nil).in(fromClause))
	return from.Join(b.Builder, join, left, right, func(names *scope.Scope) expr.Expr {
		return b.within(names, nil).in(joinClause).condition("JOIN/ON", join.On)
	})
}

// sample keeps each row with some probability, or else the first rows.
func (b *binder) sample(input from.Relation, sample *ast.Sample) from.Relation {
	if sample.Rows != nil {
		input.Plan = &plan.Limit{Input: input.Plan, Count: b.rowCount(sample.Rows, limitClause)}
		return input
	}
	inner := b.in(fromClause)
	percent := b.Cast(inner.expr(sample.Percent), types.Float64)
	if literal, ok := percent.(*expr.Literal); ok && (literal.IsNull() || !(literal.Value.FloatAt(0) >= 0 && literal.Value.FloatAt(0) <= 100)) {
		b.FailAt(sample.Percent, sqlerr.InvalidParameterValue, "sample percentage must be between 0 and 100")
	}
	return from.Sample(b.Builder, input, percent, inner.exprOr(sample.Seed, nil))
}

// script analyzes TRANSFORM.
func (b *binder) script(item *ast.Script) from.Relation {
	if !b.options.AllowScripts {
		b.Fail(sqlerr.New(sqlerr.InsufficientPrivilege, "this server does not run scripts").WithHint("Start it with --allow-scripts."))
	} else if err := b.catalog.CheckScripts(); err != nil {
		b.Fail(err)
	}
	b.ambiguity.NoteSparkOnly()
	return from.Script(b.Builder, item, rowset.Closed(b.Builder, b.query(item.Input)), b.resolveType)
}
