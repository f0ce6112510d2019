package jdbc

import (
	"regexp"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// settings are what a table's options say besides where its database is.
type settings struct {
	tuning
	relation  database.Relation
	partition partition
	// customSchema and createTypes replace the types of some columns, when they are read and when they are made.
	customSchema, createTypes []types.Field
	// createOptions is SQL that follows the columns of CREATE TABLE.
	createOptions string
}

// tuning has the options that can apply to all the tables of a schema.
type tuning struct {
	// partitions is the most ranges that are read at once, or zero if we choose.
	partitions                                                   int
	pushesFilters, pushesAggregates, pushesLimits, pushesOffsets bool
}

func readTuning(options *remote.Options) tuning {
	// Rows are streamed, a write is always one transaction, and an overwrite keeps the table.
	options.Ignore("fetchsize", "batchsize", "isolationLevel", "truncate", "pushDownTableSample", "pushDownJoin")
	if !options.Flag("preferTimestampNTZ", true) {
		options.Fail("a timestamp without a zone is always read as one: give it another type in option customSchema")
	}
	if options.Flag("cascadeTruncate", false) {
		options.Fail("an overwrite never empties other tables, so option cascadeTruncate must be false")
	}
	const mostPartitions = 10_000
	return tuning{
		partitions:    options.Number("numPartitions", 0, mostPartitions),
		pushesFilters: options.Flag("pushDownPredicate", true), pushesAggregates: options.Flag("pushDownAggregate", true),
		pushesLimits: options.Flag("pushDownLimit", true), pushesOffsets: options.Flag("pushDownOffset", true),
	}
}

func (c Connector) readSettings(options *remote.Options, syntax database.Syntax) settings {
	s := settings{tuning: readTuning(options), relation: readRelation(options, syntax), createOptions: options.Text("createTableOptions")}
	s.partition = readPartition(options, s.partitions)
	s.customSchema, s.createTypes = c.readColumns(options, "customSchema"), c.readColumns(options, "createTableColumnTypes")
	return s
}

func (c Connector) readColumns(options *remote.Options, name string) []types.Field {
	text := options.Text(name)
	if text == "" {
		return nil
	}
	columns, err := c.ParseColumns(text)
	if err != nil || columns.Kind != types.KindStruct {
		options.Fail("option %s must list columns and their types, as in 'id BIGINT, name STRING'", name)
	}
	return columns.Fields
}

// A name's part is in double quotes, backticks or brackets, or else it is whatever comes before a dot.
var namePart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:"((?:[^"]|"")+)"|` + "`((?:[^`]|``)+)`" + `|\[([^\]]+)\]|([^.]+))(?:\.|$)`)
})

// readRelation reads dbtable or query. A table's name is taken apart and quoted again, so it stays a name whatever is in it.
func readRelation(options *remote.Options, syntax database.Syntax) database.Relation {
	text, query := strings.TrimSpace(options.Text("dbtable")), strings.TrimRight(options.Text("query"), "; \t\r\n")
	if (text == "") == (query == "") || strings.Contains(text+query, "\x00") {
		options.Fail("give either option dbtable or option query")
	}
	if end := strings.LastIndex(text, ")"); strings.HasPrefix(text, "(") && end > 0 { // What follows is an alias.
		query = text[1:end]
	}
	if query != "" {
		return database.Relation{SQL: "(" + query + "\n)"} // It may end in a comment.
	}
	var name []string
	for text != "" {
		found := namePart().FindStringSubmatch(text)
		if found == nil {
			options.Fail("option dbtable is neither a name nor a query in parentheses")
			break
		}
		part := strings.ReplaceAll(found[1], `""`, `"`) + strings.ReplaceAll(found[2], "``", "`") + found[3] + syntax.Fold(found[4])
		name, text = append(name, part), text[len(found[0]):]
	}
	return tableNamed(syntax, name)
}

func tableNamed(syntax database.Syntax, name []string) database.Relation {
	quoted := make([]string, len(name))
	for i, part := range name {
		quoted[i] = syntax.Quote(part)
	}
	return database.Relation{SQL: strings.Join(quoted, "."), Name: name}
}
