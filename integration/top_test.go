package integration

import (
	"fmt"
	"strings"
	"testing"
)

// A top-N skips the files whose statistics cannot reach its last row. A whole sort, which skips nothing, is the reference.
func TestTopRowsAreTheFirstOfAWholeSort(t *testing.T) {
	t.Parallel()
	const limit = 7
	for _, format := range []string{"parquet", "orc"} {
		conn := startServer(t).connect(t, "postgres")
		// Files 2 and 9 hold only NULLs, 4 has one NULL, 6 has one NaN, and every fourth has the same values.
		query(t, conn, `CREATE TABLE t (id int, n int, ratio float8, word text) USING `+format+` PARTITIONED BY (file int);
			INSERT INTO t SELECT i, n, CASE WHEN i = 60001 THEN 'NaN'::float8 ELSE n / 4.0 END, lpad(n::text, 3, '0'), i / 10000
			FROM (SELECT i, CASE WHEN i / 10000 NOT IN (2, 9) AND i <> 40001 THEN i / 5000 % 8 END AS n FROM generate_series(0, 119999) AS i) AS rows`)
		for _, threads := range []int{1, 2} {
			query(t, conn, fmt.Sprint("SET threads = ", threads))
			for _, key := range []string{"n", "ratio", "word", "file"} {
				for _, direction := range []string{"NULLS FIRST", "NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST"} {
					sorted := fmt.Sprintf("SELECT id FROM t ORDER BY %s %s, id * 7919 %% 10007, id", key, direction)
					first := strings.SplitN(query(t, conn, sorted), "; ", limit+1)[:limit]
					expect(t, conn, fmt.Sprint(sorted, " LIMIT ", limit), strings.Join(first, "; "))
				}
			}
		}
	}
}
