package integration

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jackc/pgx/v5/pgconn"
)

func copyOut(t *testing.T, conn *pgconn.PgConn, sql string) string {
	t.Helper()
	var data strings.Builder
	must(conn.CopyTo(t.Context(), &data, sql))(t)
	return data.String()
}

func TestCopyWritesWhatItReadsBack(t *testing.T) {
	conn := protocolPeer(t)
	const columns, rows = "(n int, s text, d numeric(4, 1), a int[])", "(SELECT * FROM source ORDER BY n)"
	query(t, conn, "CREATE TEMP TABLE source "+columns+"; CREATE TEMP TABLE target "+columns)
	query(t, conn, `INSERT INTO source VALUES (1, E'a\tb\n\\"c", d', 1.5, '{1,2}'), (2, '', NULL, '{}'), (3, NULL, 0, NULL), (4, '\N', -1, '{NULL}')`)
	for options, want := range map[string]string{
		"(FORMAT text)":        "1\ta\\tb\\n\\\\\"c\", d\t1.5\t{1,2}\n2\t\t\\N\t{}\n3\t\\N\t0.0\t\\N\n4\t\\\\N\t-1.0\t{NULL}\n",
		"(FORMAT csv, HEADER)": "n,s,d,a\n1,\"a\tb\n\\\"\"c\"\", d\",1.5,\"{1,2}\"\n2,\"\",,{}\n3,,0.0,\n4,\\N,-1.0,{NULL}\n",
		`(FORMAT csv, DELIMITER ';', ESCAPE '\', NULL '-')`: "1;\"a\tb\n\\\\\\\"c\\\", d\";1.5;{1,2}\n2;;-;{}\n3;-;0.0;-\n4;\\N;-1.0;{NULL}\n",
		"BINARY": "PGCOPY\n\xff\r\n\x00",
	} {
		data := copyOut(t, conn, "COPY "+rows+" TO STDOUT "+options)
		if data != want && (options != "BINARY" || !strings.HasPrefix(data, want)) {
			t.Errorf("%s: got %q, want %q", options, data, want)
		}
		for _, stream := range []io.Reader{strings.NewReader(data), iotest.OneByteReader(strings.NewReader(data))} {
			query(t, conn, "TRUNCATE target")
			if tag := must(conn.CopyFrom(t.Context(), stream, "COPY target FROM STDIN "+options))(t); tag.String() != "COPY 4" {
				t.Errorf("%s: the tag is %s", options, tag)
			}
			expect(t, conn, "SELECT * FROM target ORDER BY n", query(t, conn, rows))
		}
	}
}

func TestCopyReadsEverySpelling(t *testing.T) {
	conn := protocolPeer(t)
	query(t, conn, "CREATE TEMP TABLE t (n int DEFAULT 7, s text)")
	for _, c := range []struct{ statement, data, want string }{
		{"t FROM STDIN", "1\t\\101\\x42\\q\\\nz\n\\.\n", "1|ABq\nz"},
		{"t FROM STDIN", "1\ta\r\n2\tb", "1|a; 2|b"},
		{"t FROM STDIN", "", ""},
		{"t (s) FROM STDIN", "\n", "7|"},
		{"t FROM STDIN WHERE n > 1", "1\ta\n2\tb\n", "2|b"},
		{"t FROM STDIN WHERE false", "1\ta\n", ""},
		{"t FROM STDIN CSV", "1,a\"b,\"c\r\n2,\"\r\n\"\r\n", "1|ab,c; 2|\r\n"},
		{"t FROM STDIN (FORMAT csv, HEADER match, FORCE_NOT_NULL (s), FORCE_NULL (n))", "n,s\n\"\",\n", "NULL|"},
	} {
		query(t, conn, "TRUNCATE t")
		must(conn.CopyFrom(t.Context(), strings.NewReader(c.data), "COPY "+c.statement))(t)
		expect(t, conn, "SELECT * FROM t ORDER BY n", c.want)
	}
}

func TestAFailedCopyLoadsNothing(t *testing.T) {
	conn := protocolPeer(t)
	query(t, conn, "CREATE TEMP TABLE t (n int NOT NULL, s varchar(2))")
	good := strings.Repeat("1,a\n", 10_000)
	for bad, state := range map[string]string{
		"x,a\n": "22P02", "1\n": "22P04", "1,a,b\n": "22P04", "1,\"a\n": "22P04", "1,abc\n": "22001", ",a\n": "23502", "1,\xff\n": "22021",
	} {
		_, err := conn.CopyFrom(t.Context(), strings.NewReader(good+bad+good), "COPY t FROM STDIN CSV")
		expectState(t, err, state)
	}
	_, err := conn.CopyFrom(t.Context(), io.MultiReader(strings.NewReader(good), iotest.ErrReader(errors.New("no more"))), "COPY t FROM STDIN CSV")
	expectState(t, err, "57014")
	_, err = conn.CopyFrom(t.Context(), strings.NewReader("not binary data at all"), "COPY t FROM STDIN BINARY")
	expectState(t, err, "22P04")
	expect(t, conn, "SELECT count(*) FROM t", "0")
}

func TestARepeatedCopyFollowsItsTableAndPrivileges(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	conn := server.connect(t, "postgres")
	const copyAll = "COPY t TO STDOUT (FORMAT csv, HEADER)"
	for _, step := range [][2]string{
		{"CREATE TABLE t (n int); CREATE ROLE reader; GRANT SELECT ON t TO reader", "n\n"},
		{"INSERT INTO t VALUES (1)", "n\n1\n"},
		{"ALTER TABLE t ADD COLUMN note text", "n,note\n1,\n"},
		{"BEGIN; DELETE FROM t", "n,note\n"},
		{"ROLLBACK", "n,note\n1,\n"},
		{"SET ROLE reader", "n,note\n1,\n"},
	} {
		query(t, conn, step[0])
		same(t, copyOut(t, conn, copyAll), step[1])
	}
	reused := func() string {
		_, rest, _ := strings.Cut(server.visit(t).expect(200, "GET", "/metrics", ""), "_plans_reused_total counter")
		return strings.Fields(rest)[1]
	}
	before := reused()
	if copyOut(t, conn, copyAll); reused() == before {
		t.Error("the plan was not kept")
	}
	query(t, server.connect(t, "postgres"), "REVOKE SELECT ON t FROM reader")
	_, err := conn.CopyTo(t.Context(), io.Discard, copyAll)
	expectState(t, err, "42501")
}
