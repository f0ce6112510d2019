package ast

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Call is a call to a function of any kind. count(*) has a [Star] as its one argument.
//
// Syntax with keywords arrives as a call too, from both grammars alike:
//
//	COALESCE, NULLIF, GREATEST, LEAST, GROUPING   the same names
//	EXTRACT(f FROM x)                             extract('f', x)
//	SUBSTRING(s FROM a FOR b)                     substring(s, a, b)
//	POSITION(a IN s)                              position(a, s)
//	OVERLAY(s PLACING r FROM a FOR b)             overlay(s, r, a, b)
//	TRIM(BOTH | LEADING | TRAILING c FROM s)      PostgreSQL's btrim, ltrim or rtrim(s, c)
//	x AT TIME ZONE z                              timezone(z, x)
//	(a, b) OVERLAPS (c, d)                        overlaps(a, b, c, d)
//	TIMESTAMPADD(DAY, n, x), DATEADD(DAY, n, x)   timestampadd('DAY', n, x), and timestampdiff likewise
//	CURRENT_DATE, CURRENT_USER, LOCALTIME(3) ...  the same names, with Niladic set
type Call struct {
	Position
	Name      Name
	Arguments []Expr
	// Dialect, when set, is the dialect whose function is meant whatever the session's.
	Dialect types.Dialect
	// Definition, which only a program sets, is the function itself. No other may share its name.
	Definition *function.Definition
	// Niladic marks a keyword such as CURRENT_DATE. In Spark a column of that name comes first.
	Niladic bool
	// Label, when set, names the call's column in PostgreSQL, for syntax that is not called what its function is.
	Label string
	// Variadic says that the last argument is an array marked VARIADIC.
	Variadic bool

	Distinct bool
	// OrderBy is the ORDER BY inside the parentheses or, if WithinGroup is set, after WITHIN GROUP.
	OrderBy     []SortKey
	WithinGroup bool
	Filter      Expr
	IgnoreNulls bool
	Over        *Window
}

// NamedArgument is "name => value" among a call's arguments.
type NamedArgument struct {
	Position
	Name  Identifier
	Value Expr
}

// NullOrder says where NULLs sort.
type NullOrder uint8

// The places for NULLs. The default depends on the dialect and the direction.
const (
	NullsDefault NullOrder = iota
	NullsFirst
	NullsLast
)

// SortKey is one item of ORDER BY. Spark's ORDER BY ALL is a lone key that names a column "all".
type SortKey struct {
	Expr       Expr
	Descending bool
	Nulls      NullOrder
}

// Window follows OVER, or is defined in a WINDOW clause.
type Window struct {
	Position
	// Base is the named window that this one is or extends.
	Base        Identifier
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame
}

// NamedWindow is one definition of a WINDOW clause.
type NamedWindow struct {
	Name   Identifier
	Window *Window
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The frame units.
const (
	RowsFrame FrameUnit = iota
	RangeFrame
	GroupsFrame
)

// Exclusion is what EXCLUDE leaves out of a frame.
type Exclusion uint8

// The exclusions.
const (
	ExcludeNothing Exclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// Frame is the part of a partition that a window function sees. Without BETWEEN, End is the current row.
type Frame struct {
	Unit       FrameUnit
	Start, End Bound
	Exclude    Exclusion
}

// BoundKind is where a frame starts or ends.
type BoundKind uint8

// The bounds, in row order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Bound is one end of a frame. Preceding and Following have an Offset.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

// NewCall makes a plain call to the built-in function that some syntax stands for.
func NewCall(position Position, name string, arguments ...Expr) *Call {
	return &Call{Position: position, Name: NewName(position, name), Arguments: arguments}
}
