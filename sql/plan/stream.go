package plan

import (
	"time"

	"github.com/emberhouse/emberhouse/sql/expr"
)

// The nodes in this file appear only in the query of a stream, until that is cut into stages.

// Watermark passes its input on. It allows a stream to drop rows that are more than Delay behind the latest Time.
type Watermark struct {
	Input Node
	Time  expr.Expr
	Delay time.Duration
}

func (w *Watermark) Output() []*expr.Column    { return w.Input.Output() }
func (w *Watermark) Inputs() []Node            { return []Node{w.Input} }
func (w *Watermark) WithInputs(in []Node) Node { return &Watermark{in[0], w.Time, w.Delay} }

func (w *Watermark) exprs(visit func(*expr.Expr)) Node {
	return edit(w, func(w *Watermark) { visit(&w.Time) })
}

// Sessions gives each row the bounds of its session: the rows with the same Keys whose times from Start to End overlap or touch.
type Sessions struct {
	Input      Node
	Keys       []expr.Expr
	Start, End expr.Expr
	Column     *expr.Column
}

func (s *Sessions) Output() []*expr.Column {
	return append(append([]*expr.Column(nil), s.Input.Output()...), s.Column)
}

func (s *Sessions) Inputs() []Node            { return []Node{s.Input} }
func (s *Sessions) WithInputs(in []Node) Node { return edit(s, func(s *Sessions) { s.Input = in[0] }) }

func (s *Sessions) exprs(visit func(*expr.Expr)) Node {
	return edit(s, func(s *Sessions) {
		s.Keys = visitList(s.Keys, visit)
		visit(&s.Start)
		visit(&s.End)
	})
}
