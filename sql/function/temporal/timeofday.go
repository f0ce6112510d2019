package temporal

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/pattern"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// timesOfDay declares Spark's functions on the type time.
func timesOfDay() []*function.Definition {
	clock := uncast(types.KindTime)
	readers := []function.Overload{
		function.Expands("CAST($1 AS time)", text),
		perName(1, types.Time, params(text, text), byPattern(toTimeOfDay)),
	}
	return []*function.Definition{
		define(function.Spark("to_time"), "Reads a time of day by one of Spark's patterns, or else casts to one.",
			"to_time('2.05 PM', 'h.mm a')", "14:05:00", readers...),
		define(function.Spark("try_to_time"), "Is to_time, but gives NULL for text that it cannot read.",
			"try_to_time('soon')", "NULL", function.Expands("try_cast($1 AS time)", text), readers[1].OrNull()),
		define(function.Spark("time_trunc"), "Rounds a time of day down to an hour, a minute, a second, a millisecond or a microsecond.",
			"time_trunc('minute', TIME '09:32:05.5')", "09:32:00",
			byClockUnit(types.Time, params(text, clock), func(length types.TimeOfDay) function.Overload {
				return function.Pure1(func(value types.TimeOfDay) types.TimeOfDay { return value - value%length })
			})),
		define(function.Spark("time_diff"), "Counts the whole hours, minutes, seconds, milliseconds or microseconds from one time of day to another.",
			"time_diff('hour', TIME '20:30', TIME '12:00')", "-8",
			byClockUnit(types.Int64, params(text, clock, clock), func(length types.TimeOfDay) function.Overload {
				return function.Pure2(func(from, to types.TimeOfDay) int64 { return int64((to - from) / length) })
			})),
	}
}

func toTimeOfDay(p pattern.Parsed, _ *datetime.Zone) types.TimeOfDay {
	_, clock := datetime.Split(p.WallClock)
	return clock
}

// byClockUnit declares an overload whose first argument names a unit of up to an hour.
func byClockUnit(result types.Type, taking []function.Param, choose func(length types.TimeOfDay) function.Overload) function.Overload {
	return perName(0, result, taking, func(_ *function.Call, name string) (function.Overload, error) {
		unit := datetime.UnitNamed(name)
		if unit < datetime.Microsecond || unit > datetime.Hour || !strings.EqualFold(name, unit.String()) {
			return function.Overload{}, sqlerr.New(sqlerr.InvalidParameterValue, "%q is not a unit of a time of day", name).
				WithHint("Use 'hour', 'minute', 'second', 'millisecond' or 'microsecond'.")
		}
		_, _, length := unit.Length()
		return choose(types.TimeOfDay(length)), nil
	})
}
