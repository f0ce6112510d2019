// Package overload picks the way to call a function that best fits the types of its arguments.
//
// Each overload's [function.Param] patterns are matched against the arguments, at the prices that
// package coerce sets for conversions. The cheapest wins, and of equally cheap ones the first.
package overload

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Argument is what is known of an argument before an overload is chosen.
type Argument struct {
	Type types.Type
	// Name is set for "name => value". Named arguments follow all others.
	Name string
	// IsLambda marks a lambda, which has no type until its parameters do.
	IsLambda bool
}

// Call is a call to resolve.
type Call struct {
	Arguments []Argument
	Rules     coerce.Rules
	// Dialect picks among the overloads that are limited to one.
	Dialect types.Dialect
	// IsOperator has an open operand take the other's type if it can, and refuses to guess otherwise.
	IsOperator bool
	// Ceiling is the least cost that is too high for one argument.
	Ceiling coerce.Cost
	// KeepsText refuses to read a string as something else, or the reverse, whatever the rules allow.
	KeepsText bool
}

// Slot is one parameter of the chosen overload.
type Slot struct {
	Param *function.Param
	// Argument is the position in the call of what fills it, or -1 if it takes its default.
	Argument int
	// Type is what the argument is to be converted to.
	Type types.Type
}

// Match is a chosen overload.
type Match struct {
	Overload int
	Slots    []Slot
	// Ambiguous says that an operator's open operand could as well have been of an unrelated type.
	Ambiguous bool

	rules     coerce.Rules
	variables []variable
	// neighbour is the type of the first argument that has one, which an open argument tries before others.
	neighbour types.Type
	// cost is that of the arguments that have types, and openCost that of the rest.
	cost, openCost coerce.Cost
}

// Resolve returns the best overload for a call, or nil if none fits.
func Resolve(overloads []function.Overload, call Call) *Match {
	var best *Match
	candidate, guessed := &Match{rules: call.Rules}, false
	for i := range overloads {
		overload := &overloads[i]
		if overload.Dialect != types.AnyDialect && overload.Dialect != call.Dialect {
			continue
		}
		if candidate.Overload = i; !candidate.arrange(overload, call.Arguments) || !candidate.price(call) {
			continue
		}
		switch {
		case best == nil:
			best, candidate = candidate, &Match{rules: call.Rules}
		case candidate.cost < best.cost:
			best, candidate, guessed = candidate, best, false
		case candidate.cost == best.cost:
			guessed = guessed || call.IsOperator && differInFamily(best, candidate, call.Arguments)
			if candidate.openCost < best.openCost {
				best, candidate = candidate, best
			}
		}
	}
	if best != nil {
		best.Ambiguous = guessed && best.openCost > coerce.Free && !best.readsOpenAsText(call.Arguments)
	}
	return best
}

// arrange gives each argument a slot, and reports whether the overload takes that many.
func (m *Match) arrange(overload *function.Overload, arguments []Argument) bool {
	params, extra := overload.Params, len(arguments)-len(overload.Params)
	leavesPartOfGroup := overload.Repeat > 1 && (extra > 0 || overload.Optional >= overload.Repeat) && extra%overload.Repeat != 0
	if extra < -overload.Optional || extra > 0 && overload.Repeat == 0 || leavesPartOfGroup {
		return false
	}
	m.Slots = m.Slots[:0]
	for i, argument := range arguments {
		switch {
		case argument.Name != "":
			if !m.placeNamed(params, argument.Name, i) {
				return false
			}
		case i < len(params):
			m.Slots = append(m.Slots, Slot{Param: &params[i], Argument: i})
		default:
			m.Slots = append(m.Slots, Slot{Param: m.Slots[i-overload.Repeat].Param, Argument: i})
		}
	}
	for len(m.Slots) < len(params) && params[len(m.Slots)].Default != nil {
		m.Slots = append(m.Slots, Slot{Param: &params[len(m.Slots)], Argument: -1})
	}
	return !slices.ContainsFunc(m.Slots, func(slot Slot) bool { return slot.Argument < 0 && slot.Param.Default == nil })
}

