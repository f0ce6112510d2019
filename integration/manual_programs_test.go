package integration

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestManualPrograms runs the manual's client programs against the demo, and compares what they print with what they say that they do.
func TestManualPrograms(t *testing.T) {
	t.Parallel()
	server := startServer(t, "--demo")
	_, port, err := net.SplitHostPort(server.address)
	check(t, err)
	for language, commandFor := range map[string]func(*testing.T, example) []string{"go": goCommand, "java": javaCommand, "python": pythonCommand, "js": nodeCommand} {
		for _, page := range manualPages(t) {
			for _, e := range slices.DeleteFunc(page.examples(language), example.isExcerpt) {
				t.Run(page.name+"/"+language, func(t *testing.T) {
					e.text = strings.ReplaceAll(e.text, "5432", port)
					if words := commandFor(t, e); words != nil {
						expectPrinted(t, e, server.client(t, "postgres", words[0], words[1:]...))
					}
				})
			}
		}
	}
}

func expectPrinted(t *testing.T, e example, command *exec.Cmd) {
	promise := regexp.MustCompile(`(?://|#) Prints: (.*)`).FindStringSubmatch(e.text)
	if promise == nil {
		t.Fatalf("no comment says what this prints:\n%s", e.text)
	}
	if got, _ := finish(t, command, 0); oneLine(got) != promise[1] {
		t.Errorf("got %q from\n%s", got, e.text)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (e example) savedAs(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), name)
	writeFile(t, path, e.text)
	return path
}

func goCommand(t *testing.T, e example) []string {
	return []string{"go", "run", e.savedAs(t, "main.go")}
}

func javaCommand(t *testing.T, e example) []string {
	needProgram(t, "javac")
	return []string{"java", "-cp", needFile(t, jdbcDriver, "pgjdbc"), e.savedAs(t, "Program.java")}
}

func nodeCommand(t *testing.T, e example) []string {
	return []string{needNodePostgres(t), "--input-type=module", "--eval", e.text}
}

// pythonCommand returns nil for a program that can only be compiled here.
func pythonCommand(t *testing.T, e example) []string {
	path := e.savedAs(t, "program.py")
	switch python := os.Getenv("PYSPARK_PYTHON"); {
	case slices.Contains(e.marks, "pyspark") && python != "":
		return []string{"env", "SPARK_LOCAL_IP=127.0.0.1", python, path}
	case len(e.marks) > 0:
		succeed(t, exec.Command(needPython(t, "py_compile"), "-m", "py_compile", path))
		return nil
	}
	return []string{needPython(t, "psycopg, asyncpg, sqlalchemy, pandas, psycopg2"), path}
}

// isExcerpt reports whether a block names the file that it comes from.
func (e example) isExcerpt() bool { return len(e.marks) == 1 && filepath.Ext(e.marks[0]) == ".go" }

func TestManualExcerpts(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, e := range page.examples("go") {
			if e.isExcerpt() && !strings.Contains(oneLine(string(must(os.ReadFile(filepath.Join("..", e.marks[0])))(t))), oneLine(e.text)) {
				t.Errorf("%s: %s does not have\n%s", page.name, e.marks[0], e.text)
			}
		}
	}
}
