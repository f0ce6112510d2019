package conf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func variables(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}

func writeConfig(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "server.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFlagBeatsVariableBeatsFile(t *testing.T) {
	file := writeConfig(t, `
data = "file"
listen = "file:1"
http = "file:2"
allow-path = ["a", "b"]
memory = "1GiB"
[settings]
threads = 3
cache = false
spark.sql.ansi.enabled = false
`)
	got, err := Load([]string{"--data", "flag", "--set", "threads=5"},
		variables("SQLSERVER_CONFIG", file, "SQLSERVER_DATA", "variable", "SQLSERVER_LISTEN", "variable:1"))
	if err != nil {
		t.Fatal(err)
	}
	if got.Data != "flag" || got.Listen != "variable:1" || got.HTTP != "file:2" || got.Memory != 1<<30 ||
		got.Warehouse != filepath.Join("flag", "warehouse") || !slices.Equal(got.AllowPaths, []string{"a", "b"}) {
		t.Errorf("options: %+v", got)
	}
	if s := got.Settings; s.Threads != 5 || s.Cache || s.ANSI {
		t.Errorf("settings: %v", s.Changed())
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, args := range map[string][]string{
		"--spark must be a Spark": {"--spark", "spark://localhost:7077"},
		"--warehouse":             {"--warehouse", "gs://bucket/x"},
		"--memory lots":           {"--memory", "lots"},
		"--tls-key":               {"--tls-cert", "x.pem"},
		"--set nope=1":            {"--set", "nope=1"},
		"unknown flag":            {"--nope"},
		"unexpected argument":     {"serve"},
		`unknown option "lisen"`:  {"--config", writeConfig(t, `lisen = "x"`)},
	} {
		if _, err := Load(args, variables()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}

func TestWorkingDirectoryIsAllowedUnlessItIsAHome(t *testing.T) {
	folder := t.TempDir()
	for _, c := range []struct {
		working, home string
		want          int
	}{{folder, "/nowhere", 1}, {folder, folder, 0}, {"/", "/nowhere", 0}} {
		t.Chdir(c.working)
		t.Setenv("HOME", c.home)
		if got, err := Load(nil, variables()); err != nil || len(got.AllowPaths) != c.want {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestURLsInAListOfPaths(t *testing.T) {
	want := []string{"a", "s3a://b/x", "/c", "hdfs://nn:8020/d", "hdfs://[::1]:1", "s3://e"}
	got, err := Load(nil, variables("SQLSERVER_ALLOW_PATH", strings.Join(want, ":"), "SQLSERVER_WAREHOUSE", "s3a://b/w/"))
	if err != nil || !slices.Equal(got.AllowPaths, want) || got.Warehouse != "s3://b/w" {
		t.Errorf("got %+v, %v", got, err)
	}
}
