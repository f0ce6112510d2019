package integration

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// runBatch executes a statement once for each value, in one round, and returns how many executions succeeded.
func runBatch(t *testing.T, conn *pgconn.PgConn, sql string, count int, value func(i int) string) (succeeded int, err error) {
	t.Helper()
	must(conn.Prepare(t.Context(), "", sql, nil))(t)
	batch := &pgconn.Batch{}
	for i := range count {
		var note []byte
		if i%3 > 0 {
			note = fmt.Append(nil, "a note on row ", i)
		}
		batch.ExecPrepared("", [][]byte{[]byte(value(i)), note}, nil, nil)
	}
	results := conn.ExecBatch(t.Context(), batch)
	for results.NextResult() {
		if tag, err := results.ResultReader().Close(); err == nil && tag.String() == "INSERT 0 1" {
			succeeded++
		}
	}
	return succeeded, results.Close()
}

func TestABatchOfInsertsActsAsItsRowsWouldSingly(t *testing.T) {
	conn := protocolPeer(t)
	query(t, conn, "CREATE TEMP TABLE t (id serial, n int PRIMARY KEY CHECK (n >= 0), note varchar(30), day date)")
	const insert, count = "INSERT INTO t (n, note, day) VALUES ($1::bigint, $2, '2024-01-31')", 3000
	for bad, state := range map[string]string{"x": "22P02", "-1": "23514", "7": "23505", "3000000000": "22003"} {
		succeeded, err := runBatch(t, conn, insert, count, func(i int) string {
			if i == 2500 {
				return bad
			}
			return strconv.Itoa(i)
		})
		if expectState(t, err, state); succeeded != 2500 {
			t.Errorf("%s failed after %d rows", bad, succeeded)
		}
	}
	expect(t, conn, "SELECT count(*) FROM t", "0")

	if succeeded := must(runBatch(t, conn, insert, count, strconv.Itoa))(t); succeeded != count {
		t.Errorf("%d rows succeeded", succeeded)
	}
	expect(t, conn, "SELECT count(*), count(DISTINCT id - n), count(*) FILTER (WHERE note = 'a note on row ' || n), count(note), max(day) FROM t",
		"3000|1|2000|2000|2024-01-31")

	// Rows that see or meet the ones before them.
	must(runBatch(t, conn, "INSERT INTO t (n, note) VALUES ($1 + (SELECT max(n) FROM t), $2)", 50, func(int) string { return "1" }))(t)
	must(runBatch(t, conn, "INSERT INTO t (n, note) VALUES ($1, $2) ON CONFLICT (n) DO UPDATE SET note = excluded.note", 50, func(int) string { return "0" }))(t)
	expect(t, conn, "SELECT max(n), max(note) FILTER (WHERE n = 0) FROM t", "3049|a note on row 49")
}

