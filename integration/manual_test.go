package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	grammars "github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// The words after a code block's fence say what these tests do with it. See docs/contributing.md.
var codeBlock = regexp.MustCompile("(?ms)^```(\\w*)([^\n]*)\n(.*?)^```$")

type example struct {
	marks []string
	text  string
}

type manualPage struct{ path, name, text string }

func manualPages(t *testing.T) (pages []manualPage) {
	for _, path := range append(must(filepath.Glob("../docs/*.md"))(t), "../README.md") {
		pages = append(pages, manualPage{path, strings.TrimSuffix(filepath.Base(path), ".md"), string(must(os.ReadFile(path))(t))})
	}
	return pages
}

func (p manualPage) examples(language string) (found []example) {
	for _, block := range codeBlock.FindAllStringSubmatch(p.text, -1) {
		if block[1] == language {
			found = append(found, example{strings.Fields(block[2]), block[3]})
		}
	}
	return found
}

// TestManualSQL runs each page's SQL in order, on a server of the page's own.
func TestManualSQL(t *testing.T) {
	for _, page := range manualPages(t) {
		examples := page.examples("sql")
		if assumed, err := os.ReadFile("testdata/manual/" + page.name + ".sql"); err == nil {
			examples = slices.Insert(examples, 0, example{text: string(assumed)})
		}
		if len(examples) > 0 {
			t.Run(page.name, func(t *testing.T) { runExamples(t, examples) })
		}
	}
}

func runExamples(t *testing.T, examples []example) {
	args := []string{"--allow-scripts"}
	if slices.ContainsFunc(examples, func(e example) bool { return strings.Contains(e.text, "demo") }) {
		args = append(args, "--demo")
	}
	server := startServer(t, args...)
	t.Chdir(server.files)
	conn := server.connect(t, "postgres")
	for _, e := range examples {
		wanted := types.Postgres
		if slices.Contains(e.marks, "spark") {
			wanted = types.Spark
		}
		statements, err := grammars.Statements(e.text, grammars.Options{Dialect: wanted})
		isOutside := slices.Contains(e.marks, "outside")
		if err != nil && (!isOutside || sqlerr.Is(err, sqlerr.SyntaxError)) {
			t.Errorf("%s: %v", e.text, err)
		}
		if isOutside {
			continue
		}
		if wanted == types.Spark { // Other blocks run as a newcomer's would, in a session that has not chosen.
			query(t, conn, "SET dialect = spark")
		}
		start := 0
		for _, statement := range statements {
			if _, err := runSimple(t.Context(), conn, e.text[start:statement.End]); err != nil {
				t.Errorf("%s: %v", statement.Text, err)
			}
			start = statement.End
		}
		if wanted == types.Spark {
			query(t, conn, "RESET dialect")
		}
	}
}

// testManualCommands types each page's commands into a shell, and compares what they print.
func (p program) testManualCommands(t *testing.T) {
	prompt := regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	for _, page := range manualPages(t) {
		folder := t.TempDir()
		for _, e := range page.examples("console") {
			outputs := prompt.Split(e.text, -1)[1:]
			for i, typed := range prompt.FindAllStringSubmatch(e.text, -1) {
				shell := exec.Command("sh", "-c", typed[1])
				shell.Dir, shell.Env = folder, []string{"PATH=" + filepath.Dir(string(p)) + ":" + os.Getenv("PATH")}
				if got, err := shell.CombinedOutput(); string(got) != outputs[i] {
					t.Errorf("%s: %s: got %v and\n%s\nwant\n%s", page.name, typed[1], err, got, outputs[i])
				}
			}
		}
	}
}

func TestManualConfiguration(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, e := range page.examples("toml") {
			path := filepath.Join(t.TempDir(), "server.toml")
			writeFile(t, path, e.text)
			if _, err := conf.Load([]string{"--config", path}, func(string) string { return "" }); err != nil {
				t.Errorf("%s: %v", page.name, err)
			}
		}
	}
}

func TestManualLinks(t *testing.T) {
	link, heading, dropped := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range manualPages(t) {
		prose := regexp.MustCompile("`[^`\n]*`").ReplaceAllString(codeBlock.ReplaceAllString(page.text, ""), "")
		for _, found := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := page.path, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page.path), found[1])
			}
			isAnchor := func(title []string) bool {
				return strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page.name, err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(must(os.ReadFile(target))(t)), -1), isAnchor) {
				t.Errorf("%s: %s has no heading for #%s", page.name, target, anchor)
			}
		}
	}
}
