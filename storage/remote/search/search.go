// Package search is the connector for indexes of Elasticsearch and OpenSearch, as read-only tables.
//
// An index's mapping gives the columns, and each document's source their values. A scan pages through one
// scroll, which sees the index as it was at the start. Filters become a query that matches at least the
// documents which pass them, and the engine still applies them to every row.
//
// Start reading at [Connector.Open], then table.Scan.
package search

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/remote"
)

// Names are those of the connector, which include the class names of the two products' connectors for Spark.
var Names = []string{"elasticsearch", "opensearch", "es", "org.elasticsearch.spark.sql", "org.opensearch.spark.sql"}

// Connector is USING elasticsearch and USING opensearch.
type Connector struct{}

// idColumn holds each document's ID.
const idColumn = "_id"

// table is an index, an alias, a pattern, or several of those.
type table struct {
	*client
	index   string
	columns []catalog.Column
	// query, if not nil, is one that every document must match.
	query         json.RawMessage
	pageSize      int
	keepAlive     string
	pushesFilters bool
}

func (t *table) Columns() []catalog.Column { return t.columns }

// Open implements [catalog.Connector].
func (Connector) Open(ctx context.Context, definition catalog.Definition) (catalog.Table, error) {
	options := remote.NewOptions(nil)
	for name, value := range definition.Options {
		options.Set(strings.TrimPrefix(strings.TrimPrefix(name, "es."), "opensearch."), value)
	}
	const usualPage, largestPage = 1000, 10_000 // The latter is the default of index.max_result_window.
	t := &table{client: newClient(options), index: readIndex(options), columns: definition.Columns, query: readQuery(options),
		pageSize: max(1, options.Number("scroll.size", usualPage, largestPage)), keepAlive: options.Text("scroll.keepalive"),
		pushesFilters: options.Flag("pushdown", true)}
	arrays, hasID := options.Text("read.field.as.array.include"), options.Flag("read.metadata", false)
	if t.Name += "/" + t.index; options.Err() != nil || t.columns != nil {
		return t, options.Err()
	}
	root, err := t.mapping(ctx)
	if err != nil {
		return nil, err
	}
	if hasID {
		t.columns = []catalog.Column{{Name: idColumn, Type: types.String}}
	}
	for _, column := range root.fields(strings.Split(strings.ReplaceAll(arrays, " ", ""), ",")) {
		t.columns = append(t.columns, catalog.Column{Name: column.Name, Type: column.Type})
	}
	return t, nil
}

// indexNames matches what can only be names and patterns, and so cannot lead to another part of the REST interface.
var indexNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(_all|[^_/\\?#"<>|\s][^/\\?#"<>|\s]*)$`) })

func readIndex(options *remote.Options) string {
	index := strings.TrimSuffix(options.Text("resource", "resource.read", "index", "path"), "/_doc")
	if !indexNames().MatchString(index) || slices.Contains([]string{".", ".."}, index) {
		options.Fail("option resource must name an index, an alias or a pattern")
	}
	return index
}

// readQuery takes a query in the JSON language, bare or as the member "query", or in the short form ?q=...
func readQuery(options *remote.Options) json.RawMessage {
	text := options.Text("query")
	if words, isShort := strings.CutPrefix(text, "?q="); isShort && !strings.Contains(words, "&") {
		query, _ := json.Marshal(object{"query_string": object{"query": words}}) // Strings always encode.
		return query
	}
	var members map[string]json.RawMessage
	switch err := json.Unmarshal([]byte(text), &members); {
	case text == "":
		return nil
	case err != nil || len(members) != 1:
		options.Fail(`option query must be one query in JSON, such as {"match": {"title": "red"}}`)
	case members["query"] != nil:
		return members["query"]
	}
	return json.RawMessage(text)
}

// object is a JSON object to be sent.
type object = map[string]any
