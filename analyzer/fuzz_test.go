package analyzer

import (
	"context"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/builtin"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var fuzzSeeds = []string{
	"SELECT DISTINCT ON (id) o.*, -amount::numeric(5,1) || 'x', tags[1:2] FROM orders o WHERE status ILIKE 'a%' ESCAPE '!' ORDER BY 1 DESC NULLS LAST LIMIT $1",
	"SELECT status, sum(amount) FILTER (WHERE id > 1), grouping(status) FROM orders GROUP BY ROLLUP (status, placed) HAVING count(*) BETWEEN 1 AND 2",
	"SELECT rank() OVER w, lag(id, 1, 0) OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM orders WINDOW w AS (PARTITION BY status ORDER BY placed)",
	"WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT * FROM r NATURAL FULL JOIN recent, LATERAL unnest(ARRAY[n]) u(x)",
	"SELECT CASE WHEN id IN (SELECT id FROM recent) THEN 1 END, (id, 2) < ALL (SELECT 1, 2), EXISTS (TABLE orders) FROM orders EXCEPT SELECT 1, true, NULL",
	"SELECT extract(year FROM placed), placed + interval '1-2' year to month, trim(both 'x' FROM E'a\\n'), U&'\\0041', $q$b$q$, '{}'::jsonb #> '{a}' FROM orders",
	"SELECT /*+ BROADCAST(o) */ t, transform(tags, (x, i) -> x), named_struct('a', 1).a, 1L <=> 2BD FROM orders o LATERAL VIEW OUTER explode(tags) v AS t CLUSTER BY t",
	"SELECT * FROM (SELECT id, status FROM orders) PIVOT (sum(id) s FOR status IN ('a' x, 'b')) UNPIVOT (v FOR k IN (x, b))",
	"FROM orders TABLESAMPLE (10 PERCENT) |> WHERE id > 1 |> EXTEND id div 2 AS h |> AGGREGATE count(*) GROUP BY h",
	"SELECT * EXCEPT (id), try_cast(`id` AS map<string, array<struct<a: int>>>), INTERVAL 1 DAY 2 HOURS, X'1f' FROM orders LEFT ANTI JOIN recent USING (id) GROUP BY ALL",
	"SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY id), string_agg(DISTINCT status, ',' ORDER BY status) FROM orders, range(3), generate_series(1, 2) WITH ORDINALITY",
	"CREATE EXTERNAL TABLE IF NOT EXISTS t (a int COMMENT 'c') PARTITIONED BY (d date) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS textfile LOCATION '/x'",
	"CREATE TABLE t (a serial PRIMARY KEY, b text DEFAULT 'x' CHECK (b <> '')); ALTER TABLE t ADD c int, ALTER b TYPE int USING 1, OWNER TO r; DROP FUNCTION f(int)",
	"CREATE OR REPLACE FUNCTION f(a int DEFAULT 1) RETURNS TABLE (x int) LANGUAGE sql AS 'SELECT a'; CREATE RECURSIVE VIEW v (a) AS SELECT 1; COMMENT ON COLUMN t.a IS NULL",
	"INSERT INTO t (a) VALUES (1) ON CONFLICT (a) DO UPDATE SET (a, b) = (SELECT 1, 2) RETURNING *; FROM s INSERT OVERWRITE TABLE t PARTITION (d = 1) SELECT a",
	"MERGE INTO t USING s ON true WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT (a) VALUES (1); COPY (SELECT 1) TO STDOUT (FORMAT csv, FORCE_QUOTE *)",
	"SET hivevar:a = 1; SELECT ${a}; EXPLAIN (ANALYZE) EXECUTE p(1); PREPARE p(int) AS SELECT $1; DECLARE c SCROLL CURSOR FOR SELECT 1; SHOW TABLES LIKE 'a*'; DESCRIBE t a",
	"CREATE USER r PASSWORD 'p' IN ROLE g; ALTER ROLE r SET a.b = 1; GRANT SELECT ON ALL TABLES IN SCHEMA s TO PUBLIC; ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO r",
}

func FuzzStatements(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) { // Sessions refuse any other before it is parsed.
			readOrRefuse(t, text)
		}
	})
}

var splices = flag.Int("splices", 2000, "how many statements TestSplicedStatements makes")

// Changing bytes seldom gets past the grammar. Moving runs of whole words between the seeds often does.
func TestSplicedStatements(t *testing.T) {
	words := regexp.MustCompile(`[\w$.]+|'[^']*'|[^\w\s(),]+|\S`)
	var statements [][]string
	for text := range strings.SplitSeq(strings.Join(fuzzSeeds, ";"), ";") {
		statements = append(statements, words.FindAllString(text, -1))
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() (statement []string, from, to int) {
		statement = statements[random.IntN(len(statements))]
		from = random.IntN(len(statement))
		return statement, from, min(from+random.IntN(4), len(statement))
	}
	for range *splices {
		host, cutFrom, cutTo := pick()
		donor, from, to := pick()
		readOrRefuse(t, strings.Join(slices.Concat(host[:cutFrom], donor[from:to], host[cutTo:]), " "))
	}
}

// countdown is a context that is cancelled once it has been asked a number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelEndsAnalysisAtAnyPoint(t *testing.T) {
	lists := []string{"VALUES (1, 'a'), (2.5, NULL), ('3', 'c')", "SELECT coalesce(id, 1.5, '2'), ARRAY[id, 2.5], CASE id WHEN 1 THEN 'a' ELSE status END, id IN (1, '2') FROM orders"}
	for _, text := range append(lists, fuzzSeeds...) {
		for _, dialect := range []types.Dialect{types.Postgres, types.Spark} {
			for looks := 0; analyzeAll(t.Context(), text, dialect) == nil; looks++ {
				ctx := &countdown{t.Context(), looks}
				err := analyzeAll(ctx, text, dialect)
				if ctx.left >= 0 {
					break
				}
				if !sqlerr.Is(err, sqlerr.QueryCanceled) {
					t.Errorf("%s: %q, cancelled at look %d: %v", dialect, text, looks, err)
				}
			}
		}
	}
}

// readOrRefuse checks that in either dialect nothing panics, and no error is an internal one.
func readOrRefuse(t *testing.T, text string) {
	for _, dialect := range []types.Dialect{types.Postgres, types.Spark} {
		if err := analyzeAll(t.Context(), text, dialect); sqlerr.Is(err, sqlerr.InternalError) {
			t.Errorf("%s: %q: %v\n%s", dialect, text, err, sqlerr.From(err).Stack)
		}
	}
}

func analyzeAll(ctx context.Context, text string, dialect types.Dialect) (err error) {
	defer sqlerr.Recover(&err)
	statements, err := parse.Statements(text, parse.Options{Dialect: dialect})
	for i := 0; i < len(statements) && err == nil; i++ {
		if query, ok := statements[i].AST.(*ast.Query); ok {
			env := &function.Env{Dialect: statements[i].Dialect, Zone: time.UTC}
			_, err = New(ctx, Options{Catalog: newCatalog(), Functions: builtin.Registry(), Env: env}).Query(query)
		}
	}
	return err
}
