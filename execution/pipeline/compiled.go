package pipeline

import (
	"slices"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/expr"
)

// lastCompiled keeps what an operator's first worker made of some expressions, for its next run. A recursion may have
// very many runs of a few rows.
type lastCompiled[T any] struct {
	exprs []expr.Expr
	last  atomic.Pointer[compiledBy[T]]
}

type compiledBy[T any] struct {
	worker   *Worker
	compiled T
}

func (c *lastCompiled[T]) get(w *Worker, compile func() T) T {
	if last := c.last.Load(); last != nil && last.worker == w && !slices.ContainsFunc(c.exprs, variesByRun) {
		return last.compiled
	}
	compiled := compile()
	if w.Index == 0 {
		c.last.Store(&compiledBy[T]{w, compiled})
	}
	return compiled
}

func variesByRun(e expr.Expr) bool { return expr.ReadsBoundValue(e) || !expr.IsDeterministic(e) }
