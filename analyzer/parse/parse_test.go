package parse

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var (
	postgresql = Options{Dialect: types.Postgres}
	spark      = Options{Dialect: types.Spark}
)

func one(t *testing.T, text string, options Options) Statement {
	t.Helper()
	statements, err := Statements(text, options)
	if err != nil || len(statements) != 1 {
		t.Fatalf("%.200s: %d statements, %v", text, len(statements), err)
	}
	return statements[0]
}

func TestSparkSyntaxInPostgresSession(t *testing.T) {
	for text, want := range map[string]bool{
		`SELECT * FROM a ANTI JOIN b ON x`:                       true,
		`SELECT * FROM a AS anti JOIN b ON x`:                    false,
		`SELECT INTERVAL '2' MONTHS`:                             true,
		`SELECT INTERVAL '2' MONTH`:                              false,
		`SELECT transform(a, x -> x)`:                            true,
		`SELECT concat(a, x -> 'k')`:                             false,
		`SELECT /*+ REPARTITION(2) */ 1`:                         true,
		`SELECT dateadd(day, 1, a)`:                              true,
		`SELECT datediff(day, a)`:                                false,
		"SELECT `a`":                                             true,
		`SHOW TABLES`:                                            true,
		`CREATE TABLE t STORED AS PARQUET AS SELECT 7 / 2`:       false,
		`INSERT OVERWRITE t SELECT a ->> 'k' FROM u`:             false,
		`INSERT OVERWRITE t SELECT a div 2 FROM u`:               true,
		`INSERT INTO t VALUES (0)` + strings.Repeat(",(-1)", 99): false,
	} {
		if got := one(t, text, postgresql).SparkSyntax; got != want {
			t.Errorf("%s: SparkSyntax = %v", text, got)
		}
	}
}

