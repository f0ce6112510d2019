package integration

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// Small changes to a large table mark rows, cut files and use indexes. A map is the reference.
func TestSmallChangesToALargeTable(t *testing.T) {
	t.Parallel()
	const rows, steps = 40_000, 400
	for _, format := range []string{"parquet", "orc", "csv"} {
		server, random := startServer(t), rand.New(rand.NewPCG(1, 2))
		conn := server.connect(t, "postgres")
		query(t, conn, fmt.Sprintf(`CREATE TABLE t (id int, code varchar(40) UNIQUE, n bigint) USING %s;
			INSERT INTO t SELECT i, md5(i::text), 0 FROM generate_series(0, %d) AS i`, format, rows-1))
		model := map[int]int{}
		for id := range rows {
			model[id] = 0
		}
		var saved map[int]int
		for range steps {
			id := random.IntN(60) * 661
			n, isThere := model[id]
			where := []string{"id = %d", "code = md5(%d::text)", "%d::bigint = id AND n >= 0"}[random.IntN(3)]
			where = " WHERE " + fmt.Sprintf(where, id)
			expect(t, conn, "SELECT coalesce(sum(n + 1), 0) FROM t"+where, fmt.Sprint(map[bool]int{true: n + 1}[isThere]))
			insert := fmt.Sprintf("INSERT INTO t VALUES (%d, md5(%[1]d::text), 0)", id)
			switch choice := random.IntN(20); {
			case choice == 0 && saved == nil:
				query(t, conn, "BEGIN")
				saved = maps.Clone(model)
			case choice == 1 && saved != nil:
				query(t, conn, "ROLLBACK")
				model, saved = saved, nil
			case choice == 2 && saved != nil:
				query(t, conn, "COMMIT")
				saved = nil
			case choice == 3 && isThere && saved == nil:
				expectState(t, conn.Exec(t.Context(), insert).Close(), "23505")
			case choice == 4:
				query(t, conn, "DELETE FROM t"+where)
				delete(model, id)
			case choice < 8 && isThere:
				query(t, conn, "UPDATE t SET n = n + 1"+where)
				model[id]++
			case choice < 8:
				query(t, conn, insert)
				model[id] = 0
			}
		}
		query(t, conn, "COMMIT")
		total := 0
		for id, n := range model {
			total += id * (n + 1)
		}
		expect(t, conn, "SELECT count(*), sum(id * (n + 1)) FROM t", fmt.Sprint(len(model), "|", total))
	}
}

// Whatever a transaction does after marking rows, the files that other engines list hold just the table's.
func TestMarkedRowsNeverReachTheFolder(t *testing.T) {
	t.Parallel()
	for _, next := range []string{
		"SELECT 1", "ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME TO t", "ALTER TABLE t ADD COLUMN extra int DEFAULT 1", "ALTER TABLE t ADD COLUMN extra int",
		"ALTER TABLE t PARTITION (k = 0) RENAME TO PARTITION (k = 7)", "ALTER TABLE t ADD UNIQUE (id)", "OPTIMIZE t",
		"SAVEPOINT s; DELETE FROM t WHERE id < 100; ROLLBACK TO s", "UPDATE t SET id = id WHERE id > 9000",
	} {
		data := t.TempDir()
		server := startServer(t, "--data", data)
		conn := server.connect(t, "postgres")
		query(t, conn, "CREATE TABLE t (id int) PARTITIONED BY (k int); INSERT INTO t SELECT i, i % 2 FROM generate_series(1, 40000) AS i")
		query(t, conn, "BEGIN; DELETE FROM t WHERE id = 2; UPDATE t SET id = 2 WHERE id = 40000; DELETE FROM t WHERE id = 1;"+next+"; COMMIT")
		const totals = "SELECT count(*), sum(id) FROM "
		expect(t, conn, totals+"t", "39998|799979999")
		files := must(filepath.Glob(filepath.Join(data, "warehouse/t/*/*.parquet")))(t)
		for i, file := range files {
			check(t, os.Link(file, filepath.Join(server.files, fmt.Sprint(i, ".parquet"))))
		}
		expect(t, conn, totals+"read_parquet('"+server.files+"')", "39998|799979999")
	}
}
