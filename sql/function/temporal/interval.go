package temporal

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func intervalConstructors() []*function.Definition {
	all := []datetime.Unit{datetime.Year, datetime.Month, datetime.Week, datetime.Day, datetime.Hour, datetime.Minute, datetime.Second}
	return []*function.Definition{
		define(function.Both("make_interval"), "Makes an interval of years, months, weeks, days, hours, mins and secs, any of which may be left out.",
			"make_interval(1, 2, 0, 3)", "1 year 2 mons 3 days",
			fromCounts(types.Interval, all, postgresSeconds).In(types.Postgres), fromCounts(types.Interval, all, sparkSeconds).In(types.Spark).OrNullIfLenient()),
		define(function.Spark("try_make_interval"), "Is make_interval, but gives NULL for an interval that is too long.",
			"try_make_interval(2147483647)", "NULL", fromCounts(types.Interval, all, sparkSeconds).OrNull()),
		define(function.Spark("make_ym_interval"), "Makes a year-month interval of years and months.",
			"make_ym_interval(1, 2)", "1 year 2 mons", fromCounts(types.YearMonth, all[:2], sparkSeconds)),
		define(function.Spark("make_dt_interval"), "Makes a day-time interval of days, hours, minutes and seconds.",
			"make_dt_interval(1, 2, 3, 4.5)", "1 day 02:03:04.5", fromCounts(types.DayTime, all[3:], sparkSeconds)),
	}
}

// fromCounts makes an interval from a count of each of some units, all optional.
func fromCounts(result types.Type, units []datetime.Unit, seconds function.Param) function.Overload {
	overload := ofKernel(result, func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		counts := make([][]int64, len(args))
		for i, arg := range args {
			counts[i] = readMicros(c.Arena, arg)
		}
		return function.Collect(c, n, func(row int) (sum types.Duration, err error) {
			for i := 0; i < len(counts) && err == nil; i++ {
				if count := counts[i][row]; count != 0 {
					sum, err = addCount(sum, count, units[i])
				}
			}
			if err != nil {
				return sum, err
			}
			return datetime.FitInterval(sum, result)
		})
	})
	for _, unit := range units {
		param := integer.Named(unit.String() + "s")
		switch unit {
		case datetime.Minute:
			param.Name = "mins"
		case datetime.Second:
			param = seconds.Named("secs")
		}
		if param.Default = 0; param.Type.IsFloat() {
			param.Default = 0.0
		}
		overload.Params = append(overload.Params, param)
	}
	overload.Optional = len(units)
	return overload
}

// addCount adds a 32-bit count of a unit, which cannot overflow by itself, or seconds given in microseconds.
func addCount(sum types.Duration, count int64, unit datetime.Unit) (types.Duration, error) {
	if unit == datetime.Second {
		unit = datetime.Microsecond
	}
	months, days, micros := unit.Length()
	part, err := datetime.NewInterval(count*months, count*days, count*micros)
	if err != nil || count == math.MinInt64 {
		return sum, datetime.ErrIntervalRange
	}
	return datetime.AddIntervals(sum, part)
}