func TestQuotingInSparkSession(t *testing.T) {
	for text, want := range map[string]string{
		`SELECT "a", 'b\n' FROM t`:                "[SelectItem{Expr:'a'}, SelectItem{Expr:'b\n'}]",
		`SELECT "a", 'b\n' FROM "t"`:              `[SelectItem{Expr:"a"}, SelectItem{Expr:'b\n'}]`,
		`SELECT a "b"`:                            `[SelectItem{Expr:a Alias:"b"}]`,
		`SELECT "a" ->> 'b\'' AS UserID`:          `[SelectItem{Expr:('a' ->> 'b'') Alias:UserID}]`,
		`SELECT "a", '\' FROM pg_class`:           `[SelectItem{Expr:"a"}, SelectItem{Expr:'\'}]`,
		`SELECT "a" FROM pg_visits`:               `[SelectItem{Expr:'a'}]`,
		`CREATE VIEW "v" AS SELECT "a", '\' || b`: "Text:\"SELECT `a`, '\\\\\\\\' || b\"",
	} {
		if got := dump(one(t, text, spark).AST); !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
	if got := one(t, `SELECT 7 / 2 FROM information_schema.tables`, spark).Dialect; got != types.Postgres {
		t.Errorf("a catalog query is in the %s dialect", got)
	}
}

func TestScript(t *testing.T) {
	options := spark
	options.Variables = func(name string) (string, bool) { return "${hivevar:n}0", name == "tens" }
	statements, err := Statements(`;SET hivevar:n = 4; SELECT ${tens}, '${n};${none}', $3 -- ;`+"\n"+`; SET dialect = postgres; SELECT '${n}';`, options)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, statement := range statements {
		texts = append(texts, statement.Text)
	}
	want := []string{`SET hivevar:n = 4`, `SELECT 40, '4;${none}', $3`, `SET dialect = postgres`, `SELECT '${n}'`}
	if !slices.Equal(texts, want) || statements[1].Parameters != 3 {
		t.Errorf("got %q with %d parameters", texts, statements[1].Parameters)
	}
}

// In each text, ^ marks where the error must point.
func TestErrors(t *testing.T) {
	for _, c := range []struct {
		options Options
		text    string
		state   sqlerr.State
	}{
		{postgresql, `SELECT 'é'; SELECT 'é' + ^FROM t`, sqlerr.SyntaxError},
		{postgresql, `SELECT 1 FROM t LATERAL VIEW explode(a) e AS x WHERE ^)`, sqlerr.SyntaxError},
		{spark, `SELECT a ->> 'k' FROM t WHERE^`, sqlerr.SyntaxError},
		{spark, `INSERT OVERWRITE t SELECT 1 +^`, sqlerr.SyntaxError},
		{spark, `DELETE FROM t WHERE^`, sqlerr.SyntaxError},
		{spark, `SELECT ^'a\'`, sqlerr.SyntaxError},
		{spark, `SELECT DISTINCT 1 ->> a, a | b ^& c`, sqlerr.FeatureNotSupported},
		{spark, `^ADD JAR x.jar`, sqlerr.FeatureNotSupported},
		{postgresql, `^CREATE SEQUENCE s`, sqlerr.FeatureNotSupported},
		{postgresql, `SELECT sum(a) OVER (ROWS ^UNBOUNDED FOLLOWING)`, sqlerr.WindowingError},
		{spark, `SET hivevar:a = ${a}${a}; SELECT ^${a}`, sqlerr.ProgramLimitExceeded},
		{spark, `SET a = 1 + 2 + 3 + 4; SET b = ; SELECT ${a}, '${a}${b}' FROM t WHERE ^)`, sqlerr.SyntaxError},
		{spark, `SET long_name = 1; SELECT ${long_name} + ^)`, sqlerr.SyntaxError},
		{spark, `SET a = 1 + FROM; SELECT 2, ^${a} t`, sqlerr.SyntaxError},
	} {
		_, err := Statements(strings.Replace(c.text, "^", "", 1), c.options)
		if !sqlerr.Is(err, c.state) || sqlerr.From(err).Position != strings.Index(c.text, "^")+1 {
			t.Errorf("%s: got %#v", c.text, err)
		}
	}
}

// Deep statements overflow pg_query's C stack, which would end the process.
func TestDepth(t *testing.T) {
	for _, shape := range [][3]string{
		{"", "1", "+1"}, {"(", "1", ")"}, {"NOT ", "a", ""}, {"", "1", " UNION SELECT 1"}, {"", "1 FROM t", " JOIN t ON a AND b"},
		{"CASE WHEN a THEN ", "1", " END"}, {"(SELECT ", "1", ")"}, {"", "a", "::int"}, {"", "a", " BETWEEN 1 AND 2 IS NULL"},
		{"f(1, ", "1", ")"}, {"", "a", "+t.or"}, {"", "a", "+t.else"},
	} {
		for _, options := range []Options{postgresql, spark} {
			nest := func(depth int) string {
				return "SELECT " + strings.Repeat(shape[0], depth) + shape[1] + strings.Repeat(shape[2], depth)
			}
			one(t, nest(300), options)
			if _, err := Statements(nest(20_000), options); !sqlerr.Is(err, sqlerr.StatementTooComplex) {
				t.Errorf("%q: got %v", shape, err)
			}
		}
	}
}

func TestLongListsAreNotDeep(t *testing.T) {
	const length = 10_000
	insert := one(t, "INSERT INTO t VALUES (0, 'a')"+strings.Repeat(", (1, 'a')", length), postgresql).AST.(*ast.Insert)
	if rows := len(insert.Query.Body.(*ast.Values).Rows); rows != length+1 {
		t.Errorf("got %d rows", rows)
	}
	query := one(t, "SELECT 1 WHERE a"+strings.Repeat(" OR a BETWEEN 1 AND 2", length), postgresql).AST.(*ast.Query)
	if terms := len(query.Body.(*ast.Select).Where.(*ast.Or).Terms); terms != length+1 {
		t.Errorf("got %d terms", terms)
	}
}

// Whatever is done to a statement, it parses or gets an error that points into it.
func TestMangledStatements(t *testing.T) {
	samples := slices.Clone(common)
	for _, pair := range sparkShorthands {
		samples = append(samples, pair[0])
	}
	for _, c := range trees {
		samples = append(samples, c.text)
	}
	spaced := strings.NewReplacer("(", " ( ", ")", " ) ", ",", " , ")
	vocabulary := strings.Fields(spaced.Replace(strings.Join(samples, " ")))
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		words := strings.Fields(spaced.Replace(samples[random.IntN(len(samples))]))
		from := random.IntN(len(words))
		to := [...]int{from, from + 1, len(words)}[random.IntN(3)]
		insert := vocabulary[random.IntN(len(vocabulary)-2):][:random.IntN(3)]
		text := strings.Join(slices.Replace(words, from, to, insert...), " ")
		if _, err := Statements(text, [...]Options{postgresql, spark}[random.IntN(2)]); err != nil {
			if failure := sqlerr.From(err); failure.State == sqlerr.InternalError || failure.Position < 1 || failure.Position > len(text)+1 {
				t.Fatalf("%s: %#v", text, failure)
			}
		}
	}
}

func BenchmarkStatements(b *testing.B) {
	for name, text := range map[string]string{
		"short":  "SELECT a, sum(b) FROM t WHERE c = $1 GROUP BY a",
		"values": "INSERT INTO t VALUES (0, 'a')" + strings.Repeat(", (12345, 'some text')", 50_000),
	} {
		for _, options := range []Options{postgresql, spark} {
			b.Run(name+"/"+options.Dialect.String(), func(b *testing.B) {
				for b.Loop() {
					if _, err := Statements(text, options); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
