package integration

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/storage"
)

// storedWays are formats and codecs, as CREATE TABLE gives them.
var storedWays = slices.Concat(
	[]string{"USING csv", "USING json", "USING csv OPTIONS (compression 'gzip')", "USING json OPTIONS (compression 'zstd')", "STORED AS TEXTFILE"},
	withCodecs("parquet", "none", "snappy", "zstd"),
	withCodecs("orc", "none", "zlib", "snappy", "lz4", "zstd"),
	withCodecs("avro", "uncompressed", "deflate", "snappy", "zstandard"),
)

func withCodecs(format string, codecs ...string) (clauses []string) {
	for _, codec := range codecs {
		clauses = append(clauses, fmt.Sprintf("USING %s OPTIONS (compression '%s')", format, codec))
	}
	return clauses
}

// decay flips a bit of a file, and leaves its time as it was. Doing so again undoes it.
func decay(t *testing.T, path string, offset int) {
	info, data := must(os.Stat(path))(t), must(os.ReadFile(path))(t)
	data[offset] ^= 1
	check(t, errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, time.Time{}, info.ModTime())))
}

func expectDamage(t *testing.T, conn *pgconn.PgConn, sql, path string) {
	t.Helper()
	if _, err := runSimple(t.Context(), conn, sql); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("%s gave %v", sql, err)
	}
}

func filesOf(t *testing.T, data, table string) []string {
	return must(filepath.Glob(filepath.Join(data, "warehouse", table, "part-*")))(t)
}

func TestAFlippedBitInAnyFormatIsAnErrorThatNamesTheFile(t *testing.T) {
	data, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	conn := startServer(t, "--data", data).connect(t, "postgres")
	const read = "CLEAR CACHE; SELECT sum(n), count(DISTINCT s) FROM t"
	for _, way := range storedWays {
		query(t, conn, "DROP TABLE IF EXISTS t; CREATE TABLE t "+way+" AS SELECT n, md5(n::text) AS s FROM generate_series(1, 5000) AS n")
		path := filesOf(t, data, "t")[0]
		size := int(must(os.Stat(path))(t).Size())
		for _, offset := range []int{0, 40, random.IntN(size), random.IntN(size), size - 40, size - 1} {
			decay(t, path, offset)
			expectDamage(t, conn, read, path)
			decay(t, path, offset)
		}
		expect(t, conn, read, "12502500|5000")
		check(t, os.Truncate(path, int64(size/2)))
		expectDamage(t, conn, read, path)
	}
}

func TestDamageIsNotCopied(t *testing.T) {
	data := t.TempDir()
	conn := startServer(t, "--data", data).connect(t, "postgres")
	query(t, conn, "CREATE TABLE t USING csv AS SELECT n FROM generate_series(10, 20000) AS n") // A small file would be backed up from its spare.
	path := filesOf(t, data, "t")[0]
	query(t, conn, "INSERT INTO t VALUES (30)")
	decay(t, path, 0)
	for _, sql := range []string{"OPTIMIZE t", "DELETE FROM t WHERE n = 20", "REFRESH TABLE t; TABLE t"} {
		expectDamage(t, conn, sql, path)
	}
	if err := storage.Backup(t.Context(), storage.Options{Data: data}, t.TempDir()); err == nil || !strings.Contains(err.Error(), filepath.Base(path)) {
		t.Errorf("the backup gave %v", err)
	}

	decay(t, path, 0)
	copied := t.TempDir()
	check(t, storage.Backup(t.Context(), storage.Options{Data: data}, copied))
	path = filepath.Join(copied, "warehouse/t", filepath.Base(path))
	decay(t, path, 0)
	expectDamage(t, startServer(t, "--data", copied).connect(t, "postgres"), "REFRESH TABLE t; TABLE t", path)
}

func TestFilesChangedOnPurposeAreTakenIn(t *testing.T) {
	data := t.TempDir()
	conn := startServer(t, "--data", data).connect(t, "postgres")
	query(t, conn, "CREATE TABLE t (n int CHECK (n > 0), k string) USING csv PARTITIONED BY (k); INSERT INTO t VALUES (10, 'a'), (20, 'b'), (30, 'c')")
	replace := func(key, contents string) string {
		path := filesOf(t, data, "t/k="+key)[0]
		check(t, errors.Join(os.WriteFile(path, []byte(contents), 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour))))
		return path
	}
	expectDamage(t, conn, "TABLE t", replace("a", "11\n"))
	replace("b", "21\n22\n")
	touched := replace("c", "30\n")
	expect(t, conn, "REFRESH TABLE t; SELECT * FROM t WHERE n > 10 ORDER BY n", "11|a; 21|b; 22|b; 30|c")
	if files := filesOf(t, data, "t/*"); len(files) != 3 || files[2] != touched {
		t.Errorf("the folder has %q", files)
	}

	refused := replace("a", "-1\n")
	_, err := runSimple(t.Context(), conn, "MSCK REPAIR TABLE t")
	expectState(t, err, "23514")

	check(t, os.Remove(refused))
	_, err = runSimple(t.Context(), conn, "REFRESH TABLE t; TABLE t")
	expectState(t, err, "58P01")
	expect(t, conn, "MSCK REPAIR TABLE t SYNC PARTITIONS; SELECT sum(n) FROM t", "73")
}
