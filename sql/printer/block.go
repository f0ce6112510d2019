package printer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/expr"
)

// A block is a SELECT that lacks only its select list. A node adds its clause to its input's block when
// SQL's order of clauses allows, and otherwise first wraps that block in a subquery.
type block struct {
	// values has the text of each column that the block gives. It is shared, and never changed.
	values map[expr.ColumnID]string
	from   string
	where  []string
	// grouped is set by an aggregate, even one without keys.
	grouped bool
	groupBy []string
	order   []orderKey
	limit   string
	// computed says that values has expressions which must not be written twice, or inside an aggregate.
	computed bool
}

type orderKey struct {
	value                  string
	descending, nullsFirst bool
}

func (b block) with(column *expr.Column, value string) block {
	b.values = maps.Clone(b.values)
	b.values[column.ID] = value
	return b
}

func (b block) items(columns []*expr.Column) []string {
	items := make([]string, len(columns))
	for i, column := range columns {
		items[i] = b.values[column.ID] + " AS " + ColumnName(column)
	}
	return items
}

// text finishes the SELECT. A subquery has no order, so it is sorted only for the sake of a limit.
func (b block) text(dialect Dialect, items []string, isOutermost bool) string {
	filler := "1"
	if b.grouped {
		filler = "count(*)"
	}
	text := "SELECT " + cmp.Or(strings.Join(items, ", "), filler+" AS filler") + clause(" FROM ", b.from) +
		clause(" WHERE ", strings.Join(b.where, " AND ")) + clause(" GROUP BY ", strings.Join(b.groupBy, ", "))
	if isOutermost || b.limit != "" {
		text += clause(" ORDER BY ", orderText(dialect, b.order))
	}
	return text + clause(" ", b.limit)
}

func orderText(dialect Dialect, keys []orderKey) string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = dialect.SortKey(key.value, key.descending, key.nullsFirst)
	}
	return strings.Join(texts, ", ")
}

func clause(keyword, body string) string {
	if body == "" {
		return ""
	}
	return keyword + body
}

// wrap makes a block the subquery of a new one. Its sort keys come along as columns, to be sorted by again.
func (w *writer) wrap(b block) block {
	alias := w.newAlias()
	outer := block{values: make(map[expr.ColumnID]string, len(b.values))}
	var items []string
	for _, id := range slices.Sorted(maps.Keys(b.values)) {
		name := ColumnName(&expr.Column{ID: id})
		items, outer.values[id] = append(items, b.values[id]+" AS "+name), alias+"."+name
	}
	items, order := withOrder(items, b.order)
	outer.from, outer.order = "("+b.text(w.dialect, items, false)+") AS "+alias, qualified(alias, order)
	return outer
}

// withOrder adds sort keys to a select list, and returns them under the names that they have there.
func withOrder(items []string, order []orderKey) ([]string, []orderKey) {
	named := slices.Clone(order)
	for i, key := range order {
		named[i].value = "o" + strconv.Itoa(i)
		items = append(items, key.value+" AS "+named[i].value)
	}
	return items, named
}

func qualified(alias string, order []orderKey) []orderKey {
	order = slices.Clone(order)
	for i := range order {
		order[i].value = alias + "." + order[i].value
	}
	return order
}

// open returns the block in a form that can be filtered, grouped and computed from.
func (w *writer) open(b block) block {
	if b.computed || b.limit != "" || b.from == "" {
		return w.wrap(b)
	}
	return b
}

// bare returns the block as nothing but a FROM clause.
func (w *writer) bare(b block) block {
	if len(b.where) > 0 {
		return w.wrap(b)
	}
	return w.open(b)
}
