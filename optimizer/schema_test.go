package optimizer_test

import (
	"context"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/optimizer"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/builtin"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A table has statistics and no rows.
type table struct {
	catalog.Table
	rows    float64
	columns []column
}

// A column's values, if they are numbers or dates, run from 1 to distinct.
type column struct {
	name     string
	dataType types.Type
	distinct int
}

var tables = map[string]*table{
	"regions":   {rows: 5, columns: []column{{"r_id", types.Int32, 5}, {"r_name", types.String, 5}}},
	"customers": {rows: 10_000, columns: []column{{"c_id", types.Int32, 10_000}, {"c_region", types.Int32, 5}, {"c_name", types.String, 10_000}}},
	"orders": {rows: 1_000_000, columns: []column{
		{"o_id", types.Int64, 1_000_000}, {"o_customer", types.Int32, 10_000}, {"o_day", types.Date, 20_000}, {"o_total", types.Int32, 1000},
	}},
	"items": {rows: 4_000_000, columns: []column{{"i_order", types.Int64, 1_000_000}, {"i_count", types.Int32, 50}}},
}

func (t *table) Columns() (columns []catalog.Column) {
	for _, c := range t.columns {
		columns = append(columns, catalog.Column{Name: c.name, Type: c.dataType})
	}
	return columns
}

func (t *table) Statistics(_ context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	statistics := catalog.Statistics{Rows: t.rows}
	for _, ordinal := range request.Ordinals {
		c := t.columns[ordinal]
		described := catalog.ColumnStatistics{Distinct: float64(c.distinct)}
		if c.dataType.Layout() == types.LayoutInteger {
			described.Min, described.Max = vector.Of(c.dataType, 1), vector.Of(c.dataType, c.distinct)
		}
		statistics.Columns = append(statistics.Columns, described)
	}
	return statistics, nil
}

type schema struct{ catalog.Catalog }

func (schema) Relation(_ context.Context, name catalog.Name) (*catalog.Relation, error) {
	if t := tables[name[0].Text]; t != nil {
		return &catalog.Relation{Name: name[0].Text, Table: t}, nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedTable, "there is no table %s", name[0].Text)
}

func (schema) CheckScripts() error { return nil }

func (schema) Functions(catalog.Name) []*catalog.Function { return nil }

func newOptions() optimizer.Options {
	return optimizer.Options{Env: &function.Env{Dialect: types.Postgres, Zone: time.UTC}, Functions: builtin.Registry(), Observe: optimizer.Validate}
}

func analyze(t testing.TB, sql string, options optimizer.Options) *plan.Query {
	t.Helper()
	parsed, err := parse.Query(sql, parse.Options{Dialect: types.Postgres})
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	analyzed, err := analyzer.New(t.Context(), analyzer.Options{Catalog: schema{}, Functions: options.Functions, Env: options.Env}).Query(parsed)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return analyzed.Query
}

func optimize(t testing.TB, sql string, options optimizer.Options) *plan.Query {
	t.Helper()
	optimized, err := optimizer.Optimize(t.Context(), analyze(t, sql, options), options)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return optimized
}
