package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// sampleConstants has, for each column of table sample, values that lie on and between its own.
var sampleConstants = map[string][]string{
	"small":   {"0", "-32768", "100000", "6.5"},
	"big":     {"9223372036854775807", "9007199254740993", "-9223372036854775808", "9007199254740992::float8"},
	"price":   {"10.5", "0.02", "499999999999999999999999999999999999.99"},
	"loose":   {"10.5", "0.125"},
	"ratio":   {"0.1::float8", "'-0'::float8", "'NaN'::float8", "'5e-324'::float8"},
	"single":  {"0.25", "16777217", "'Infinity'::real"},
	"word":    {"'a'", "''", "'é'", "'😀'", `E'it''s \\ "x"; --'`},
	"note":    {"'a'", "'a '", "'é'", "'😀'"},
	"code":    {"'a'", "'a '", "'ss'"},
	"mood":    {"'ok'", "'happy'"},
	"flag":    {"true"},
	"day":     {"DATE '2024-02-29'", "DATE '0001-01-01'", "DATE '10000-01-01'", "TIMESTAMP '2024-02-29 00:00:01'"},
	"at":      {"TIMESTAMP '2024-02-29 12:00:00'", "TIMESTAMPTZ '2024-02-29 17:00:00+00'"},
	"instant": {"TIMESTAMPTZ '2024-02-29 12:00:00+00'", "'2024-11-03 01:30:00'", "TIMESTAMPTZ '1900-01-01'"},
	"data":    {`'\x00'::bytea`, "'a'::bytea"},
}

// sampleQueries are of a table named $t.
func sampleQueries() (queries []string) {
	for column, constants := range sampleConstants {
		// One query makes each test of one constant, in scans of its own.
		for _, constant := range constants {
			var counts []string
			for _, test := range []string{"$c = $v", "$c <> $v", "$c < $v", "$v <= $c", "$c IS DISTINCT FROM $v", "NOT $c IN ($v, $v, NULL)", "$c IN ($v, $v) OR id = 1"} {
				counts = append(counts, "(SELECT string_agg(id::text, ',' ORDER BY id) FROM $t WHERE "+strings.NewReplacer("$c", column, "$v", constant).Replace(test)+")")
			}
			queries = append(queries, "SELECT "+strings.Join(counts, ", "))
		}
		for _, text := range []string{
			"SELECT $c, count(*) FROM $t GROUP BY $c ORDER BY $c", "SELECT count($c), count(DISTINCT $c), count(*) FILTER (WHERE $c IS NULL) FROM $t",
			"SELECT id FROM $t ORDER BY $c DESC, id LIMIT 6", "SELECT id FROM $t ORDER BY $c, id LIMIT 6 OFFSET 2",
			"SELECT a.id, b.id FROM $t AS a JOIN sample AS b ON a.$c = b.$c WHERE b.id IN (3, 5, 6) ORDER BY 1, 2",
		} {
			queries = append(queries, strings.ReplaceAll(text, "$c", column))
		}
	}
	return append(queries,
		"SELECT min(word), max(word), min(code), max(mood), min(day), max(at), max(instant), min(big), max(price), max(loose) FROM $t",
		"SELECT min(note), max(note), min(ratio), max(single) FROM $t",
		"SELECT sum(small), sum(big), sum(price), sum(loose), avg(small), avg(big), avg(loose) FROM $t",
		"SELECT flag, avg(small), count(*) FROM $t GROUP BY flag HAVING sum(small) > 0 ORDER BY 1",
		"SELECT count(*), sum(big), max(word), avg(small) FROM $t WHERE id < 0",
		"SELECT sum(CASE WHEN word = 'a' THEN small END), max(coalesce(word, note)), sum(NULL::int) FROM $t",
		"SELECT id FROM $t WHERE word = note OR word > code ORDER BY 1",
		"SELECT id FROM $t WHERE word LIKE 'a%' OR note LIKE '_' AND flag ORDER BY 1",
		`SELECT id FROM $t WHERE word LIKE 'e' OR code LIKE '\%' OR note LIKE 'a' OR word ILIKE 'b' ORDER BY 1`,
		"SELECT flag FROM $t GROUP BY flag HAVING max(word) LIKE '_' ORDER BY 1 LIMIT 5",
		"SELECT coalesce(max(word), 'é'), CASE WHEN flag THEN min(day) ELSE DATE '2000-01-01' END FROM $t GROUP BY flag ORDER BY 1, 2 LIMIT 5",
		"SELECT CASE WHEN flag THEN word ELSE 'A ' END, coalesce(big, price), count(*) FROM $t GROUP BY 1, 2 ORDER BY 1, 2",
		"SELECT coalesce(flag, false), CASE WHEN small > 0 THEN at END, coalesce(instant, '2000-01-01'), 'x', NULL::int FROM $t GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3",
		"SELECT sum(DISTINCT big), sum(DISTINCT loose), count(DISTINCT coalesce(word, 'a')), min(CASE WHEN flag THEN 0.5 ELSE big END) FROM $t",
		"SELECT id FROM $t ORDER BY word = 'a', coalesce(data, 'a'), id LIMIT 8",
		"SELECT count(*) FROM (SELECT word FROM (SELECT * FROM $t ORDER BY id LIMIT 7 OFFSET 1) AS few WHERE word <> 'a' GROUP BY word) AS words",
		"SELECT id FROM $t WHERE small <> 0 AND 14 / small = 2 ORDER BY 1",
		"SELECT id FROM $t WHERE big > (SELECT max(small) FROM $t) ORDER BY 1",
		"SELECT id FROM $t ORDER BY word NULLS FIRST, id DESC OFFSET 8",
		"SELECT count(*) FROM (SELECT 1 FROM $t LIMIT 3) AS few",
		"SELECT id, (SELECT word FROM $t WHERE id > s.id ORDER BY id LIMIT 1) FROM sample AS s ORDER BY 1")
}

