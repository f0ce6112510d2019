package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
)

const generatedNote = "<!-- Generated from the declarations: go test ./session/reference -update -->\n\n"

const functionsPreface = `# Functions

A name marked ᴾ is PostgreSQL's and one marked ˢ is Spark's. Such a name works in both dialects, unless the other dialect has
a function of its own under it. Results are shown as they are sent to a client, with a semicolon between rows.

` + "`SHOW FUNCTIONS LIKE 'array*'` lists names, and `DESCRIBE FUNCTION EXTENDED name` gives every signature with the examples.\n"

var dialectMarks = [...]string{types.AnyDialect: "", types.Postgres: "ᴾ", types.Spark: "ˢ"}

// FunctionsPage is docs/functions.md.
func FunctionsPage(registry *function.Registry) string {
	definitions := slices.SortedStableFunc(slices.Values(registry.Definitions()), func(a, b *function.Definition) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Name(), b.Name()))
	})
	var page strings.Builder
	page.WriteString(generatedNote + functionsPreface)
	for i, definition := range definitions {
		if i == 0 || definition.Category != definitions[i-1].Category {
			fmt.Fprintf(&page, "\n## %s\n\n| name | what it does | examples |\n|---|---|---|\n", definition.Category)
		}
		var names, examples []string
		for _, name := range definition.Names {
			names = append(names, code(name.Text)+dialectMarks[name.Dialect])
		}
		for _, example := range definition.Examples {
			examples = append(examples, code(example.SQL)+dialectMarks[example.Dialect]+" → "+code(example.Want))
		}
		page.WriteString(tableRow(strings.Join(names, ", "), definition.Doc, strings.Join(examples, "<br>")))
	}
	return page.String()
}

const settingsPreface = `# Settings

` + "```sql" + `
SET threads = 2;           -- for the session
SET LOCAL cache = off;     -- for the transaction
SHOW threads;              -- or SHOW ALL
RESET threads;             -- or RESET ALL
` + "```" + `

A rollback undoes a SET. Sessions start with what the server was given by ` + "`--set NAME=VALUE`" + ` or under ` + "`[settings]`" + ` in its
[configuration file](server.md#options), and then what the client sends when it connects.

A name that is not listed here is treated by what it could do:

| name | what happens |
|---|---|
| It only tunes PostgreSQL, Spark, Hive or Hadoop, as ` + "`work_mem` and `spark.sql.shuffle.partitions`" + ` do. | It is accepted with a notice. |
| It could change an answer, as ` + "`spark.sql.legacy.sizeOfNull`" + ` could. | It is refused with 0A000. |
| It has a dot or a colon, or the dialect is Spark's. | It is a variable, for ` + "`current_setting('name')` and `${name}`" + `. |

## All settings

| name | default | meaning |
|---|---|---|
`

// SettingsPage is docs/settings.md.
func SettingsPage() string {
	page := generatedNote + settingsPreface
	for _, setting := range conf.Declarations() {
		names, doc := code(setting.Name), setting.Doc
		for _, alias := range setting.Aliases {
			names += ", " + code(alias)
		}
		if !setting.CanChange() {
			doc += " It cannot be changed."
		}
		page += tableRow(names, code(setting.Default), doc)
	}
	return page
}

func tableRow(cells ...string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + strings.NewReplacer("|", `\|`, "\n", `\n`).Replace(cell) + " |"
	}
	return row + "\n"
}

func code(text string) string {
	switch {
	case text == "":
		return "(empty)"
	case strings.Contains(text, "`"):
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}