// Table a takes each batch whole, and table b one statement at a time.
func TestABatchOfChangesActsAsItsRowsWouldSingly(t *testing.T) {
	conn := protocolPeer(t)
	for _, table := range []string{"a", "b"} {
		query(t, conn, "CREATE TEMP TABLE "+table+" (id int PRIMARY KEY, n int CHECK (n < 5000), seat int UNIQUE, kind int);"+
			"INSERT INTO "+table+" SELECT i, 0, i, i / 2 FROM generate_series(0, 2999) AS i")
	}
	keyOrders := []func(i int) int{
		func(i int) int { return i },
		func(i int) int { return i % 30 },
		func(i int) int { return 2980 + i },
		func(i int) int { return -1 - i },
		func(i int) int { return []int{1000 + i, -1 - i}[i%2] },
	}
	for _, text := range []string{
		"UPDATE %s SET n = n + $2 WHERE id = $1",
		"UPDATE %s t SET n = coalesce(n, 0) + 1 WHERE t.id = $1 AND n < $2",
		"UPDATE %s SET n = $2 WHERE kind = $1",
		"UPDATE %s SET seat = $1 + 1 - $1 %% 2 * 2 + $2 * 0 WHERE id = $1",
		"UPDATE %s SET n = $2 * 200 WHERE id = $1",
		"INSERT INTO %s AS t (id, n) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n",
		"DELETE FROM %s WHERE id = $1 AND n >= $2 - 20",
		"INSERT INTO %s (id, n) VALUES ($1, $2) ON CONFLICT DO NOTHING",
		"INSERT INTO %s (id, n) VALUES ($1, 0) ON CONFLICT (id) DO UPDATE SET n = $2",
	} {
		for order, key := range keyOrders {
			var outcomes [2]string
			for side, table := range []string{"a", "b"} {
				batch := &pgconn.Batch{}
				for _, name := range []string{"even", "odd"} {
					must(conn.Prepare(t.Context(), name, fmt.Sprintf(text, table), []uint32{pgtype.Int4OID, pgtype.Int4OID}))(t)
				}
				for i := range 40 { // Two statements that take turns never make a run.
					batch.ExecPrepared([]string{"even", "odd"}[i%2*side], [][]byte{fmt.Append(nil, key(i)), fmt.Append(nil, i)}, nil, nil)
				}
				results, err := conn.ExecBatch(t.Context(), batch).ReadAll()
				for _, result := range results {
					outcomes[side] += result.CommandTag.String() + ", "
				}
				outcomes[side] += fmt.Sprint(err == nil)
				query(t, conn, "DEALLOCATE ALL")
			}
			if outcomes[0] != outcomes[1] {
				t.Errorf("%s, in order %d:\n got %s\nwant %s", text, order, outcomes[0], outcomes[1])
			}
			expect(t, conn, "SELECT count(*) FROM ((TABLE a EXCEPT TABLE b) UNION ALL (TABLE b EXCEPT TABLE a)) AS differing", "0")
		}
	}
}

func TestABatchOfInsertsMakesOneFile(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "spark")
	query(t, conn, "CREATE TABLE t (n int, note string) USING parquet LOCATION '"+server.files+"'")
	must(runBatch(t, conn, "INSERT INTO t VALUES ($1, $2)", 100_000, strconv.Itoa))(t)
	expect(t, conn, "SELECT count(*), sum(n) FROM t", "100000|4999950000")
	if files := must(filepath.Glob(server.files + "/*.parquet"))(t); len(files) != 1 {
		t.Errorf("it made %v", files)
	}
}

