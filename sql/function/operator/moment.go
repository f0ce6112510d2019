package operator

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/bounded"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// days is a count of days: any integer up to an int, and in Spark nothing that would be cast to one.
var days = function.Where(func(t types.Type) bool { return t.IsInteger() && t.Kind <= types.KindInt32 })

func temporalAdditions() []function.Overload {
	overloads := slices.Concat(moves(add), []function.Overload{function.Row2(datetime.Join)})
	for _, overload := range overloads {
		overloads = append(overloads, swapped(overload))
	}
	return append(overloads, combineIntervals(datetime.AddIntervals))
}

func temporalSubtractions() []function.Overload {
	return slices.Concat([]function.Overload{
		function.Choose(function.Params(types.Date, types.Date), daysBetween),
		function.Choose(function.Params(types.TimestampTZ, types.TimestampTZ), timeBetween),
		function.Choose(function.Params(types.Timestamp, types.Timestamp), timeBetween),
		function.Pure2(func(a, b types.TimeOfDay) types.Duration { return types.Duration{Micros: int64(a - b)} }),
		function.Row2(func(day types.Day, clock types.TimeOfDay) (types.WallClock, error) { return datetime.Join(day, -clock) }),
		combineIntervals(datetime.SubtractIntervals),
	}, moves(subtract))
}

// swapped takes an overload's two arguments the other way round.
func swapped(o function.Overload) function.Overload {
	bind := o.Bind
	o.Params = []function.Param{o.Params[1], o.Params[0]}
	o.Bind = func(call *function.Call) (function.Implementation, error) {
		turned := *call
		turned.Args, turned.Constants = []types.Type{call.Args[1], call.Args[0]}, []*vector.Vector{call.Constants[1], call.Constants[0]}
		implementation, err := bind(&turned)
		kernel := implementation.Kernel
		implementation.Kernel = func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			operands := c.Arena.Vectors(2)
			operands[0], operands[1] = args[1], args[0]
			return kernel(c, operands, n)
		}
		return implementation, err
	}
	return o
}

// moves are the ways to take a date or a time forward or back.
func moves(op operation) []function.Overload {
	by := func(t types.Type, choose func(mover) function.Overload) function.Overload {
		return function.Choose([]function.Param{function.Of(t), function.AnyInterval}, func(call *function.Call) (function.Overload, error) {
			m := mover{op, call.Args[1], datetime.ZoneOf(call.Env.Zone), call.Env}
			return choose(m).Adjust(m.tryingFixedStep), nil
		})
	}
	return []function.Overload{
		MoveDays(bounded.Operation(op)), by(types.TimestampTZ, mover.instant), by(types.Timestamp, mover.wallClock),
		by(types.Date, mover.date), by(types.Time, mover.time),
	}
}

// MoveDays adds a number of days to a date, or subtracts it.
func MoveDays(op bounded.Operation) function.Overload {
	byRow := function.Row2(func(day types.Day, count int32) (types.Day, error) {
		return datetime.AddDays(day, op.Exact(0, int64(count)).Int64())
	})
	return tryingBounds(byRow.Taking(function.Of(types.Date), days), op)
}

// DaysBetween subtracts one date from another.
func DaysBetween() function.Overload {
	return tryingBounds(function.Row2(func(a, b types.Day) (int32, error) {
		if !datetime.IsFiniteDay(a) || !datetime.IsFiniteDay(b) {
			return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, "cannot subtract infinite dates")
		}
		if difference := int64(a) - int64(b); difference == int64(int32(difference)) {
			return int32(difference), nil
		}
		return 0, datetime.ErrDateRange
	}), bounded.Subtract)
}

// tryingBounds runs an overload's own kernel only when bounds do not show that its operands are finite and its result fits.
func tryingBounds(o function.Overload, op bounded.Operation) function.Overload {
	return o.Adjust(func(call *function.Call, implementation *function.Implementation) {
		byRow, leftRange, rightRange := implementation.Kernel, bounded.RangeOf(call.Args[0]), bounded.RangeOf(call.Args[1])
		implementation.Kernel = func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			if left, right := bounded.Within(c.Arena, args[0], leftRange), bounded.Within(c.Arena, args[1], rightRange); left != nil && right != nil {
				if out := op.Apply(c.Arena, left, right, c.Result); out != nil {
					return out, nil
				}
			}
			return byRow(c, args, n)
		}
	})
}

// mover adds or subtracts intervals of one type.
type mover struct {
	op       operation
	interval types.Type
	zone     *datetime.Zone
	env      *function.Env
}

// tryingFixedStep turns a move by a constant number of microseconds into an addition, where bounds show that none fails.
func (m mover) tryingFixedStep(call *function.Call, implementation *function.Implementation) {
	from, result := call.Args[0], implementation.Result
	micros, ok := m.fixedStep(call.Constants[1], result)
	if !ok {
		return
	}
	byRow, unit := implementation.Kernel, int64(1)
	if from.Kind == types.KindDate {
		unit = types.MicrosPerDay
	}
	implementation.Kernel = func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out := bounded.Within(c.Arena, args[0], bounded.RangeOf(from))
		if out != nil {
			out = bounded.Scale(c.Arena, out, unit, result)
		}
		if out != nil {
			out = bounded.Operation(m.op).Apply(c.Arena, out, bounded.Constant(c.Arena, micros, n), result)
		}
		if out == nil {
			return byRow(c, args, n)
		}
		return out, nil
	}
}

