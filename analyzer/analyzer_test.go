package analyzer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/builtin"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// What queries answer is tested in package integration. These tests are of what only the API shows.

var orderColumns = []catalog.Column{
	{Name: "id", Type: types.Int64}, {Name: "amount", Type: types.Decimal(10, 2)}, {Name: "status", Type: types.Varchar(8)},
	{Name: "placed", Type: types.Date}, {Name: "tags", Type: types.Array(types.String)},
}

type testCatalog map[string]*catalog.Relation

func (c testCatalog) Relation(_ context.Context, name catalog.Name) (*catalog.Relation, error) {
	if relation := c[name[len(name)-1].Text]; relation != nil {
		return relation, nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedTable, "no such relation")
}

func (testCatalog) Files(context.Context, string, string, map[string]string) (catalog.Table, error) {
	return nil, sqlerr.Unsupported("files")
}

func (testCatalog) CheckScripts() error { return nil }

func (testCatalog) Functions(catalog.Name) []*catalog.Function { return nil }
func (c testCatalog) WithSearchPath([]string) catalog.Catalog  { return c }

func view(id uint32, name, text string) *catalog.Relation {
	source := catalog.Source{Text: text, Dialect: types.Postgres}
	return &catalog.Relation{ID: id, Name: name, View: &catalog.View{Source: source, Columns: orderColumns[:1]}}
}

func newCatalog() testCatalog {
	return testCatalog{
		"orders": {ID: 7, Name: "orders", Table: &catalog.Rows{Schema: orderColumns}},
		"recent": view(8, "recent", "SELECT id FROM orders"),
		"broken": view(9, "broken", "SELECT gone FROM orders"),
		"looped": view(10, "looped", "SELECT id FROM looped"),
	}
}

func start(t testing.TB, names catalog.Catalog, declared ...types.Type) *Analyzer {
	env := &function.Env{Dialect: types.Postgres, Zone: time.UTC}
	return New(t.Context(), Options{Catalog: names, Functions: builtin.Registry(), Env: env, Parameters: declared})
}

func parsed(t testing.TB, text string) *ast.Query {
	query, err := parse.Query(text, parse.Options{Dialect: types.Postgres})
	if err != nil {
		t.Fatal(err)
	}
	return query
}

func typeNames(list []types.Type) string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = t.NameIn(types.Postgres)
	}
	return strings.Join(names, ", ")
}

func TestParametersTakeTheirTypesFromContext(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT $1, $2::int, $3 + 1, upper($4)":                             "text, integer, integer, text",
		"SELECT 1 FROM orders WHERE amount > $1 AND placed = $2":            "numeric, date",
		"SELECT 1 FROM orders WHERE $1 IS NULL OR id = $1":                  "bigint",
		"SELECT coalesce($1, id), $2 IS DISTINCT FROM placed FROM orders":   "bigint, date",
		"SELECT tags[$1] FROM orders WHERE id = ANY ($2) LIMIT $3":          "integer, bigint[], bigint",
		"SELECT 1 FROM orders WHERE id IN ($1, $2) AND $3":                  "bigint, bigint, boolean",
		"SELECT $1 UNION ALL SELECT placed FROM orders":                     "date",
		"SELECT 1 FROM orders WHERE status LIKE $2 AND id BETWEEN $1 AND 9": "bigint, text",
	} {
		a := start(t, newCatalog())
		if _, err := a.Query(parsed(t, text)); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := typeNames(a.Parameters()); got != want {
			t.Errorf("%s: parameters are %s, want %s", text, got, want)
		}
	}
}

func TestDeclaredParametersKeepTheirTypes(t *testing.T) {
	a := start(t, newCatalog(), types.Int16, types.Null)
	if _, err := a.Query(parsed(t, "SELECT 1 FROM orders WHERE id = $1 AND placed = $2")); err != nil {
		t.Fatal(err)
	}
	if got := typeNames(a.Parameters()); got != "smallint, date" {
		t.Errorf("parameters are %s", got)
	}
}

func TestSourceTakesTheTargetsTypes(t *testing.T) {
	for _, text := range []string{"VALUES ($1, $2, 1), ('2', DEFAULT, 'b')", "SELECT $1, $2, NULL FROM orders"} {
		a := start(t, newCatalog())
		query, err := a.Source(parsed(t, text), orderColumns)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		for i, column := range query.Result {
			if !column.Type().Equal(orderColumns[i].Type) {
				t.Errorf("%s: column %d is %s", text, i+1, column.Type())
			}
		}
		if got := typeNames(a.Parameters()); got != "bigint, numeric" {
			t.Errorf("%s: parameters are %s", text, got)
		}
	}
}

