package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func putFile(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestStreamOfFilesInEveryFormat(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	for _, format := range []string{"parquet", "orc", "avro", "json", "csv"} {
		folder := filepath.Join(server.files, format)
		arrive := func(n int) {
			check(t, os.MkdirAll(fmt.Sprint(folder, "/day=", n), 0o700))
			query(t, conn, fmt.Sprintf("COPY (SELECT %d AS n, 'x' AS s) TO '%s/day=%[1]d/rows.%[3]s'", n, folder, format))
		}
		arrive(1)
		query(t, conn, fmt.Sprintf("CREATE STREAMING TABLE from_%s AS SELECT n, s, day FROM STREAM read_files('%s', format => '%[1]s')", format, folder))
		arrive(2)
		awaitRows(t, conn, "TABLE from_"+format, "1|x|1; 2|x|2")
	}
	putFile(t, server.files+"/text/a.log", "one\ntwo\n")
	query(t, conn, "CREATE STREAMING TABLE lines AS SELECT value, right(input_file_name(), 5) AS file FROM STREAM text.`"+server.files+"/text/*.log`")
	putFile(t, server.files+"/text/b.txt", "no\n")
	putFile(t, server.files+"/text/c.log", "three\n")
	awaitRows(t, conn, "TABLE lines", "one|a.log; three|c.log; two|a.log")
}

func TestStreamKeepsTheSpellingThatItInferred(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	putFile(t, server.files+"/a.csv", "day,n\n31/01/2024,1\n")
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT * FROM STREAM read_csv('"+server.files+"')")
	check(t, os.Rename(server.files+"/a.csv", server.files+"/renamed.csv"))
	putFile(t, server.files+"/b.csv", "day,n\n02/03/2024,2\n")
	awaitRows(t, conn, "TABLE t", "2024-01-31|1; 2024-03-02|2")
}

func TestFilesThatChangeAreNeverLeftHalfCounted(t *testing.T) {
	server := startServer(t)
	conn, path := server.connect(t, "postgres"), func(name string) string { return filepath.Join(server.files, "in", name) }
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT count(*), sum(n) FROM STREAM read_json('"+path("")+"', schema => 'n int')")
	expect(t, conn, "TABLE t", "0|NULL")
	for _, step := range []struct{ name, text, want string }{
		{"a.json", `{"n": 1}`, "1|1"},
		{"a.json", "{\"n\": 1}\n{\"n\": 2}", "2|3"},
		{"a.json", `{"n": 4}`, "1|4"},
		{"b.part", "{\"n\": 10}\n", "2|14"},
	} {
		putFile(t, path(step.name), step.text)
		awaitRows(t, conn, "TABLE t", step.want)
	}

	query(t, conn, "ALTER STREAM t PAUSE") // The copy ends, and gets its name.
	putFile(t, path("b.part"), "{\"n\": 10}\n{\"n\": 20}\n")
	check(t, os.Rename(path("b.part"), path("b.json")))
	query(t, conn, "ALTER STREAM t RESUME")
	awaitRows(t, conn, "TABLE t", "3|34")
	check(t, os.Rename(path("b.json"), path("moved.json")))

	putFile(t, path("c.json"), "{\"n\": 100}\n{\"n\": 2")
	awaitStatus(t, conn, "t", "last_error", "c.json")
	expect(t, conn, "TABLE t", "3|34")
	putFile(t, path("c.json"), "{\"n\": 100}\n{\"n\": 200}")
	awaitRows(t, conn, "TABLE t", "5|334")

	check(t, os.Remove(path("a.json"))) // Its rows stay, so the table can no longer be computed anew.
	putFile(t, path("d.json"), `{"n": 1000}`)
	awaitRows(t, conn, "TABLE t", "6|1334")
	putFile(t, path("d.json"), `{"n": 20000}`)
	awaitStatus(t, conn, "t", "last_error", `a.json" was removed after it was read`)
	expect(t, conn, "TABLE t", "6|1334")
	expect(t, conn, "REFRESH STREAMING TABLE t FULL; TABLE t", "5|20330")
	awaitStatus(t, conn, "t", "state", "running")
}

func TestOverwritingAnExternalTableOrAnExportRecomputes(t *testing.T) {
	server := startServer(t)
	conn, export := server.connect(t, "spark"), "INSERT OVERWRITE DIRECTORY '"+server.files+"/export' USING parquet SELECT %d AS n"
	query(t, conn, "CREATE TABLE outside (n int) USING orc LOCATION '"+server.files+"/table'; INSERT INTO outside VALUES (1);"+fmt.Sprintf(export, 10))
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT n FROM STREAM outside UNION ALL SELECT n FROM STREAM parquet.`"+server.files+"/export`")
	query(t, conn, "INSERT INTO outside VALUES (2)")
	awaitRows(t, conn, "TABLE t", "1; 10; 2")
	query(t, conn, "INSERT OVERWRITE outside VALUES (3)")
	awaitRows(t, conn, "TABLE t", "10; 3")
	query(t, conn, fmt.Sprintf(export, 20))
	awaitRows(t, conn, "TABLE t", "20; 3")
}
