package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A session is a call to session_window, and the column that will have each row's session.
type session struct {
	column *expr.Column
	// start is the row's time, and end that plus the gap.
	start, end expr.Expr
	place      func(*plan.Sessions) plan.Node
}

// GroupBySession gives the block its session window, unless it has one. When the other keys are known, place
// is to return the plan that works the sessions out.
func (k *Block) GroupBySession(start, end expr.Expr, place func(*plan.Sessions) plan.Node) {
	if k.session == nil {
		bounds := types.Struct(types.Field{Name: "start", Type: start.Type()}, types.Field{Name: "end", Type: start.Type()})
		k.session = &session{k.b.Columns.New("session_window", bounds), start, end, place}
	}
}

// Session returns the column of the block's session window if its rows end as given, and otherwise nil.
func (k *Block) Session(end expr.Expr) *expr.Column {
	if k.session == nil || !expr.Same(k.session.end, end) {
		return nil
	}
	return k.session.column
}

func (k *Block) addSessions(input plan.Node) plan.Node {
	s := k.session
	others := slices.DeleteFunc(slices.Clone(k.keys), func(key expr.Expr) bool { return key == s.column })
	return s.place(&plan.Sessions{Input: input, Keys: others, Start: s.start, End: s.end, Column: s.column})
}