func (m *Match) placeNamed(params []function.Param, name string, argument int) bool {
	place := slices.IndexFunc(params, func(param function.Param) bool { return strings.EqualFold(param.Name, name) })
	for len(m.Slots) <= place {
		m.Slots = append(m.Slots, Slot{Param: &params[len(m.Slots)], Argument: -1})
	}
	if place < 0 || m.Slots[place].Argument >= 0 {
		return false
	}
	m.Slots[place].Argument = argument
	return true
}

// price works out each slot's type and the cost of converting to it, and reports whether all can be.
func (m *Match) price(call Call) bool {
	m.variables, m.neighbour, m.cost, m.openCost = m.variables[:0], types.Null, coerce.Free, coerce.Free
	for _, slot := range m.Slots {
		if slot.Argument < 0 {
			continue
		}
		argument := call.Arguments[slot.Argument]
		if coerce.IsOpen(m.neighbour) {
			m.neighbour = argument.Type
		}
		// Spark takes a plain expression as a lambda that ignores its parameters.
		wantsLambda := slot.Param.Shape == function.ShapeLambda
		if argument.IsLambda != wantsLambda && (argument.IsLambda || call.Dialect != types.Spark) || !m.collect(slot.Param, argument.Type, false) {
			return false
		}
	}
	for i, slot := range m.Slots {
		if slot.Argument < 0 || slot.Param.Shape == function.ShapeLambda {
			continue
		}
		given := call.Arguments[slot.Argument].Type
		wanted, cost := m.fit(slot.Param, given)
		if m.Slots[i].Type = wanted; !call.allows(cost) || !admits(slot.Param, given, wanted) {
			return false
		}
		switch {
		case !coerce.IsOpen(given):
			m.cost += cost
		case !call.IsOperator || len(m.Slots) != 2 || !isLike(wanted, call.Arguments[1-i].Type):
			m.openCost += cost
		}
	}
	return true
}

func (c Call) allows(cost coerce.Cost) bool {
	return cost < c.Ceiling && (!c.KeepsText || cost < coerce.Reinterpret || cost >= coerce.Narrow)
}

// admits applies a parameter's own limits to an argument that could be converted for it.
func admits(param *function.Param, given, wanted types.Type) bool {
	switch {
	case coerce.IsOpen(given):
		return !param.NeedsType || given.Kind != types.KindNull
	case param.Shape == function.ShapeExact && param.Accepts != nil:
		return param.Accepts(given)
	}
	return !param.IsStrict || given.Kind == wanted.Kind
}

func isLike(wanted, other types.Type) bool { return !coerce.IsOpen(other) && wanted.Kind == other.Kind }

func differInFamily(a, b *Match, arguments []Argument) bool {
	for i, argument := range arguments {
		x, y := a.Slots[i].Type, b.Slots[i].Type
		if coerce.IsOpen(argument.Type) && x.Kind != y.Kind && (!x.IsNumeric() || !y.IsNumeric()) {
			return true
		}
	}
	return false
}

func (m *Match) readsOpenAsText(arguments []Argument) bool {
	return !slices.ContainsFunc(m.Slots, func(slot Slot) bool {
		return slot.Argument >= 0 && coerce.IsOpen(arguments[slot.Argument].Type) && slot.Type.Kind != types.KindString
	})
}

// FitBody returns the type that a lambda's body is to be converted to, if it can be.
func (m *Match) FitBody(lambda *function.Param, body types.Type) (types.Type, bool) {
	param := &lambda.Parts[0]
	if param.Shape == function.ShapeVariable && m.find(param.Variable) == nil {
		m.collect(param, body, false)
	}
	wanted, cost := m.fit(param, body)
	return wanted, cost < coerce.Reinterpret
}
