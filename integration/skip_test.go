package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestBadFilesAreSkippedOnlyOnRequest(t *testing.T) {
	server := startServer(t)
	config := must(pgconn.ParseConfig(urlOf(server.address, "postgres")))(t)
	var notices []string
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { notices = append(notices, notice.Message) }
	conn := must(pgconn.ConnectConfig(t.Context(), config))(t)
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
