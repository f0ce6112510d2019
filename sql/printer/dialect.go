package printer

import (
	"fmt"
	"strings"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Dialect is what another engine can express with exactly our meaning. A method that is not sure returns
// an error, usually from [Cannot], and the node that asked stays with us.
//
// It is enough for scans, filters, projections, aggregates, sorts and limits. Text that stands for a value
// must be safe as an operand: a name, a call, or in parentheses.
type Dialect interface {
	// Table returns the FROM item that reads a scan's table under an alias, and the value of each of the
	// scan's columns, qualified by that alias. The printer deals with the scan's filters.
	Table(scan *plan.Scan, alias string) (from string, columns []string, err error)
	// Literal writes the one row of value, which may be NULL.
	Literal(value *vector.Vector) (string, error)
	// Call writes a scalar function, an operator, a cast, an aggregate or a window function.
	Call(call Call) (string, error)
	// Key returns a value in a form that is equal to others, and if ordered also less and greater, just when
	// ours is. It might add a collation. It is asked of whatever is compared, grouped or sorted.
	Key(value Operand, ordered bool) (string, error)
	// NotDistinct writes IS NOT DISTINCT FROM between two keys.
	NotDistinct(left, right string) string
	// SortKey writes one item of ORDER BY. [StandardSortKey] serves where there is NULLS FIRST.
	SortKey(key string, descending, nullsFirst bool) string
	// Limit writes the clause that skips offset rows and keeps count, or all the rest if that is negative.
	Limit(count, offset int64) (string, error)
}

// Relational is a dialect that also takes joins, unions, windows, generators, subqueries and lambdas.
type Relational interface {
	Dialect
	// Join returns the words for an inner, left, right, full, semi or anti join.
	Join(kind plan.JoinKind) string
	// Generate writes what follows a FROM item to put a generator's rows beside it. The generated columns
	// go by the given names under the alias, and ordinality is the value that counts them from 1.
	Generate(call Call, n *plan.Generate, alias string, names []string) (clause, ordinality string, err error)
	// Pinned returns a condition in a form that the engine does not move below a join. Shared rows that
	// are filtered by one are computed only once.
	Pinned(condition string) string
}

// Operand is an expression with its text.
type Operand struct {
	expr.Expr
	SQL string
}

// Constant returns the operand's value if it is the same on every row, and otherwise nil.
func (o Operand) Constant() *vector.Vector {
	if literal, ok := o.Expr.(*expr.Literal); ok {
		return literal.Value
	}
	return nil
}

// Call is a call whose arguments have been written. The function's name and variant say what it does.
type Call struct {
	Kind     function.Kind
	Function *function.Bound
	Args     []Operand

	// Distinct, Filter and OrderBy are an aggregate's. The last two are the text of a condition and of sort
	// keys, or empty. With Distinct the arguments are keys.
	Distinct        bool
	Filter, OrderBy string
	// Window and Frame, for a call over a window, are what goes inside OVER (...).
	Window, Frame string
}

// Texts returns the text of each argument.
func (c Call) Texts() []string {
	texts := make([]string, len(c.Args))
	for i, arg := range c.Args {
		texts[i] = arg.SQL
	}
	return texts
}

// Apply writes name(args) with the call's DISTINCT, ORDER BY, FILTER and OVER, in the standard's syntax.
func (c Call) Apply(name string, args ...string) string {
	text := strings.Join(args, ", ") + clause(" ORDER BY ", c.OrderBy)
	if c.Distinct {
		text = "DISTINCT " + text
	}
	text = name + "(" + text + ")"
	if c.Filter != "" {
		text += " FILTER (WHERE " + c.Filter + ")"
	}
	if c.Kind == function.Window {
		text += " OVER (" + strings.TrimSpace(c.Window+" "+c.Frame) + ")"
	}
	return text
}

// Refuse returns the error for a call that the dialect does not have.
func (c Call) Refuse() error {
	argumentTypes := make([]string, len(c.Args))
	for i, arg := range c.Args {
		argumentTypes[i] = arg.Type().String()
	}
	if c.Function.Name == function.CastName {
		return Cannot("the cast from %s to %s", argumentTypes[0], c.Function.Result)
	}
	return Cannot("%s(%s)", c.Function.Name, strings.Join(argumentTypes, ", "))
}

// StandardSortKey writes a sort key as the SQL standard does.
func StandardSortKey(key string, descending, nullsFirst bool) string {
	if descending {
		key += " DESC"
	}
	if nullsFirst {
		return key + " NULLS FIRST"
	}
	return key + " NULLS LAST"
}

// Refusal says that a plan cannot be printed. Any other error of a dialect is a failure.
type Refusal struct {
	// What names the obstacle, as in "type uuid".
	What string
}

// Cannot returns a [Refusal].
func Cannot(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

func (r *Refusal) Error() string { return "cannot print " + r.What }
