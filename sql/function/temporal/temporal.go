// Package temporal declares the functions on dates, times, timestamps and intervals, and the ones
// that format numbers, which share their names.
//
// Many take the name of a unit, a zone or a pattern. perName turns that into code once, not for
// each row. Whatever depends only on the date is looked up in a dayTable.
package temporal

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Functions returns the family.
func Functions() []*function.Definition {
	return slices.Concat(
		current(), extractions(), sparkFields(), truncations(), dateArithmetic(), timestampArithmetic(), spans(),
		constructors(), intervalConstructors(), epochs(), zones(), formatting(), parsing(), timesOfDay(),
	)
}

// define declares a function with one example.
func define(names function.Names, doc, example, want string, overloads ...function.Overload) *function.Definition {
	return &function.Definition{Names: names, Doc: doc, Examples: []function.Example{{SQL: example, Want: want}}, Overloads: overloads}
}

var (
	text      = function.Of(types.String)
	date      = function.Of(types.Date)
	instant   = function.Of(types.TimestampTZ)
	integer   = function.Of(types.Int32)
	wallClock = uncast(types.KindTimestamp) // Spark's functions take a date or a string as an instant, never as this.
)

// uncast matches only an argument that already has one of some kinds.
func uncast(kinds ...types.Kind) function.Param {
	return function.Where(func(t types.Type) bool { return slices.Contains(kinds, t.Kind) })
}

func params(each ...function.Param) []function.Param { return each }

func isSpark(call *function.Call) bool { return call.Env.Dialect == types.Spark }

// clockOf returns the zone whose clock shows argument i. A value with no zone is read as if it were in UTC.
func clockOf(call *function.Call, i int) *datetime.Zone {
	if call.Args[i].Kind == types.KindTimestampTZ {
		return datetime.ZoneOf(call.Env.Zone)
	}
	return datetime.UTC
}

// inSessionZone declares an overload whose code needs the session's time zone.
func inSessionZone(taking []function.Param, choose func(zone *datetime.Zone) function.Overload) function.Overload {
	return function.Choose(taking, func(call *function.Call) (function.Overload, error) {
		return choose(datetime.ZoneOf(call.Env.Zone)), nil
	})
}

// ofKernel declares an overload with no adapter.
func ofKernel(result types.Type, kernel function.Kernel, taking ...function.Param) function.Overload {
	return function.Vectorized(kernel, function.Always(result), taking...)
}

// each applies a change to several overloads.
func each(overloads []function.Overload, change func(function.Overload) function.Overload) []function.Overload {
	changed := make([]function.Overload, len(overloads))
	for i, overload := range overloads {
		changed[i] = change(overload)
	}
	return changed
}
