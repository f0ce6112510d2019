package parse

import (
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func hintFor(t *testing.T, text string, options Options) string {
	t.Helper()
	_, err := Statements(text, options)
	if err == nil {
		t.Errorf("%s is accepted in the %s dialect", text, options.Dialect)
		return ""
	}
	return sqlerr.From(err).Hint
}

func TestMistakesGetAdvice(t *testing.T) {
	for text, want := range map[string]string{
		`SELECT * FROM 'r.csv'`: "read_csv",
		`FROM 'r.csv'`:          "read_csv",
		`SELECT * FROM t JOIN 'r.parquet' r USING (a)`:           "read_parquet",
		`SELECT * FROM data/r.csv`:                               "read_csv",
		`SELECT * FROM ./r.csv`:                                  "read_csv",
		`CREATE TABLE t AS SELECT * FROM '/data/r.csv'`:          "read_csv",
		`EXPLAIN SELECT * FROM 'r.csv'`:                          "read_csv",
		`DESCRIBE 'r.csv'`:                                       "DESCRIBE SELECT",
		`DESCRIBE read_csv('r.csv')`:                             "DESCRIBE SELECT",
		`SELECT * EXCLUDE (a) FROM t`:                            "* EXCEPT",
		`SELECT t.* REPLACE (a + 1 AS a) FROM t`:                 "* EXCEPT",
		`SELECT a, b, FROM t`:                                    "comma",
		`CREATE TABLE t (a int, b int,)`:                         "comma",
		`SELECT [1, 2]`:                                          "ARRAY[1, 2]",
		`SELECT {'a': 1}`:                                        "named_struct",
		`SELECT TOP 5 * FROM t`:                                  "LIMIT",
		`CREATE TABLE t (a int) PARTITION BY (a)`:                "PARTITIONED BY",
		`CREATE TABLE t WITH (format = 'orc') AS SELECT 1`:       "USING parquet",
		`SELECT * FROM csv.'r.csv'`:                              "backticks",
		`CREATE TRANSACTIONAL TABLE t (a int)`:                   "Write CREATE TABLE",
		`SELECT * FROM t USING SAMPLE 10`:                        "TABLESAMPLE",
		`SELECT 1 AS a UNION ALL BY NAME SELECT 2 AS a`:          "same order",
		`SELECT * FROM a x ASOF JOIN b ON x.t >= b.t`:            "LATERAL",
		`SELECT * FROM t WHERE a = ?`:                            "$1",
		`SELECT * FROM t WHERE a = :name`:                        "$1",
		`SELECT * FROM t WHERE a = %s`:                           "$1",
		`SELECT * FROM t WHERE a = ${day}`:                       "--hivevar",
		`SELECT * FROM t VERSION AS OF 3`:                        "earlier versions",
		`INSERT OR REPLACE INTO t VALUES (1)`:                    "ON CONFLICT",
		`CREATE TABLE t (id int AUTO_INCREMENT)`:                 "serial",
		`CREATE SEQUENCE s`:                                      "serial",
		`CREATE TYPE size AS ENUM ('S')`:                         "CHECK",
		`CREATE OR REPLACE MACRO f(x) AS x + 1`:                  "CREATE FUNCTION",
		`DO $$BEGIN END$$`:                                       "CREATE FUNCTION",
		`INSTALL httpfs`:                                         "built in",
		`LOAD httpfs`:                                            "built in",
		`ATTACH 'shop.db'`:                                       "USING jdbc",
		`SUMMARIZE t`:                                            "DESCRIBE",
		`ALTER TABLE t CONCATENATE`:                              "OPTIMIZE",
		`OPTIMIZE t ZORDER BY (a)`:                               "ORDER BY",
		`COPY INTO t FROM 'in'`:                                  "COPY name FROM",
		`\dt`:                                                    "psql",
		`.tables`:                                                "SHOW TABLES",
		`!ls`:                                                    "Hive's shell",
		`dfs -ls /`:                                              "Hive's shell",
		`spark.sql('SELECT 1')`:                                  "Only SQL",
		`SELEC 1`:                                                "Did you mean SELECT?",
		`SELECT * FORM t`:                                        "Did you mean FROM?",
		`SELECT a FORM t`:                                        "Did you mean FROM?",
		`SELECT a FROM t WERE a = 1`:                             "Did you mean WHERE?",
		`SELECT a ~ 'x' FROM t QUALIFY f(b) = 1`:                 "~ and QUALIFY",
		`SELECT a ->> 'k' FROM t LATERAL VIEW explode(b) e AS x`: "-> and LATERAL VIEW",
		`CREATE FUNCTION f() RETURNS int LANGUAGE plpgsql AS $$BEGIN END$$`: "LANGUAGE sql",
	} {
		for _, options := range []Options{postgresql, spark} {
			if got := hintFor(t, text, options); !strings.Contains(got, want) {
				t.Errorf("%s, in the %s dialect: got the hint %q, want one with %q", text, options.Dialect, got, want)
			}
		}
	}
}

func TestOtherErrorsGetNoAdvice(t *testing.T) {
	for _, text := range []string{
		`SELECT extract(year FROM '2024-01-01') FROM t WHERE )`,
		`SELECT * FROM orders o x`,
		`SELECT value 5 FROM t`,
		`SELECT * FROM orders 5`,
		`SELECT a FROM t LATERAL VIEW explode(b) e AS x WHERE )`,
	} {
		if got := hintFor(t, text, postgresql); got != "" && !strings.HasPrefix(got, "Expected") {
			t.Errorf("%s: got the hint %q", text, got)
		}
	}
}
