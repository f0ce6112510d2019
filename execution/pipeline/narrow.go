package pipeline

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// batchBytes is about the most that a batch should take. One of long values has fewer rows.
const batchBytes = 1 << 20

// Narrow is the operator that cuts batches of long values, for a consumer that copies them.
func Narrow(w *Worker, next Consumer) Consumer {
	return func(batch vector.Batch) error {
		size := max(batchBytes/batch.RowSize(), 1)
		if size >= batch.Len {
			return next(batch)
		}
		return w.InSlices(batch.Len, size, func(start, n int) error { return next(batch.Slice(w.Arena, start, n)) })
	}
}

// Project is the operator that evaluates expressions over the given columns.
func Project(input []*expr.Column, exprs []expr.Expr) Operator {
	mayGrow := slices.ContainsFunc(exprs, func(e expr.Expr) bool { return expr.Contains(e, makesLongValues) })
	programs := &lastCompiled[*eval.Program]{exprs: exprs}
	return func(w *Worker, next Consumer) Consumer {
		p := &projection{worker: w, program: programs.get(w, func() *eval.Program { return eval.Compile(w.Scope, input, exprs...) }), next: next}
		if !mayGrow {
			return p.push
		}
		const firstRows = 8
		p.rows = firstRows
		return p.pushInSlices
	}
}

func makesLongValues(e expr.Expr) bool {
	_, isCall := e.(*expr.Call)
	return isCall && (e.Type().IsNested() || e.Type().Layout() == types.LayoutBytes)
}

type projection struct {
	worker  *Worker
	program *eval.Program
	next    Consumer
	// rows is how many to take at once, going by the size of the last results.
	rows int
}

func (p *projection) push(batch vector.Batch) error {
	columns, err := p.program.Evaluate(batch)
	if err != nil {
		return err
	}
	results := vector.Batch{Len: batch.Len, Columns: columns}
	if p.rows > 0 {
		p.rows = max(batchBytes/results.RowSize(), 1)
	}
	return p.next(results)
}

func (p *projection) pushInSlices(batch vector.Batch) error {
	if batch.Len <= p.rows {
		return p.push(batch)
	}
	return p.worker.PushInSlices(batch, &p.rows, p.push)
}
