package coerce

import "github.com/emberhouse/emberhouse/sql/types"

// Cost ranks the conversions that an argument may undergo. Of a function's overloads, the cheapest wins.
type Cost int

// The costs. A few steps may be added to one, for the distance between two kinds.
const (
	Free Cost = 0
	// Relabel changes a flavor, or takes the argument by a pattern rather than by its own type.
	Relabel Cost = 2
	// Adopt gives an open value a type.
	Adopt Cost = 10
	// Widen makes an integer a longer one.
	Widen Cost = 50
	// ToPreferred converts to double precision or timestamptz, which PostgreSQL favours in their families.
	ToPreferred Cost = 100
	// ToOther converts to another wider type of the family.
	ToOther Cost = 110
	// ToReal is dear enough that a real and an integer meet in double precision.
	ToReal Cost = 250
	// Reinterpret is Spark's reading of a string as something else, or the reverse.
	Reinterpret Cost = 1000
	// Narrow may lose part of the value. Only Spark does it.
	Narrow Cost = 2000
	// Impossible needs an explicit cast.
	Impossible Cost = 1 << 30
)

// Cost is the price of passing a value of one type where a function takes another.
func (r Rules) Cost(from, to types.Type) Cost {
	switch {
	case IsOpen(from):
		return Adopt + readingRank(to)
	case haveSameShape(from, to):
		cost := Free
		for i, field := range from.Fields {
			cost = max(cost, r.Cost(field.Type, to.Fields[i].Type))
		}
		return cost
	case from.IsNested() || to.IsNested():
		return Impossible
	case from.Kind == to.Kind:
		return flavorCost(from, to)
	}
	if cost := wideningCost(from, to); cost != Impossible || !r.isSpark() {
		return cost
	}
	switch {
	case from.Kind == types.KindString || to.Kind == types.KindString:
		return Reinterpret + readingRank(to)
	case from.IsNumeric() && to.IsNumeric(), from.IsPointInTime() && to.IsPointInTime():
		return Narrow + Cost(from.Kind-to.Kind)
	}
	return Impossible
}

// readingRank orders the types that text might be read as, likeliest first.
func readingRank(t types.Type) Cost {
	switch t.Kind {
	case types.KindString:
		return 0
	case types.KindFloat64, types.KindTimestampTZ:
		return 4
	}
	return 8
}

func flavorCost(from, to types.Type) Cost {
	switch {
	case from.Flavor == to.Flavor || from.Kind == types.KindDecimal:
		return Free
	case from.Kind != types.KindInterval:
		return Relabel
	case to.Flavor == types.Plain:
		return Widen
	case from.Flavor == types.Plain:
		return Narrow
	}
	return Impossible
}

func wideningCost(from, to types.Type) Cost {
	sameFamily := from.IsNumeric() && to.IsNumeric() || from.IsPointInTime() && to.IsPointInTime()
	switch {
	case from.Kind == types.KindTime && to.Kind == types.KindInterval && to.Flavor == types.Plain:
		return ToReal
	case !sameFamily || to.Kind < from.Kind:
		return Impossible
	case to.IsInteger():
		return Widen + Cost(to.Kind-from.Kind)
	case to.Kind == types.KindFloat32:
		return ToReal
	case to.Kind == types.KindFloat64 || to.Kind == types.KindTimestampTZ:
		return ToPreferred
	}
	return ToOther
}

// Assignable reports whether a value of one type may be stored in a column of another.
func (r Rules) Assignable(from, to types.Type) bool {
	switch {
	case IsOpen(from):
		return true
	case haveSameShape(from, to):
		for i, field := range from.Fields {
			if !r.Assignable(field.Type, to.Fields[i].Type) {
				return false
			}
		}
		return true
	case to.Kind == types.KindString:
		return !from.IsNested() || !r.isSpark()
	case from.Kind == types.KindString && r.isSpark():
		// Spark has no literals for PostgreSQL's own types, so strings stand in for them.
		return r.Lenient && !to.IsNested() || to.Kind == types.KindUUID || isJSON(to)
	case to.Kind == types.KindTime && !r.isSpark():
		return from.Kind >= types.KindTime && from.Kind <= types.KindInterval
	}
	return isJSON(from) && isJSON(to) || Rules{Dialect: types.Spark}.Cost(from, to) != Impossible && from.Kind != types.KindString
}

func isJSON(t types.Type) bool { return t.Kind == types.KindJSON || t.Kind == types.KindJSONB }
