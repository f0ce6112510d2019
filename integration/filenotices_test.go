package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// connectNoting appends the message of each notice to a slice.
func connectNoting(t *testing.T, address string, notices *[]string) *pgconn.PgConn {
	config := must(pgconn.ParseConfig(urlOf(address, "postgres")))(t)
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { *notices = append(*notices, notice.Message) }
	return must(pgconn.ConnectConfig(t.Context(), config))(t)
}

func TestWhatHivesTextLosesGetsANotice(t *testing.T) {
	var notices []string
	server := startServer(t)
	conn := connectNoting(t, server.address, &notices)
	defer conn.Close(t.Context())
	const delimited, openCSV = "DELIMITED FIELDS TERMINATED BY ','", "SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
	for i, c := range []struct{ rowFormat, text, want, notice string }{
		{delimited, "1,,x\n\\N,2024-01-15\n2,2024-01-15,x,extra\n", "3|2|2", ""},
		{delimited, "1,15/01/2024,x\n2,45306,x\n", "2|2|0", `column "day" has values that are not of type`},
		{delimited, "1,2024-01-15,x\n\n", "2|1|1", "some lines do not split"},
		{openCSV, "\"1\",\"\",\"x\"\n", "1|1|0", ""},
		{openCSV, "1.0,2024-01-15,x\n", "1|0|1", `column "n" has values`},
		{openCSV, "1,2024-01-15,\"x\n", "1|1|1", "some lines do not split"},
	} {
		path := filepath.Join(server.files, fmt.Sprint("t", i))
		check(t, os.WriteFile(path, []byte(c.text), 0o600))
		query(t, conn, fmt.Sprintf("CREATE EXTERNAL TABLE t%d (n int, day date, s string) ROW FORMAT %s LOCATION '%s'", i, c.rowFormat, path))
		for range 3 { // The cache comes to have the columns.
			notices = nil
			expect(t, conn, fmt.Sprint("SELECT count(*), count(n), count(day) FROM t", i), c.want)
			if got := strings.Join(notices, "; "); len(notices) != min(len(c.notice), 1) || !strings.HasPrefix(got, c.notice) {
				t.Errorf("%q: the notices are %q", c.text, notices)
			}
		}
	}
}

func TestBadFilesAreSkippedOnlyOnRequest(t *testing.T) {
	var notices []string
	server := startServer(t)
	conn := connectNoting(t, server.address, &notices)
	defer conn.Close(t.Context())
	expectSkipping := func(sql, want, file string) {
		t.Helper()
		notices = nil
		if expect(t, conn, sql, want); len(notices) != 1 || !strings.HasPrefix(notices[0], "skipped") || !strings.Contains(notices[0], file) {
			t.Errorf("%s: the notices are %q", sql, notices)
		}
	}
	cutShort := func(data []byte) []byte { return data[:len(data)-9] }
	for i, c := range []struct {
		format, options string
		damage          func([]byte) []byte
	}{
		{"parquet", "", cutShort}, {"orc", "", cutShort}, {"avro", "", cutShort}, {"json", ", compression 'gzip'", cutShort},
		// This shows only once the rows are read.
		{"avro", "", func(data []byte) []byte { data[len(data)-20]++; return data }},
	} {
		folder := filepath.Join(server.files, fmt.Sprint("case", i))
		check(t, os.Mkdir(folder, 0o700))
		bad := filepath.Join(folder, "a")
		for name, value := range map[string]int{"a": 1, "b": 20, "c": 300} {
			query(t, conn, fmt.Sprintf("COPY (SELECT %d AS n) TO '%s' (FORMAT %s%s)", value, filepath.Join(folder, name), c.format, c.options))
		}
		check(t, os.WriteFile(bad, c.damage(must(os.ReadFile(bad))(t)), 0o600))
		for _, options := range []string{"", ", ignoreMissingFiles => true"} {
			_, err := runSimple(t.Context(), conn, fmt.Sprintf("SELECT sum(n) FROM read_%s('%s'%s)", c.format, folder, options))
			expectState(t, err, "22000")
		}
		query(t, conn, fmt.Sprintf("CREATE TABLE t%d (n int) USING %s OPTIONS (ignoreCorruptFiles true) LOCATION '%s'", i, c.format, folder))
		for range 2 {
			expectSkipping(fmt.Sprintf("SELECT sum(n) FROM read_%s('%s', ignoreCorruptFiles => true)", c.format, folder), "320", bad)
			expectSkipping(fmt.Sprintf("SELECT sum(n) FROM t%d WHERE n > 0", i), "320", bad)
		}
	}

	// A cursor's files are listed when it is declared.
	folder := filepath.Join(server.files, "case0")
	check(t, os.Remove(filepath.Join(folder, "a")))
	query(t, conn, "SET cache = off; BEGIN; DECLARE c CURSOR FOR SELECT n FROM read_parquet('"+folder+"', ignoreMissingFiles => true)")
	check(t, os.Remove(filepath.Join(folder, "c")))
	expectSkipping("FETCH ALL c", "20", filepath.Join(folder, "c"))
}
