// Package expr holds resolved, typed expressions.
//
// Expressions are immutable trees of pointers: a rewrite that changes nothing returns the same
// pointer. Every coercion is explicit, so the operands of a comparison, and the results of a CASE,
// have one type (a string's flavor and a decimal's precision may differ, but not its scale).
// Package eval runs them.
package expr

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Expr is a node of an expression.
type Expr interface {
	Type() types.Type
	// Children returns the operands. The slice must not be changed.
	Children() []Expr
	// WithChildren returns a copy over other operands.
	WithChildren(children []Expr) Expr
}

type leaf struct{}

func (leaf) Children() []Expr { return nil }

type predicate struct{}

func (predicate) Type() types.Type { return types.Bool }

// Literal is a constant.
type Literal struct {
	leaf
	// Value has one row, on the Go heap.
	Value *vector.Vector
}

// NewLiteral returns a constant from a boxed value, as [vector.Of] takes it.
func NewLiteral(t types.Type, value any) *Literal { return &Literal{Value: vector.Of(t, value)} }

// LiteralOf returns a constant that holds a copy of one row of v.
func LiteralOf(v *vector.Vector, row int) *Literal {
	b := vector.NewBuilder(nil, v.Type, 1)
	b.AppendRow(v, row)
	return &Literal{Value: b.Vector()}
}

// The boolean constants.
var (
	True  = NewLiteral(types.Bool, true)
	False = NewLiteral(types.Bool, false)
)

// Null returns a NULL of type t.
func Null(t types.Type) *Literal { return NewLiteral(t, nil) }

// IsNull reports whether the constant is NULL.
func (l *Literal) IsNull() bool { return l.Value.IsNull(0) }

func (l *Literal) Type() types.Type         { return l.Value.Type }
func (l *Literal) WithChildren([]Expr) Expr { return l }

// Parameter is a value that is fixed while an expression runs, but not when it is planned.
type Parameter struct {
	leaf
	// Index is 0 for the client's $1, and so on. A negative one is set by a plan's Bind node.
	Index    int
	DataType types.Type
	// CanFail marks the value of a subquery whose error, if it had one, is raised when the value is read.
	CanFail bool
}

// IsBound reports whether it is a subquery's value, which is known only below its Bind node.
func (p *Parameter) IsBound() bool { return p.Index < 0 }

func (p *Parameter) Type() types.Type         { return p.DataType }
func (p *Parameter) WithChildren([]Expr) Expr { return p }

// Call applies a scalar function, an operator or a cast.
type Call struct {
	Function *function.Bound
	Args     []Expr
}

// IsCast reports whether the call is a cast.
func (c *Call) IsCast() bool { return c.Function.Name == function.CastName }

func (c *Call) Type() types.Type              { return c.Function.Result }
func (c *Call) Children() []Expr              { return c.Args }
func (c *Call) WithChildren(args []Expr) Expr { return &Call{c.Function, args} }

// Lambda is an argument of a higher-order function. Its body refers to its parameters as columns.
type Lambda struct {
	Params []*Column
	Body   Expr
}

func (l *Lambda) Type() types.Type           { return l.Body.Type() }
func (l *Lambda) Children() []Expr           { return []Expr{l.Body} }
func (l *Lambda) WithChildren(c []Expr) Expr { return &Lambda{l.Params, c[0]} }

// Case gives the result of the first branch whose condition is true. Each part is evaluated only on
// the rows that reach it.
type Case struct {
	Branches []Branch
	// Else is never nil.
	Else Expr
}

// Branch is one WHEN of a [Case].
type Branch struct{ When, Then Expr }

func (c *Case) Type() types.Type { return c.Else.Type() }

func (c *Case) Children() []Expr {
	children := make([]Expr, 0, 2*len(c.Branches)+1)
	for _, branch := range c.Branches {
		children = append(children, branch.When, branch.Then)
	}
	return append(children, c.Else)
}

func (c *Case) WithChildren(children []Expr) Expr {
	branches := make([]Branch, len(children)/2)
	for i := range branches {
		branches[i] = Branch{children[2*i], children[2*i+1]}
	}
	return &Case{branches, children[len(children)-1]}
}

// Coalesce gives its first argument that is not NULL. Each is evaluated only on the rows that reach it.
type Coalesce struct{ Args []Expr }

func (c *Coalesce) Type() types.Type              { return c.Args[0].Type() }
func (c *Coalesce) Children() []Expr              { return c.Args }
func (c *Coalesce) WithChildren(args []Expr) Expr { return &Coalesce{args} }

// TypesOf returns the type of each expression.
func TypesOf[E Expr](exprs []E) []types.Type {
	all := make([]types.Type, len(exprs))
	for i, e := range exprs {
		all[i] = e.Type()
	}
	return all
}
