package explain

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/secret"
)

// Operator is a plan's node for a program to draw. It refers to nothing of the plan.
type Operator struct {
	// Kind is a word, such as Join, and Detail the rest of what EXPLAIN says.
	Kind, Detail string
	// Measured is nil unless the node has run with a profile.
	Measured *plan.Measurement
	Inputs   []*Operator
}

// Graph describes an optimized plan. The profile may be nil.
func Graph(n plan.Node, profile plan.Profile) *Operator {
	const longestDetail = 400
	kind := reflect.TypeOf(n).Elem().Name()
	detail := strings.TrimPrefix(title(n), kind+" ")
	if scan, ok := n.(*plan.Scan); ok {
		detail = words(detail, clause("where", conjunction(scan.Filters)))
	}
	operator := &Operator{Kind: kind, Detail: fmt.Sprintf("%.*s", longestDetail, secret.URLs(detail)), Measured: profile[n]}
	for _, input := range n.Inputs() {
		operator.Inputs = append(operator.Inputs, Graph(input, profile))
	}
	return operator
}
