package integration

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

var (
	referenceURL = flag.String("reference", "", "the URL of a real PostgreSQL database, in which schema scratch is dropped")
	record       = flag.Bool("record", false, "write the reference's answers into the files")
)

// variants are ways to run a file. None may change an answer.
var variants = []struct {
	name     string
	protocol protocol
	args     []string
}{
	{"default", runSimple, nil},
	{"extended-one-thread-no-cache-or-codegen", runExtended, []string{"--set", "threads=1", "--set", "cache=off", "--set", "codegen=off"}},
	{"tiny-batches-many-threads", runSimple, []string{"--set", "threads=4", "--set", "batch_rows=3"}},
}

func sqlFiles(t *testing.T) (paths []string) {
	for _, folder := range []string{"extensions", "postgres", "spark"} {
		paths = append(paths, must(filepath.Glob("testdata/"+folder+"/*.sql"))(t)...)
	}
	return paths
}

func TestSQL(t *testing.T) {
	for _, variant := range variants {
		t.Run(variant.name, func(t *testing.T) {
			t.Parallel()
			for _, path := range sqlFiles(t) {
				folder, database := filepath.Base(filepath.Dir(path)), "postgres"
				if folder == "spark" {
					database = "spark"
				}
				t.Run(folder+"/"+filepath.Base(path), func(t *testing.T) {
					server := startServer(t, variant.args...)
					runFile(t, server.connect(t, database), variant.protocol, path, server.files)
				})
			}
		})
	}
}

// TestReference shows that the answers in testdata/postgres are PostgreSQL's.
func TestReference(t *testing.T) {
	if *referenceURL == "" {
		t.Skip("there is no -reference")
	}
	for _, path := range must(filepath.Glob("testdata/postgres/*.sql"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			conn := connect(t, *referenceURL)
			query(t, conn, "SET TIME ZONE 'UTC'; DROP SCHEMA IF EXISTS scratch CASCADE")
			if answered := runFile(t, conn, runSimple, path, t.TempDir()); *record {
				check(t, os.WriteFile(path, []byte(answered), 0o644))
			}
		})
	}
}

// runFile reports each case that fails, and returns the file with the server's own answers.
func runFile(t *testing.T, conn *pgconn.PgConn, run protocol, path, files string) string {
	query(t, conn, "CREATE SCHEMA scratch; SET search_path = scratch")
	var paragraphs []string
	for _, c := range readCases(t, path) {
		got := c.answeredBy(run(t.Context(), conn, strings.ReplaceAll(c.sql, "${DIR}", files))).String()
		if got != c.String() {
			t.Errorf("%s:%d:\n%s\nbut got%s", path, c.line, c, strings.TrimPrefix(got, c.sql))
		}
		paragraphs = append(paragraphs, got)
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}