// fixedStep returns the length of a constant interval, if that is the same from any starting point.
func (m mover) fixedStep(interval *vector.Vector, result types.Type) (micros int64, ok bool) {
	offset, isFixed := m.zone.FixedOffset()
	if interval == nil || interval.IsNull(0) || result.Kind != types.KindTimestamp && (result.Kind != types.KindTimestampTZ || !isFixed || offset != 0) {
		return 0, false
	}
	by := interval.DurationAt(0)
	micros, ok = datetime.MultiplyAdd(int64(by.Days), types.MicrosPerDay, by.Micros)
	// Steps in opposite directions could leave the range and come back.
	return micros, ok && by.Months == 0 && (by.Days == 0 || by.Micros == 0 || by.Days < 0 == (by.Micros < 0))
}

func moving[From, To function.Value](m mover, move func(From, types.Duration) (To, error)) function.Overload {
	isDayTime := m.interval.Flavor == types.FlavorDayTime
	return function.Row2(func(from From, by types.Duration) (to To, err error) {
		if isDayTime {
			by = datetime.JustifyHours(by)
		}
		if m.op == subtract {
			if by, err = datetime.NegateInterval(by); err != nil {
				return to, err
			}
		}
		return move(from, by)
	})
}

func (m mover) wallClock() function.Overload { return moving(m, datetime.Add) }

func (m mover) instant() function.Overload {
	return moving(m, func(instant types.Instant, by types.Duration) (types.Instant, error) {
		return m.zone.Add(instant, by, m.env.Dialect)
	})
}

func (m mover) time() function.Overload {
	return moving(m, func(clock types.TimeOfDay, by types.Duration) (types.TimeOfDay, error) {
		return types.TimeOfDay(datetime.FloorMod(int64(clock)+by.Micros%types.MicrosPerDay, types.MicrosPerDay)), nil
	})
}

// date gives a timestamp in PostgreSQL. In Spark it gives a date, unless the interval's type has hours or less.
func (m mover) date() function.Overload {
	fromMidnight := func(day types.Day, by types.Duration) (types.WallClock, error) {
		midnight, err := datetime.Join(day, 0)
		if err != nil {
			return 0, err
		}
		return datetime.Add(midnight, by)
	}
	switch {
	case m.env.Dialect != types.Spark:
		return moving(m, fromMidnight)
	case m.interval.To > types.UnitDay:
		return moving(m, func(day types.Day, by types.Duration) (types.Instant, error) {
			midnight, err := datetime.Join(day, 0)
			if err != nil {
				return 0, err
			}
			return m.zone.Add(m.zone.Instant(midnight, types.Spark), by, types.Spark)
		})
	}
	return moving(m, func(day types.Day, by types.Duration) (types.Day, error) {
		if by.Micros != 0 && !m.env.Lenient {
			return 0, sqlerr.New(sqlerr.InvalidParameterValue, "cannot add hours, minutes or seconds to a date").WithHint("Cast the date to a timestamp first.")
		}
		moved, err := fromMidnight(day, by)
		return datetime.DayOf(moved), err
	})
}

func daysBetween(call *function.Call) (function.Overload, error) {
	if call.Env.Dialect != types.Spark {
		return DaysBetween(), nil
	}
	wholeDays := types.DayTime
	wholeDays.To = types.UnitDay
	return function.Row2(func(a, b types.Day) (types.Duration, error) {
		micros, fits := datetime.MultiplyAdd(int64(a)-int64(b), types.MicrosPerDay, 0)
		if !fits {
			return types.Duration{}, datetime.ErrIntervalRange
		}
		return types.Duration{Micros: micros}, nil
	}).Returning(wholeDays), nil
}

// timeBetween is elapsed time in PostgreSQL. In Spark it is the difference of the clock's readings.
func timeBetween(call *function.Call) (function.Overload, error) {
	zone, isSpark, result := datetime.UTC, call.Env.Dialect == types.Spark, types.Interval
	if isSpark {
		result = types.DayTime
	}
	if isSpark && call.Args[0].Kind == types.KindTimestampTZ {
		zone = datetime.ZoneOf(call.Env.Zone)
	}
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, results := vector.New[types.Duration](c.Arena, result, n)
		ends, starts := vector.Read[types.Instant](c.Arena, args[0]), vector.Read[types.Instant](c.Arena, args[1])
		for i := range results {
			later, earlier := int64(ends[i]), int64(starts[i])
			if !datetime.IsFinite(later) || !datetime.IsFinite(earlier) {
				return nil, sqlerr.New(sqlerr.DatetimeFieldOverflow, "cannot subtract infinite timestamps")
			}
			if zone != datetime.UTC {
				later, earlier = int64(zone.WallClock(ends[i])), int64(zone.WallClock(starts[i]))
			}
			micros, days := later-earlier, int64(0)
			if (micros > later) != (earlier < 0) {
				return nil, datetime.ErrIntervalRange
			}
			if !isSpark {
				days = micros / types.MicrosPerDay
			}
			results[i] = types.Duration{Days: int32(days), Micros: micros - days*types.MicrosPerDay}
		}
		return out, nil
	}, function.Always(result)), nil
}
