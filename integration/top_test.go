package integration

import (
	"fmt"
	"math/rand/v2"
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

// Keys that ascend, descend, tie and are shuffled take different ways through a top-N. Ties stay in the table's order.
func TestPagesAreThoseOfAWholeSort(t *testing.T) {
	t.Parallel()
	const rows = 270_000
	conn, random := startServer(t).connect(t, "postgres"), rand.New(rand.NewPCG(1, 2))
	insert := func(from, to int) string {
		return fmt.Sprintf(`INSERT INTO t SELECT i, -i, i / 70 * 70, i::bigint * 7919 %% %d, CASE WHEN i %% 1000 > 0 THEN i END, lpad(i::text, 7, '0'), ARRAY[i]
			FROM generate_series(%d, %d) AS i;`, rows, from, to)
	}
	query(t, conn, "CREATE TABLE t (id int, falling int, tied int, shuffled int, gappy int, word text, list int[]);"+insert(1, rows))
	for _, change := range []string{"BEGIN", "DELETE FROM t WHERE id % 7 = 0 OR id BETWEEN 100000 AND 140000;" + insert(130_000, 131_000) + insert(rows, rows+9)} {
		query(t, conn, change)
		for range 120 {
			key := []string{"id", "falling", "tied", "shuffled", "gappy", "word"}[random.IntN(6)]
			direction := []string{"", "NULLS FIRST", "DESC", "DESC NULLS LAST", ", shuffled", "DESC, shuffled"}[random.IntN(6)]
			where := fmt.Sprint([]string{"id >= ", "id < ", "tied > ", "shuffled > 269000 AND id <> "}[random.IntN(4)], random.IntN(rows))
			limit, offset := []int{1, 20, 300}[random.IntN(3)], 1+random.IntN(2)*random.IntN(50)
			query(t, conn, fmt.Sprint("SET threads = ", 1+random.IntN(3)))
			sorted := fmt.Sprintf("SELECT id, word, list FROM t WHERE %s ORDER BY %s %s", where, key, direction)
			// A sort under no limit drops nothing, and a cursor takes its first rows.
			whole := query(t, conn, fmt.Sprintf("CLOSE ALL; DECLARE whole CURSOR FOR %s; MOVE %d FROM whole; FETCH %d FROM whole", sorted, offset, limit))
			expect(t, conn, fmt.Sprintf("%s LIMIT %d OFFSET %d", sorted, limit, offset), whole)
		}
	}
}