// A long VALUES list, and a script's inserts, are converted by columns. Rows that are sent singly are the reference.
func TestManyConstantsAreStoredAsEachWouldBe(t *testing.T) {
	server := startServer(t)
	columns := map[string][]string{
		"smallint":      {"1", "-32768", "2.5", "-2.5", "NULL", "'7'", "1e2", "32768", "'x'"},
		"decimal(9, 2)": {"1.005", "-.5", "7", "1.", "0.000000000000000000001", "'1.115'", "10000000"},
		"numeric":       {"1.50", "123456789012345678", "0.0000000000000001"},
		"float8":        {"0.1", "-0.0", "9007199254740993", "1234567.123456789", "'NaN'"},
		"float4":        {"0.1", "16777217", "3.3333333333"},
		"varchar(3)":    {"'abc'", "'ab   '", "''", "12", "1.5", "'abcd'"},
		"char(3)":       {"'a'", "'abc  '"},
		"date":          {"'2024-02-29'", "date '2024-01-01'", "DEFAULT", "'2023-02-29'"},
		"timestamptz":   {"'2024-02-29 10:00+02'", "'2024-02-29 10:00'", "timestamptz '2024-02-29 10:00+02'", "timestamp '2024-02-29 10:00+02'"},
		"timestamp": {"timestamp '2024-02-29 10:00+02'", "timestamptz '2024-02-29 10:00+02'", "date '2024-02-29 10:00'",
			"'2024-02-29 10:00:00.6'::timestamp", "'2024-02-29 10:00:00.6'::timestamp(0)", "timestamp 'epoch'", "timestamp 'soon'", "'2024-02-29'::nothing"},
		"boolean": {"true", "'no'", "1"},
		"jsonb":   {`'{"b":1,"a":2}'`, "'{'"},
	}
	for _, database := range []string{"postgres", "spark"} {
		conn := server.connect(t, database)
		for columnType, values := range columns {
			query(t, conn, "DROP TABLE IF EXISTS t; CREATE TEMP TABLE t (way int, n int, value "+columnType+")")
			var stored []string
			for _, value := range values {
				singly := conn.Exec(t.Context(), "INSERT INTO t VALUES (0, 0, "+value+")").Close()
				if singly == nil {
					stored = append(stored, value)
				} else if together := conn.Exec(t.Context(), "INSERT INTO t VALUES (0, 0, NULL)"+strings.Repeat(", (0, 0, "+value+")", 99)).Close(); fmt.Sprint(together) != singly.Error() {
					t.Errorf("%s in %s: got %v, want %v", value, columnType, together, singly)
				}
			}
			var rows [3][]string
			for n := 0; n < 70 && stored != nil; n++ {
				for way := range rows {
					rows[way] = append(rows[way], fmt.Sprintf("(%d, %d, %s)", way+1, n, stored[n%len(stored)]))
				}
			}
			if stored == nil {
				continue
			}
			for _, row := range rows[0] {
				query(t, conn, "INSERT INTO t VALUES "+row)
			}
			query(t, conn, "INSERT INTO t VALUES "+strings.Join(rows[1], ", "))
			query(t, conn, "INSERT INTO t VALUES "+strings.Join(rows[2], "; INSERT INTO t VALUES "))
			want := query(t, conn, "SELECT n, value FROM t WHERE way = 1 ORDER BY n")
			expect(t, conn, "SELECT n, value FROM t WHERE way = 2 ORDER BY n", want)
			expect(t, conn, "SELECT n, value FROM t WHERE way = 3 ORDER BY n", want)
		}
	}
}

func TestOneRowIsStoredInTheColumnsThatItNames(t *testing.T) {
	conn := protocolPeer(t)
	query(t, conn, "CREATE TEMP TABLE t (id serial, price numeric(4, 1), note text DEFAULT 'none', day date)")
	query(t, conn, "INSERT INTO t (day, price) VALUES ('2024-02-29', 1.25)")
	check(t, conn.ExecParams(t.Context(), "INSERT INTO t (note, price, day) VALUES (upper($1), $2, NULL)",
		[][]byte{[]byte("longer than a view holds"), []byte("-0.05")}, nil, nil, nil).Read().Err)
	expect(t, conn, "SELECT string_agg(concat_ws(' ', id, price, note, day), ', ' ORDER BY id) FROM t", "1 1.3 none 2024-02-29, 2 -0.1 LONGER THAN A VIEW HOLDS")
}

func TestAScriptOfInsertsFailsAtItsFault(t *testing.T) {
	conn := protocolPeer(t)
	query(t, conn, "CREATE TEMP TABLE t (n int PRIMARY KEY)")
	script := "INSERT INTO t VALUES (1), (2);"
	for n := 3; n < 10; n++ {
		script += fmt.Sprintf("INSERT INTO t VALUES (%d);", n)
	}
	results, err := conn.Exec(t.Context(), script+"INSERT INTO t VALUES (3); INSERT INTO t VALUES (10); SELECT 1").ReadAll()
	if expectState(t, err, "23505"); len(results) != 8 {
		t.Errorf("%d statements succeeded", len(results))
	}
	results = must(conn.Exec(t.Context(), script+"SELECT count(*) FROM t").ReadAll())(t)
	same(t, fmt.Sprint(len(results), results[0].CommandTag, results[7].CommandTag, " ", string(results[8].Rows[0][0])), "9 INSERT 0 2 INSERT 0 1 9")
}
