package incremental

import (
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Clock is what a micro-batch learns of event time while it runs.
type Clock struct {
	delay        time.Duration
	latest, late atomic.Int64
}

// Watermark returns the latest event time less the delay. It is false if there was no row with a time.
func (c *Clock) Watermark() (types.Instant, bool) {
	latest, delay := c.latest.Load(), c.delay.Microseconds()
	return types.Instant(latest - delay), latest > math.MinInt64+delay
}

// LateRows counts the rows that were dropped. One that is late for several sliding windows counts for each.
func (c *Clock) LateRows() int64 { return c.late.Load() }

// An eventTime is a column whose value follows the watermark's. It tests a value for whether no row at or after a watermark can have it.
type eventTime func(value expr.Expr, watermark types.Instant) expr.Expr

func (p *planner) watermark(n *plan.Watermark) plan.Node {
	rows := p.added(n.Input, "a watermark")
	column, isColumn := n.Time.(*expr.Column)
	switch {
	case p.result.Clock != nil:
		p.refuse("a second watermark", "A stream has one clock.", "Put one watermark after a subquery that unites the sources.")
	case !isColumn:
		p.refuse("a watermark on an expression without a name", "The query could not group by it.", "Write WATERMARK expression AS name DELAY OF ...")
		return rows
	}
	clock := &Clock{delay: n.Delay}
	clock.latest.Store(math.MinInt64)
	p.result.Clock, p.times[column.ID] = clock, isBefore
	return plan.Where([]expr.Expr{observing("watermark", column, clock.observe)}, rows)
}

func isBefore(value expr.Expr, watermark types.Instant) expr.Expr {
	return expr.NewCompare(expr.Less, value, instant(value.Type(), watermark))
}

func instant(t types.Type, at types.Instant) expr.Expr {
	return &expr.Literal{Value: vector.Wrap(nil, t, []int64{int64(at)})}
}

// observing returns a condition with a side effect. It is volatile, so that the optimizer neither moves nor repeats it.
func observing(name string, argument expr.Expr, look func(a *vector.Arena, values *vector.Vector) (passes []bool)) expr.Expr {
	kernel := func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
		return vector.Wrap(c.Arena, types.Bool, look(c.Arena, vector.Flatten(c.Arena, args[0]))), nil
	}
	code := function.Implementation{Result: types.Bool, SeesNulls: true, Kernel: kernel}
	return &expr.Call{Function: &function.Bound{Implementation: code, Name: name, Volatility: function.Volatile}, Args: []expr.Expr{argument}}
}

func (c *Clock) observe(a *vector.Arena, times *vector.Vector) []bool {
	latest := int64(math.MinInt64)
	for row, at := range vector.Read[int64](a, times) {
		if at > latest && (times.Nulls == nil || !times.Nulls[row]) {
			latest = at
		}
	}
	for known := c.latest.Load(); latest > known && !c.latest.CompareAndSwap(known, latest); {
		known = c.latest.Load()
	}
	return vector.AllTrue(a, times.Len)
}

func (c *Clock) dropLate(a *vector.Arena, isLate *vector.Vector) []bool {
	passes, late := vector.Make[bool](a, isLate.Len), 0
	for row, truth := range eval.Truths(a, isLate) {
		if passes[row] = !truth; truth {
			late++
		}
	}
	c.late.Add(int64(late))
	return passes
}

// noteTimes follows the event time through a projection.
func (p *planner) noteTimes(items []plan.Item) {
	for _, item := range items {
		if follows := p.eventTimeOf(item.Value); follows != nil {
			p.times[item.Column.ID] = follows
		}
	}
}

// eventTimeOf knows the functions that round a time down, and so keep times in order.
func (p *planner) eventTimeOf(value expr.Expr) eventTime {
	if column, ok := value.(*expr.Column); ok {
		return p.times[column.ID]
	}
	call, ok := value.(*expr.Call)
	if !ok || !slices.Contains([]string{"date_trunc", "date_bin"}, call.Function.Name) && (!call.IsCast() || call.Type().Kind != types.KindDate) {
		return nil
	}
	varying := slices.DeleteFunc(slices.Clone(call.Args), func(arg expr.Expr) bool { return expr.Columns(arg).IsEmpty() })
	at := min(1, len(call.Args)-1) // Where these functions take their time.
	if len(varying) != 1 || varying[0] != call.Args[at] || !p.isWatermarked(varying[0]) {
		return nil
	}
	return func(value expr.Expr, watermark types.Instant) expr.Expr {
		args := slices.Clone(call.Args)
		args[at] = instant(args[at].Type(), watermark)
		return expr.NewCompare(expr.Less, value, call.WithChildren(args))
	}
}

// isWatermarked reports whether a value is the watermark's own time, and not one derived from it.
func (p *planner) isWatermarked(value expr.Expr) bool {
	column, ok := value.(*expr.Column)
	return ok && p.times[column.ID] != nil && expr.Same(p.times[column.ID](column, 0), isBefore(column, 0))
}

// noteWindows finds the time windows over the event time. One is over when the watermark reaches its end.
func (p *planner) noteWindows(n *plan.Generate) {
	for _, call := range n.Generators {
		if call.Function.Name == "window" && p.isWatermarked(call.Args[0]) {
			p.times[call.Columns[0].ID] = func(window expr.Expr, watermark types.Instant) expr.Expr {
				end := p.options.Syntax.Expand("($1).end", window)
				return expr.NewCompare(expr.LessOrEqual, end, instant(end.Type(), watermark))
			}
		}
	}
}

// expiry is the key of a stage by which its state expires. It is nil if there is none.
type expiry struct {
	position int
	isOver   eventTime
}

func (p *planner) expiryOf(keys []expr.Expr) *expiry {
	for position, key := range keys {
		if follows := p.eventTimeOf(key); follows != nil {
			return &expiry{position, follows}
		}
	}
	return nil
}

// over returns the [Stage.Expired] of a state that has some columns.
func (e *expiry) over(columns []*expr.Column) func(types.Instant) expr.Expr {
	if e == nil {
		return nil
	}
	return func(watermark types.Instant) expr.Expr { return e.isOver(columns[e.position], watermark) }
}

// onTime drops the rows whose state may have expired. Without the event time among the keys, none has.
func (p *planner) onTime(rows plan.Node, keys []expr.Expr) (plan.Node, *expiry) {
	expiry := p.expiryOf(keys)
	if expiry == nil {
		return rows, nil
	}
	return p.withoutLate(rows, keys[expiry.position], expiry.isOver), expiry
}

// onTimeForSessions drops the rows before the watermark, as any of them could belong to a session that has expired.
func (p *planner) onTimeForSessions(rows plan.Node, start expr.Expr, position int) (plan.Node, *expiry) {
	if !p.isWatermarked(start) {
		return rows, nil
	}
	return p.withoutLate(rows, start, isBefore), &expiry{position, func(session expr.Expr, watermark types.Instant) expr.Expr {
		return isBefore(p.options.Syntax.Expand("($1).end", session), watermark)
	}}
}

func (p *planner) withoutLate(rows plan.Node, value expr.Expr, isLate eventTime) plan.Node {
	if p.options.Watermark == nil {
		return rows
	}
	return plan.Where([]expr.Expr{observing("on_time", isLate(value, *p.options.Watermark), p.result.Clock.dropLate)}, rows)
}
