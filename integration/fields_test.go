package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// TestChangedFields changes fields and replaces columns in each format, and also reads the table's folder afresh, as another engine would.
func TestChangedFields(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"parquet", "orc", "avro", "jsonfile", "textfile"} {
		for _, database := range []string{"postgres", "spark"} {
			t.Run(format+"/"+database, func(t *testing.T) { changeFields(t, format, database) })
		}
	}
}

func changeFields(t *testing.T, format, database string) {
	warehouse := filepath.Join(t.TempDir(), "warehouse")
	server := startServer(t, "--warehouse", warehouse)
	conn := server.connect(t, database)
	query(t, conn, `CREATE TABLE t (id int, s struct<a: int, b: int>, l array<struct<x: int>>, m map<string, struct<y: int>>) STORED AS `+format+`;
		INSERT INTO t VALUES (1, named_struct('a', 1, 'b', 2), array(named_struct('x', 3), NULL), map('k', named_struct('y', 4))),
			(2, named_struct('a', NULL, 'b', 5), NULL, NULL), (3, NULL, NULL, NULL)`)
	for i, step := range []struct{ change, columns, want string }{
		{"ADD COLUMNS (s.c int FIRST, l.element.w int FIRST, l.element.v int, m.value.z int)", "s, l, m",
			`{"c": null, "a": 1, "b": 2}|[{"w": null, "x": 3, "v": null}, null]|{"k": {"y": 4, "z": null}}; {"c": null, "a": null, "b": 5}|NULL|NULL; NULL|NULL|NULL`},
		{"RENAME COLUMN s.a TO old", "s", `{"c": null, "old": 1, "b": 2}; {"c": null, "old": null, "b": 5}; NULL`},
		{"ADD COLUMN s.a int", "s", `{"c": null, "old": 1, "b": 2, "a": null}; {"c": null, "old": null, "b": 5, "a": null}; NULL`},
		{"DROP COLUMNS (s.b, s.c, l.element.x)", "s, l", `{"old": 1, "a": null}|[{"w": null, "v": null}, null]; {"old": null, "a": null}|NULL; NULL|NULL`},
		{"ADD COLUMNS (s.b int, l.element.x int)", "s, l", `{"old": 1, "a": null, "b": null}|[{"w": null, "v": null, "x": null}, null]; {"old": null, "a": null, "b": null}|NULL; NULL|NULL`},
		{"CHANGE s s struct<b: int, old: string> CASCADE", "s", `{"b": null, "old": "1"}; {"b": null, "old": null}; NULL`},
		{"ALTER COLUMN m.value.y TYPE string", "m", `{"k": {"y": "4", "z": null}}; NULL; NULL`},
		{"ALTER COLUMN m.value.z FIRST", "m", `{"k": {"z": null, "y": "4"}}; NULL; NULL`},
		{"REPLACE COLUMNS (s struct<old: string, b: int>, id bigint)", "*", `{"old": "1", "b": null}|1; {"old": null, "b": null}|2; NULL|3`},
		{"REPLACE COLUMNS (id bigint, m int, s struct<old: string, b: int>)", "*", `1|NULL|{"old": "1", "b": null}; 2|NULL|{"old": null, "b": null}; 3|NULL|NULL`},
	} {
		query(t, conn, "ALTER TABLE t "+step.change)
		expect(t, conn, "SELECT "+step.columns+" FROM t ORDER BY id", step.want)
		// The server lets no path lead to its warehouse, so the files are copied out.
		folder := filepath.Join(server.files, fmt.Sprint(i))
		check(t, os.CopyFS(folder, os.DirFS(filepath.Join(warehouse, "t"))))
		query(t, conn, fmt.Sprintf("DROP TABLE IF EXISTS outside; CREATE TABLE outside LIKE t LOCATION '%s'", folder))
		expect(t, conn, "SELECT "+step.columns+" FROM outside ORDER BY id", step.want)
	}
}
