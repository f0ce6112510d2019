package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// maxGroupingSets is PostgreSQL's limit.
const maxGroupingSets = 4096

// A KeyFinder analyzes one key of GROUP BY, adds it to the block, and returns its position.
type KeyFinder func(ast.Expr) int

// GroupBy finds the block's keys, and the sets of them to group by.
func (k *Block) GroupBy(selection *ast.Select, find KeyFinder) {
	if selection.GroupByAll {
		k.groupByAll()
		return
	}
	if len(selection.GroupBy) == 0 {
		return
	}
	k.hasSetSyntax = slices.ContainsFunc(selection.GroupBy, func(item ast.Expr) bool { _, ok := item.(*ast.GroupingSet); return ok })
	k.sets = k.product(selection.GroupBy, find)
	if selection.GroupByDistinct {
		slices.SortStableFunc(k.sets, slices.Compare)
		k.sets = slices.CompactFunc(k.sets, slices.Equal)
	}
}

// groupByAll groups by every output that has no aggregate, unless ALL is a column's name.
func (k *Block) groupByAll() {
	set := []int{}
	if named, _ := k.input.Names.Find(catalog.Identifier{Text: "all"}); named != nil && k.b.IsSpark() {
		k.sets = [][]int{{k.AddKey(named.Value)}}
		return
	}
	for _, output := range k.Outputs.Columns {
		if read := rowset.Reads(output.Value); !read.Intersects(k.aggregated) && !read.Intersects(k.windowed) {
			set = append(set, k.AddOutputAsKey(output))
		}
	}
	// Constants beside aggregates would make an empty input give no row.
	if !k.aggregated.IsEmpty() && rowset.Reads(k.keys...).IsEmpty() {
		k.keys, set = nil, nil
	}
	k.sets = [][]int{set}
}

// product returns every way to take one set from each item, joined together.
func (k *Block) product(items []ast.Expr, find KeyFinder) [][]int {
	choices := make([][][]int, len(items))
	for i, item := range items {
		choices[i] = k.setsOf(item, find)
	}
	return k.combinations(choices)
}

func (k *Block) combinations(choices [][][]int) [][]int {
	sets := [][]int{nil}
	for _, choice := range choices {
		if len(sets)*len(choice) > maxGroupingSets {
			k.b.Failf(sqlerr.StatementTooComplex, "too many grouping sets present (maximum %d)", maxGroupingSets)
			break
		}
		var longer [][]int
		for _, set := range sets {
			for _, more := range choice {
				longer = append(longer, slices.Concat(set, more))
			}
		}
		sets = longer
	}
	for i, set := range sets {
		slices.Sort(set)
		sets[i] = slices.Compact(set)
	}
	return sets
}

func (k *Block) setsOf(item ast.Expr, find KeyFinder) [][]int {
	set, ok := item.(*ast.GroupingSet)
	if !ok {
		return [][]int{{find(item)}}
	}
	for _, key := range set.Keys {
		find(key)
	}
	var sets [][]int
	switch set.Kind {
	case ast.GroupingList:
		return k.product(set.Items, find)
	case ast.GroupingSets:
		for _, inner := range set.Items {
			sets = append(sets, k.setsOf(inner, find)...)
		}
	case ast.Rollup:
		sets = [][]int{nil}
		for _, inner := range set.Items {
			sets = slices.Insert(sets, 0, slices.Concat(sets[0], slices.Concat(k.setsOf(inner, find)...)))
		}
	case ast.Cube:
		choices := make([][][]int, len(set.Items))
		for i, inner := range set.Items {
			choices[i] = [][]int{slices.Concat(k.setsOf(inner, find)...), nil}
		}
		return k.combinations(choices)
	}
	return sets
}

// AddOutputAsKey is [Block.AddKey] for a key that is given by an output's name or position.
func (k *Block) AddOutputAsKey(output *scope.Column) int {
	output.Value = k.b.Settle(output.Value)
	if literal, ok := output.Value.(*expr.Literal); ok && !slices.Contains(k.keys, output.Value) {
		output.Value = &expr.Literal{Value: literal.Value} // It is known by its identity, which TRUE shares with every other.
	}
	// Each volatile output is a key of its own, however many are written alike.
	if typing.IsVolatile(output.Value) && !slices.Contains(k.keys, output.Value) {
		return k.newKey(output.Value)
	}
	// Two outputs that show one value are two keys in PostgreSQL, which a grouping set can tell apart.
	if k.hasSetSyntax && !k.b.IsSpark() && !slices.Contains(k.keyOutputs, output) {
		if indexOf(scope.Values(k.keyOutputs), output.Value) >= 0 {
			output.Value = &expr.Coalesce{Args: []expr.Expr{output.Value}}
		}
		k.keyOutputs = append(k.keyOutputs, output)
	}
	return k.AddKey(output.Value)
}

// AddKey returns the position of a key, which it adds unless the block has it.
func (k *Block) AddKey(value expr.Expr) int {
	if i := k.findKey(k.b.Settle(value)); i >= 0 {
		return i
	}
	return k.newKey(value)
}

func (k *Block) newKey(value expr.Expr) int {
	switch read := rowset.Reads(value); {
	case read.Intersects(k.aggregated):
		k.b.Failf(sqlerr.GroupingError, "aggregate functions are not allowed in GROUP BY")
	case read.Intersects(k.windowed):
		k.b.Failf(sqlerr.WindowingError, "window functions are not allowed in GROUP BY")
	}
	k.keys = append(k.keys, k.b.GroupKey(value))
	return len(k.keys) - 1
}

// HasKey reports whether the block groups by a value.
func (k *Block) HasKey(value expr.Expr) bool { return indexOf(k.keys, value) >= 0 }

func (k *Block) findKey(value expr.Expr) int {
	if i := slices.Index(k.keys, value); i >= 0 {
		return i
	}
	return slices.IndexFunc(k.keys, func(key expr.Expr) bool { return k.sameKey(key, value) })
}

// sameKey reports whether two expressions are one key. In Spark, x + y is y + x.
func (k *Block) sameKey(x, y expr.Expr) bool {
	if call, ok := x.(*expr.Call); ok && k.b.IsSpark() && len(call.Args) == 2 && (call.Function.Name == "+" || call.Function.Name == "*") {
		return expr.Same(x, y) || expr.Same(call.WithChildren([]expr.Expr{call.Args[1], call.Args[0]}), y)
	}
	return expr.Same(x, y)
}

func indexOf(list []expr.Expr, e expr.Expr) int {
	return slices.IndexFunc(list, func(other expr.Expr) bool { return expr.Same(other, e) })
}
