package function

import (
	"context"
	"time"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Env is what a function may know of the session. It does not change while a statement runs.
type Env struct {
	Dialect types.Dialect
	// Lenient is set when Spark's ANSI mode is off.
	Lenient bool
	// RejectsMalformed makes FAILFAST the default mode of from_json and its like, as it is for a stream of messages.
	RejectsMalformed bool
	Zone             *time.Location
	// Now is when the transaction began, and StatementStart when the statement did.
	Now, StatementStart types.Instant
	// Session is for the functions that the session itself declares, which know its type.
	Session any
	// Objects is for casts to and from regclass and its like.
	Objects Objects
}

// Objects goes between the names and OIDs of the objects that a flavor, such as regclass, stands for.
type Objects interface {
	ObjectName(kind types.Flavor, oid uint32) string
	ObjectID(kind types.Flavor, name string) (uint32, error)
}

// Context is what one call site has on one worker.
type Context struct {
	// Context is done when the statement is cancelled. Only a kernel that can take long needs to look.
	Context context.Context
	Env     *Env
	// Arena holds the result and scratch space. It is emptied after the batch.
	Arena *vector.Arena
	// Result is the bound function's result type.
	Result types.Type
	// ErrorsAreNull invites the kernel to mark failing rows NULL. If it fails anyway, it is run again a row at a time.
	ErrorsAreNull bool
	// Lambdas has the call's lambdas in order. They are left out of the kernel's arguments.
	Lambdas []Lambda

	local   any
	strings [][]string
}

// Local returns a value that lasts from batch to batch, such as a buffer or the last pattern compiled.
// A call site has one, of one type.
func Local[T any](c *Context) *T {
	if c.local == nil {
		c.local = new(T)
	}
	return c.local.(*T)
}

// Kernel computes n rows, at least one. Each argument has n rows and is flat or constant. The result may
// have any form and may share the arguments' buffers. Workers call a kernel at the same time, so its
// state belongs in [Local].
type Kernel func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error)

// Lambda evaluates a lambda's body for len(rows) sets of arguments. Set i sees the columns of the
// kernel's row rows[i]. Arguments beyond those that the lambda was written with are ignored.
type Lambda func(rows []int32, args ...*vector.Vector) (*vector.Vector, error)

// Accumulator holds an aggregate's state for many groups, which are numbered from zero. It belongs to one
// worker. Its state lives in the arena that it was made with; arguments die with the batch.
type Accumulator interface {
	// Grow makes room for that many groups in all. New ones are empty.
	Grow(groups int)
	// Add takes row i of the arguments, which are flat, into groups[i].
	Add(c *Context, groups []int32, args []*vector.Vector) error
	// Merge takes group from[i] of other, which has the same type, into group into[i], as rows that come
	// after its own. It leaves other unchanged, for several may read it at once, and keeps nothing that
	// points into it. A group may appear many times in either list.
	Merge(c *Context, other Accumulator, from, into []int32) error
	// Results returns the values of n groups from start, allocated in c.Arena. Several workers may call it
	// at once, for different groups. More rows may be added afterwards.
	Results(c *Context, start, n int) (*vector.Vector, error)
}

// Storable is an [Accumulator] whose state for a group is a value of a bounded size. What one version
// stores, every later version restores.
type Storable interface {
	Accumulator
	StateType() types.Type
	// States is Results for the states themselves.
	States(c *Context, start, n int) (*vector.Vector, error)
	// Restore gives each group of a new accumulator its state. The states are flat, and a NULL one is empty.
	Restore(c *Context, states *vector.Vector) error
}

// Totalling is an [Accumulator] that needs to know only how many rows each group has and, if its
// argument is an integer or a decimal, their sum. Generated code can work those out in its place.
type Totalling interface {
	// AddTotals takes, into each group i, counts[i] rows that add up to sums[i].
	AddTotals(sums, counts []int64)
}

// GeneratorKernel looks at n rows of arguments, which are flat, and says what they expand to.
type GeneratorKernel func(c *Context, args []*vector.Vector, n int) (Expansion, error)

// Expansion is the rows that a batch of arguments generates. They are asked for a batch at a time, so
// there may be any number.
type Expansion struct {
	// Counts has the number of rows that each row of arguments gives.
	Counts []int64
	// Values returns the result's columns for generated row positions[i], from zero, of argument row
	// rows[i]. Rows ascend, and so do positions within a row. Several workers may call it at once.
	Values func(a *vector.Arena, rows []int32, positions []int64) ([]*vector.Vector, error)
}

// WithoutNulls drops the rows in which any argument is NULL. It returns the numbers that go with the
// rows that are left, and their arguments, flat.
func WithoutNulls(a *vector.Arena, numbers []int32, args []*vector.Vector) ([]int32, []*vector.Vector) {
	batch := vector.Batch{Len: len(numbers), Columns: args}.Flatten(a)
	var nulls []bool
	for _, arg := range batch.Columns {
		nulls = vector.Either(a, nulls, arg.Nulls)
	}
	if nulls == nil {
		return numbers, batch.Columns
	}
	present := vector.SelectOthers(a, nulls)
	for i, arg := range batch.Columns {
		arg = arg.Copy(a)
		arg.Nulls = nil
		batch.Columns[i] = present.Apply(a, arg)
	}
	return present.Numbers(a, numbers), batch.Columns
}
