package join

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// prober is one worker's part of a join. It has a consumer for each family of kinds.
type prober struct {
	*matcher
	next pipeline.Consumer
	// matchedRight is nil unless the join needs to know which right rows have a match.
	matchedRight []bool
}

func (t *Table) newProber(w *pipeline.Worker, matchedRight []bool, next pipeline.Consumer) *prober {
	return &prober{t.newMatcher(w, t.index), next, matchedRight}
}

func (p *prober) consumer() pipeline.Consumer {
	if p.elements != nil {
		return p.elements.inSlices(p.worker, p.consumerOfKind())
	}
	return p.consumerOfKind()
}

func (p *prober) consumerOfKind() pipeline.Consumer {
	switch t := p.table; {
	case t.padsLeftRows():
		return p.pushOuter
	case t.is(plan.SemiJoin, plan.AntiJoin):
		return p.pushSemi
	case t.is(plan.RightSemiJoin, plan.RightAntiJoin):
		return p.pushRightSemi
	case t.is(plan.MarkJoin):
		return (&marker{prober: p}).push
	}
	return p.pushInner
}

// emit gives a row for each pair. For a mark join, mark is the one column that neither input has.
func (p *prober) emit(batch vector.Batch, found pairs, mark *vector.Vector) error {
	a := p.worker.Arena
	n := found.left.Len(batch.Len)
	if n == 0 {
		return nil
	}
	return p.next(p.table.output(a, found.right, n, func(wanted int) *vector.Vector {
		if position := p.table.fromLeft[wanted]; position >= 0 {
			return found.left.Apply(a, batch.Columns[position])
		}
		return mark
	}))
}

func (p *prober) noteRight(found pairs) {
	if p.matchedRight != nil {
		for _, row := range found.right {
			p.matchedRight[row] = true
		}
	}
}

func (p *prober) pushInner(batch vector.Batch) error {
	if p.isCrossWithFew(batch) {
		return p.emitForEachRight(batch)
	}
	c, err := p.candidates(batch)
	if err != nil {
		return err
	}
	return p.each(batch, c, func(found pairs) error {
		p.noteRight(found)
		return p.emit(batch, found, nil)
	})
}

func (p *prober) pushSemi(batch vector.Batch) error {
	matched, err := p.exists(batch)
	if err != nil {
		return err
	}
	if p.table.is(plan.AntiJoin) {
		kernel.Not(matched, matched)
	}
	return p.emit(batch, pairs{left: vector.Select(p.worker.Arena, matched)}, nil)
}

func (p *prober) pushRightSemi(batch vector.Batch) error {
	c, err := p.candidates(batch)
	if err != nil {
		return err
	}
	if unmatched, areFew := p.fewUnmatched(batch, c); areFew {
		return p.tryUnmatched(batch, unmatched)
	}
	if p.filter != nil || c.ends == nil || p.index.member != nil {
		return p.each(batch, c, func(found pairs) error {
			p.noteRight(found)
			return nil
		})
	}
	// Without conditions a group matches as a whole, so each is visited once.
	for i, begin := range c.begins {
		for place := begin; place < c.ends[i]; place++ {
			row := place
			if p.index.order != nil {
				row = p.index.order[place]
			}
			if p.matchedRight[row] {
				break
			}
			p.matchedRight[row] = true
		}
	}
	return nil
}

// pushOuter gives every left row, in order, beside its matches or else beside the table's row of NULLs.
func (p *prober) pushOuter(batch vector.Batch) error {
	c, err := p.candidates(batch)
	if err != nil {
		return err
	}
	if c.ends == nil || p.table.is(plan.SingleJoin) {
		return p.emitOneEach(batch, c)
	}
	a, nullRow := p.worker.Arena, int32(p.table.rows.Len)
	next := int32(0) // The first left row that has not been given.
	padded := func(left, right []int32, end int32) error {
		size := len(left) + int(end-next)
		rows, matches := vector.Make[int32](a, size)[:0], vector.Make[int32](a, size)[:0]
		for i := 0; i < len(left) || next < end; {
			if i < len(left) && left[i] <= next {
				rows, matches, next = append(rows, left[i]), append(matches, right[i]), left[i]+1
				i++
			} else {
				rows, matches = append(rows, next), append(matches, nullRow)
				next++
			}
		}
		return p.worker.EachBatch(len(rows), func(start, n int) error {
			return p.emit(batch, pairs{vector.Selection{Rows: rows[start : start+n]}, matches[start : start+n]}, nil)
		})
	}
	err = p.each(batch, c, func(found pairs) error {
		p.noteRight(found)
		return padded(found.left.Rows, found.right, found.left.Rows[len(found.right)-1]+1)
	})
	if err != nil {
		return err
	}
	return padded(nil, nil, int32(batch.Len))
}

// emitOneEach serves where a left row has at most one match, so that the left columns pass through untouched.
func (p *prober) emitOneEach(batch vector.Batch, c candidates) error {
	a, nullRow := p.worker.Arena, int32(p.table.rows.Len)
	matches := vector.Make[int32](a, batch.Len)
	kernel.Fill(matches, nullRow)
	err := p.each(batch, c, func(found pairs) error {
		p.noteRight(found)
		for i, row := range found.left.Positions(a, batch.Len) {
			if matches[row] != nullRow {
				return ErrManyRows
			}
			matches[row] = found.right[i]
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.emit(batch, pairs{right: matches}, nil)
}

// ErrManyRows is the failure of a scalar subquery.
var ErrManyRows = sqlerr.New(sqlerr.CardinalityViolation, "more than one row returned by a subquery used as an expression")
