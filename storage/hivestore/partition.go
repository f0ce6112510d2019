package hivestore

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Partitions returns all of a table's partitions.
func (c *Client) Partitions(ctx context.Context, t *Table) ([]metastore.Partition, error) {
	return c.partitions(ctx, t, "", func(paths []string) []bool { return slices.Repeat([]bool{true}, len(paths)) })
}

// partitions returns those that pass a filter in Hive's language, which may be empty, and that choose marks.
func (c *Client) partitions(ctx context.Context, t *Table, filter string, choose func(paths []string) []bool) ([]metastore.Partition, error) {
	if filter != "" {
		found, err := c.partitionsWhere(ctx, t, filter)
		// Whether a metastore can compare numbers depends on its database and settings. It says so by an exception.
		if !wasThrown(err) {
			return t.declare(chosen(found, choose, t.pathOf), err)
		}
	}
	names, err := c.PartitionNames(ctx, t)
	if err != nil {
		return nil, err
	}
	return t.declare(c.partitionsNamed(ctx, t, chosen(names, choose, func(name string) string { return name })))
}

func chosen[T any](items []T, choose func([]string) []bool, pathOf func(T) string) (kept []T) {
	if len(items) == 0 {
		return nil
	}
	paths := make([]string, len(items))
	for i, item := range items {
		paths[i] = pathOf(item)
	}
	for i, isChosen := range choose(paths) {
		if isChosen {
			kept = append(kept, items[i])
		}
	}
	return kept
}

func (t *Table) pathOf(p partition) string {
	keys := make([]hive.Key, min(len(t.keys), len(p.values)))
	for i := range keys {
		keys[i] = hive.Key{Column: t.keys[i].name, Value: p.values[i], IsNull: p.values[i] == hive.NullMarker}
	}
	return hive.Path(keys)
}

// declare refuses a partition whose files are not laid out as its table's are.
func (t *Table) declare(found []partition, err error) ([]metastore.Partition, error) {
	if err != nil {
		return nil, err
	}
	usual, _ := t.storage.layout() // A table without one was refused, or is Spark's.
	declared := make([]metastore.Partition, len(found))
	for i, p := range found {
		declared[i].Path = t.pathOf(p)
		if own, _ := p.storage.layout(); t.provider() == "" && (own.format != usual.format || !maps.Equal(own.options, usual.options)) {
			return nil, t.Explain(sqlerr.Unsupported("a partition with a format or SerDe properties of its own (%s)", declared[i].Path).
				WithHint("Write that partition again with INSERT OVERWRITE in Hive."))
		}
		if declared[i].Location, err = pathOf(p.storage.location); err != nil {
			return nil, t.Explain(err)
		}
	}
	return declared, nil
}

// filterFor spells some of a scan's filters in the metastore's language. What it passes is a superset of
// what they do: strings are only tested for equality, since their order is that of the metastore's database.
func (t *Table) filterFor(request catalog.ScanRequest, columns []metastore.Column) string {
	f := filterWriter{}
	for i, c := range request.Columns {
		for _, key := range t.keys {
			isComparable := slices.Contains([]string{"string", "tinyint", "smallint", "int", "bigint"}, key.typeName)
			if isComparable && strings.EqualFold(key.name, columns[request.Ordinals[i]].Name) && plainText().MatchString(key.name) {
				f[c.ID] = key.name
			}
		}
	}
	return f.allOf(request.Filters)
}

// filterWriter has the name of each column that the metastore can compare. Its methods return "" for "anything".
type filterWriter map[expr.ColumnID]string

// plainText needs no escapes, of which the language has none, and means the same in any character set.
var plainText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.:/ +-]+$`) })

func (f filterWriter) write(e expr.Expr) string {
	switch e := e.(type) {
	case *expr.Compare:
		return f.compare(e.Left, e.Op, e.Right)
	case *expr.And:
		return f.allOf(e.Terms)
	case *expr.Or:
		return anyOf(e.Terms, f.write)
	case *expr.In:
		return anyOf(e.List, func(item expr.Expr) string { return f.compare(e.Input, expr.Equal, item) })
	}
	return ""
}

func (f filterWriter) allOf(terms []expr.Expr) string {
	var written []string
	for _, term := range terms {
		if text := f.write(term); text != "" {
			written = append(written, text)
		}
	}
	return strings.Join(written, " and ")
}

func anyOf(terms []expr.Expr, write func(expr.Expr) string) string {
	const mostTerms = 100 // The metastore walks a filter by recursion.
	written := make([]string, len(terms))
	for i, term := range terms {
		if written[i] = write(term); written[i] == "" || i == mostTerms {
			return ""
		}
	}
	return "((" + strings.Join(written, ") or (") + "))"
}

func (f filterWriter) compare(left expr.Expr, op expr.Comparison, right expr.Expr) string {
	key, isColumn := left.(*expr.Column)
	literal, isLiteral := right.(*expr.Literal)
	if !isColumn || !isLiteral || f[key.ID] == "" || literal.Value.IsNull(0) {
		return ""
	}
	symbol := map[expr.Comparison]string{expr.Equal: "=", expr.Less: "<", expr.LessOrEqual: "<=", expr.Greater: ">", expr.GreaterOrEqual: ">="}[op]
	switch value := literal.Value; {
	case symbol != "" && value.Type.IsInteger():
		return fmt.Sprintf("%s %s %d", f[key.ID], symbol, value.IntAt(0))
	case op == expr.Equal && value.Type.Kind == types.KindString && plainText().MatchString(value.StringAt(0)):
		return fmt.Sprintf(`%s = "%s"`, f[key.ID], value.StringAt(0))
	}
	return ""
}
