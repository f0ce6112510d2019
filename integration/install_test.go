package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// install runs "go install" as the manual does, into a folder of the test's.
func install(t testing.TB) program {
	t.Helper()
	folder := t.TempDir()
	command := exec.Command("go", "install", "./cmd/sqlserver")
	command.Dir, command.Env = "..", append(os.Environ(), "GOBIN="+folder)
	finish(t, command, 0)
	return program(filepath.Join(folder, "sqlserver"))
}

func TestReleaseArchive(t *testing.T) {
	folder := t.TempDir()
	// The flags in force, and not the script's own, let it use what has been compiled already.
	flags, _ := finish(t, exec.Command("go", "env", "GOFLAGS"), 0)
	release := exec.Command("../packaging/release", folder)
	release.Env = append(os.Environ(), "GOFLAGS="+strings.TrimSpace(flags+" -mod=readonly"))
	archive, _ := finish(t, release, 0)
	archive = strings.TrimSpace(archive)
	finish(t, exec.Command("tar", "-xzf", archive, "-C", folder), 0)
	unpacked := strings.TrimSuffix(archive, ".tar.gz")
	for file, want := range map[string]string{"LICENSE": "Apache", "THIRD-PARTY-LICENSES": "pg_query_go", "docs/install.md": "systemd",
		"emberhouse.service": "ExecStart", "completions/sqlserver.zsh": "compdef"} {
		expectText(t, string(must(os.ReadFile(filepath.Join(unpacked, file)))(t)), want)
	}
	program(filepath.Join(unpacked, "sqlserver")).testMainJob(t)
}

// testMainJob makes a table of a file, and queries it through a server and its console, far from the source.
func (p program) testMainJob(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "sales.csv"), "city,amount\nOslo,1.5\nRome,2\nOslo,3\n")
	p.sql(t, folder, 0, "--data", "data", "CREATE TABLE sales USING parquet PARTITIONED BY (city) AS SELECT * FROM read_csv('sales.csv')")
	running := p.start(t, filepath.Join(folder, "data"), password)
	expect(t, running.connect(t), "SELECT city, sum(amount)::float8 FROM sales GROUP BY 1 ORDER BY 1", "Oslo|4.5; Rome|2")
	v := running.visit(t)
	expectText(t, v.expect(200, "GET", "/web/main.js", ""), "import ")
	expectText(t, v.expect(200, "GET", "/api/schemas", ""), `"Name":"sales"`)
}

// visit logs in to the console.
func (p *process) visit(t *testing.T) *visit {
	return (&server{httpAddress: p.find(t, `console +http://(.*)/`)}).visit(t).logIn("postgres", password)
}