// testPushdown compares with pushdown off, and with a table of ours that has the same columns and rows.
func (r remoteDatabase) testPushdown(t *testing.T) {
	on, off := r.server.connect(t, "postgres"), r.server.connect(t, "postgres")
	query(t, on, "SET TimeZone = 'America/New_York'")
	query(t, off, "SET TimeZone = 'America/New_York'; SET remote_pushdown = off; CREATE TABLE copied AS SELECT * FROM far.sample")
	from := func(table, text string) string { return strings.ReplaceAll(text, "$t", table) }
	for i, text := range sampleQueries() {
		want := query(t, off, from("copied", text))
		expect(t, on, from("far.sample", text), want)
		if !strings.HasPrefix(text, "SELECT (") || i%8 == 0 { // Without pushdown every filter is ours, and each scan logs in.
			expect(t, off, from("far.sample", text), want)
		}
	}
	spark := r.server.connect(t, "spark")
	expectRefused(t, spark, "22003", "SELECT sum(big) FROM far.sample WHERE big > 0")
	expect(t, spark, `SELECT count(*) FROM far.sample WHERE word < 'a\0'`, "4")
	query(t, spark, "SET spark.sql.ansi.enabled = false")
	expect(t, spark, "SELECT sum(big) FROM far.sample WHERE id IN (3, 4)", "-2")

	for _, word := range []string{"a", "A"} {
		result := on.ExecParams(t.Context(), "SELECT min(word) FROM far.sample WHERE word = $1 LIMIT $2", [][]byte{[]byte(word), []byte("1")}, nil, nil, nil).Read()
		if got := fmt.Sprint(formatRows(result.Rows), result.Err); got != "["+word+"] <nil>" {
			t.Errorf("with the parameter %s: got %s", word, got)
		}
	}
}

// remoteLine returns what EXPLAIN says is sent.
func remoteLine(t *testing.T, conn *pgconn.PgConn, text string) string {
	t.Helper()
	_, sent, _ := strings.Cut(query(t, conn, "EXPLAIN "+text), "Remote ")
	sent, _, _ = strings.Cut(sent, "; ")
	return sent
}

func (r remoteDatabase) testWhatIsPushed(t *testing.T) {
	conn := r.server.connect(t, "postgres")
	for _, c := range []struct {
		query, sent string
		want        bool
	}{
		{"SELECT id FROM far.sample", "word", false},
		{"SELECT id FROM far.sample WHERE word = 'a' AND small + 1 > 0", "'a'", true},
		{"SELECT id FROM far.sample WHERE word = 'a' AND small + 1 > 0", "+", false},
		{"SELECT id FROM far.sample LIMIT 3", "LIMIT 3", true},
		{"SELECT id FROM far.sample WHERE small + 1 > 0 LIMIT 3", "LIMIT", false},
		{"SELECT id FROM far.sample ORDER BY word LIMIT 3", "ORDER BY", true},
		{"SELECT id FROM far.sample ORDER BY note LIMIT 3", "ORDER BY", r.kind != "mysql"},
		{"SELECT word, count(*), max(big) FROM far.sample GROUP BY word", "GROUP BY", true},
		{"SELECT avg(big) FROM far.sample", "sum(", r.kind != "sqlite"},
		{"SELECT sum(ratio) FROM far.sample", "sum(", false},
		{"SELECT id FROM far.sample WHERE day < current_date", "WHERE", r.kind != "sqlite"},
	} {
		if sent := remoteLine(t, conn, c.query); sent == "" || strings.Contains(sent, c.sent) != c.want {
			t.Errorf("%s: sends %s", c.query, sent)
		}
	}
	query(t, conn, "CREATE TEMP VIEW unpushed "+r.using(", dbtable 'sample', pushDownPredicate false, pushDownLimit false"))
	if sent := remoteLine(t, conn, "SELECT id FROM unpushed WHERE id = 1 LIMIT 1"); strings.Contains(sent, "WHERE") || strings.Contains(sent, "LIMIT") {
		t.Errorf("against its options, the table sends %s", sent)
	}
	query(t, conn, "SET remote_pushdown = off")
	if sent := remoteLine(t, conn, "SELECT id FROM far.sample WHERE id = 1"); sent != "" {
		t.Errorf("with pushdown off, the table sends %s", sent)
	}
}
