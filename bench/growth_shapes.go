package main

import (
	"fmt"
	"strings"
)

// numbered joins a format's text for each number below n. The format may use that as %[1]d, and twice that as %[2]d.
func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format+"%.0[3]s", i, 2*i, "")
	}
	return strings.Join(parts, separator)
}

// rowsTable has ids from zero. Each ten rows share a key, and name is an id's digits.
func rowsTable(n int) string {
	return fmt.Sprintf("CREATE TABLE t AS SELECT id, id / 10 AS key, CAST(id AS text) AS name FROM generate_series(0, %d) AS g(id)", n-1)
}

// inList looks for the first n even numbers among ten times as many rows.
func inList(name string, size int, operand, item string) shape {
	return shape{name, size, func(n int) (string, string, int) {
		return rowsTable(10 * n), fmt.Sprintf("SELECT count(*) FROM t WHERE %s IN (%s)", operand, numbered(n, item, ", ")), n
	}}
}

var listShapes = []shape{
	inList("in-integers", 10_000, "id", "%[2]d"),
	inList("in-strings", 10_000, "name", "'%[2]d'"),
	inList("in-floats", 10_000, "CAST(id AS float8)", "%[2]d.0"),
	inList("in-rows", 2_000, "(id, name)", "(%[2]d, '%[2]d')"),
	{"in-case", 10_000, func(n int) (string, string, int) {
		return rowsTable(10 * n), "SELECT sum(CASE WHEN id NOT IN (" + numbered(n, "%[2]d", ", ") + ") THEN 1 END) FROM t", 9 * n
	}},
	{"or-equalities", 2_000, func(n int) (string, string, int) {
		return rowsTable(10 * n), "SELECT count(*) FROM t WHERE " + numbered(n, "id = %[2]d", " OR "), n
	}},
}

const wideRows = 2000

// wide runs a query over a table of n columns. Each %s in it is a list with an item for each column.
func wide(name, query, item string) shape {
	return shape{name, 100, func(n int) (string, string, int) {
		setup := fmt.Sprintf("CREATE TABLE t AS SELECT %s FROM generate_series(1, %d) AS g(id)", numbered(n, "id + %[1]d AS c%[1]d", ", "), wideRows)
		return setup, strings.ReplaceAll(query, "%s", numbered(n, item, ", ")), wideRows
	}}
}

var wideShapes = []shape{
	wide("wide-select", "SELECT %s FROM (SELECT * FROM (SELECT * FROM t) a) b ORDER BY c0 DESC LIMIT 1", "c%[1]d - %[1]d"),
	wide("wide-aggregate", "SELECT %s FROM t", "max(c%[1]d) - %[1]d"),
	wide("wide-distinct", "SELECT %s FROM t", "count(DISTINCT c%[1]d)"),
	wide("wide-group", "SELECT count(*) FROM (SELECT %s FROM t GROUP BY %s) g", "c%[1]d"),
	wide("wide-sort", "SELECT * FROM t ORDER BY %s", "c%[1]d DESC"),
	wide("wide-join", "SELECT count(*) FROM t a JOIN t b USING (%s)", "c%[1]d"),
	wide("wide-union", "SELECT count(*) FROM (SELECT %s FROM t UNION SELECT * FROM t) u", "c%[1]d"),
	wide("wide-window", "SELECT %s FROM t LIMIT 1", "max(c%[1]d) OVER () - %[1]d"),
}

// overRows runs a query over a table of n rows. Each %d in it is a tenth of that.
func overRows(name, query string, want func(n int) int) shape {
	return shape{name, 100_000, func(n int) (string, string, int) {
		return rowsTable(n), strings.ReplaceAll(query, "%d", fmt.Sprint(n/10)), want(n)
	}}
}

func aTenth(n int) int    { return n / 10 }
func allButOne(n int) int { return n - 1 }

var correlatedShapes = []shape{
	overRows("correlated-aggregate", "SELECT count(*) FROM t a WHERE id = (SELECT max(id) FROM t b WHERE b.key = a.key)", aTenth),
	overRows("correlated-exists", "SELECT count(*) FROM t a WHERE EXISTS (SELECT FROM t b WHERE b.id > a.id)", allButOne),
	overRows("correlated-not-in", "SELECT count(*) FROM t a WHERE id NOT IN (SELECT id + 1 FROM t b WHERE b.key = a.key)", aTenth),
	overRows("correlated-any", "SELECT count(*) FROM t WHERE id < ANY (SELECT id FROM t)", allButOne),
	overRows("correlated-all", "SELECT count(*) FROM t WHERE NOT id >= ALL (SELECT id FROM t)", allButOne),
	overRows("correlated-limit", "SELECT count(*) FROM t a WHERE id = (SELECT id FROM t b WHERE b.key = a.key ORDER BY name LIMIT 1)", aTenth),
	overRows("correlated-band", "SELECT count(*) FROM t a WHERE 2 = (SELECT count(*) FROM t b WHERE b.id BETWEEN a.id AND a.id + 1)", allButOne),
	overRows("correlated-running", "SELECT count(*) FROM t a WHERE id > 0 AND id = (SELECT count(*) FROM t b WHERE b.id < a.id)", allButOne),
	overRows("correlated-previous", "SELECT count(*) FROM t a WHERE id - 1 = (SELECT id FROM t b WHERE b.id < a.id ORDER BY id DESC LIMIT 1)", allButOne),
	overRows("correlated-either", "SELECT count(*) FROM t a WHERE 2 = (SELECT count(*) FROM t b WHERE b.name = a.name OR b.id = a.id + 1)", allButOne),
	overRows("correlated-nested", `SELECT count(*) FROM t a WHERE NOT EXISTS (
		SELECT FROM t b WHERE b.key = a.key AND b.id IN (SELECT c.id FROM t c WHERE c.id = a.id + 1))`, aTenth),
}

// sliding counts the rows whose frame, a tenth of the table, is full and gives a value.
func sliding(name, call, unit, value string) shape {
	return slidingOver(name, call, unit+" %d PRECEDING", value)
}

func slidingOver(name, call, frame, value string) shape {
	query := "SELECT count(*) FROM (SELECT id, key, " + call + " OVER (ORDER BY id " + frame + ") AS got FROM t) w WHERE id >= %d AND got = " + value
	return overRows(name, query, func(n int) int { return n - n/10 })
}

var frameShapes = []shape{
	sliding("sliding-sum", "sum(id)", "ROWS", "(id - %d / 2) * CAST(%d + 1 AS bigint)"),
	sliding("sliding-min", "min(id)", "RANGE", "id - %d"),
	sliding("sliding-text", "min(lpad(name, 9, '0'))", "GROUPS", "lpad(CAST(id - %d AS text), 9, '0')"),
	sliding("sliding-median", "median(id)", "ROWS", "id - %d / 2"),
	sliding("sliding-count-distinct", "count(DISTINCT key)", "ROWS", "%d / 10 + 1"),
	sliding("sliding-avg-distinct", "avg(DISTINCT key)", "ROWS", "key - %d / 20"),
	slidingOver("sliding-mode-exclude", "mode(key)", "ROWS %d PRECEDING EXCLUDE CURRENT ROW", "(id - %d + 9) / 10"),
	slidingOver("sliding-distinct-exclude", "count(DISTINCT key)", "ROWS %d PRECEDING EXCLUDE CURRENT ROW", "%d / 10 + sign(id - key * 10)"),
	sliding("sliding-top", "approx_top_k(key, 1)", "ROWS", "ARRAY[named_struct('item', (id - %d + 9) / 10, 'count', 10::bigint)]"),
}
