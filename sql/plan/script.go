package plan

import "github.com/emberhouse/emberhouse/sql/expr"

// Script runs a shell command, unless there are no rows. It writes each row to it as a line, in order,
// and gives the lines that it writes.
type Script struct {
	Input   Node
	Command string
	// Line is a string that is never NULL.
	Line   expr.Expr
	Column *expr.Column
}

func (s *Script) Output() []*expr.Column    { return []*expr.Column{s.Column} }
func (s *Script) Inputs() []Node            { return []Node{s.Input} }
func (s *Script) WithInputs(in []Node) Node { return edit(s, func(s *Script) { s.Input = in[0] }) }

func (s *Script) exprs(visit func(*expr.Expr)) Node {
	return edit(s, func(s *Script) { visit(&s.Line) })
}