func TestOriginsAndRelations(t *testing.T) {
	a := start(t, newCatalog())
	result, err := a.Query(parsed(t, "SELECT s.paid, s.paid + 1, r.id FROM recent r, recent again, (SELECT amount AS paid FROM orders) s"))
	if err != nil {
		t.Fatal(err)
	}
	if want := []Origin{{Relation: 7, Column: 2}, {}, {Relation: 8, Column: 1}}; !slices.Equal(result.Origins, want) {
		t.Errorf("origins are %v, want %v", result.Origins, want)
	}
	if got := a.Relations(); len(got) != 2 || got[0].Name != "recent" || got[1].Name != "orders" {
		t.Errorf("relations are %v", got)
	}
}

// Each text has a caret where the error should point.
func TestErrorsPointAndHint(t *testing.T) {
	for _, c := range []struct {
		text  string
		state sqlerr.State
		hint  string
	}{
		{"SELECT 1 + ^amont FROM orders", sqlerr.UndefinedColumn, `"amount"`},
		{"SELECT ^ordrs.id FROM orders", sqlerr.UndefinedTable, `"orders"`},
		{"SELECT ^uper(status) FROM orders", sqlerr.UndefinedFunction, `"upper"`},
		{"SELECT 1::^intger", sqlerr.UndefinedObject, `"integer"`},
		{"SELECT abs(id + placed ^* 2) FROM orders", sqlerr.UndefinedFunction, "cast"},
		{"SELECT 1 FROM orders WHERE true AND ^id", sqlerr.DatatypeMismatch, ""},
		{"SELECT count(*), ^id FROM orders", sqlerr.GroupingError, ""},
		{"SELECT * FROM orders, ^broken", sqlerr.UndefinedColumn, ""},
		{"SELECT * FROM ^r.csv.gz", sqlerr.UndefinedTable, "read_csv('r.csv.gz')"},
		{`SELECT * FROM ^"it's/R.parquet"`, sqlerr.UndefinedTable, "read_parquet('it''s/R.parquet')"},
		{"SELECT * FROM ^looped", sqlerr.StatementTooComplex, ""},
		{"SELECT month(placed), id ^/ 2 FROM orders", sqlerr.AmbiguousFunction, "SET dialect"},
	} {
		_, err := start(t, newCatalog()).Query(parsed(t, strings.Replace(c.text, "^", "", 1)))
		if !sqlerr.Is(err, c.state) {
			t.Errorf("%s: got %v, want %s", c.text, err, c.state)
		} else if got := sqlerr.From(err); got.Position != strings.Index(c.text, "^")+1 || !strings.Contains(got.Hint, c.hint) {
			t.Errorf("%s: points at %d, with hint %q", c.text, got.Position, got.Hint)
		}
	}
}

// Each step writes the one before it twice, so that without care the work would double fifty times.
func TestRepetitionStaysSmall(t *testing.T) {
	const steps = 50
	nested := "SELECT " + strings.Repeat("nullif(", steps) + "id" + strings.Repeat(", 1)", steps) + " FROM orders"
	if _, err := start(t, newCatalog()).Query(parsed(t, nested)); err != nil {
		t.Error(err)
	}
	names := testCatalog{"v0": view(1, "v0", "SELECT 1")}
	for i := 1; i <= steps; i++ {
		name := fmt.Sprint("v", i)
		names[name] = view(1, name, fmt.Sprintf("SELECT 1 FROM v%d a, v%[1]d b", i-1))
	}
	if _, err := start(t, names).Query(parsed(t, fmt.Sprint("TABLE v", steps))); !sqlerr.Is(err, sqlerr.StatementTooComplex) {
		t.Errorf("a chain of views gave %v", err)
	}
}

func repeated(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return strings.Join(parts, separator)
}

func BenchmarkAnalyze(b *testing.B) {
	names, wide := newCatalog(), &catalog.Rows{}
	for i := range 1000 {
		wide.Schema = append(wide.Schema, catalog.Column{Name: fmt.Sprint("c", i), Type: types.Int32})
	}
	names["wide"] = &catalog.Relation{Name: "wide", Table: wide}
	for _, c := range [][2]string{
		{"report", `SELECT status, sum(amount * (1 - 0.05)), avg(amount), count(*) FROM orders o JOIN recent r ON o.id = r.id
			WHERE placed <= DATE '1998-12-01' - INTERVAL '90' DAY AND status LIKE 'a%' GROUP BY status ORDER BY 2 DESC LIMIT 10`},
		{"wide", "SELECT " + repeated(1000, "c# + 1", ", ") + " FROM wide"},
		{"wide_aggregates", "SELECT " + repeated(1000, "sum(c#)", ", ") + " FROM wide"},
		{"wide_keys", "SELECT * FROM wide GROUP BY " + repeated(1000, "c#", ", ") + " ORDER BY " + repeated(1000, "c#", ", ")},
		{"values", "VALUES " + repeated(100_000, "(#, 'a', #.5)", ", ")},
		{"list", "SELECT 1 FROM orders WHERE id IN (" + repeated(100_000, "#", ", ") + ")"},
		{"unions", repeated(1000, "SELECT #, 'a'", " UNION ALL ")},
	} {
		b.Run(c[0], func(b *testing.B) {
			query := parsed(b, c[1])
			for b.Loop() {
				if _, err := start(b, names).Query(query); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
