package cast

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/bounded"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// temporal casts among dates, times, timestamps and intervals. Most go by way of a timestamp without a zone.
func (r Rules) temporal(from, to types.Type) conversion {
	plain := types.Type{Kind: to.Kind}
	switch {
	case to.Kind == types.KindInterval:
		return toInterval(from, to)
	case to.Length > 0:
		return through(r.choose(from, plain), plain, eachRow(func(micros int64) (int64, error) { return roundMoment(micros, to) }))
	case from.Kind == to.Kind:
		return lossless(relabel)
	case from.Kind == types.KindInterval && to.Kind == types.KindTime:
		return eachRow(func(value types.Duration) (types.TimeOfDay, error) {
			return types.TimeOfDay(datetime.FloorMod(value.Micros, types.MicrosPerDay)), nil
		})
	case from.Kind == types.KindInterval || from.Kind == types.KindTime || from.Kind == types.KindDate && to.Kind == types.KindTime:
		return conversion{}
	case from.Kind == types.KindTimestamp:
		return r.fromWallClock(to)
	case to.Kind == types.KindTimestamp:
		return r.toWallClock(from)
	}
	first, second := r.toWallClock(from), r.fromWallClock(to)
	both := through(first, types.Timestamp, second)
	both.Lossless = first.Lossless && second.Lossless
	return both
}

func (r Rules) toWallClock(from types.Type) conversion {
	if from.Kind == types.KindDate {
		checked := eachRow(func(day types.Day) (types.WallClock, error) { return datetime.Join(day, 0) })
		return conversion{Lossless: true, Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			if out := bounded.Scale(c.Arena, args[0], types.MicrosPerDay, c.Result); out != nil {
				return out, nil
			}
			return checked.Kernel(c, args, n)
		}}
	}
	zone := r.zone()
	if offset, isFixed := zone.FixedOffset(); isFixed && offset == 0 {
		return lossless(relabel)
	}
	return inLoop(func(out []types.WallClock, instants []types.Instant) {
		for i, instant := range instants {
			out[i] = zone.WallClock(instant)
		}
	})
}

func (r Rules) fromWallClock(to types.Type) conversion {
	switch to.Kind {
	case types.KindDate:
		return inLoop(func(out []types.Day, walls []types.WallClock) {
			for i, wall := range walls {
				out[i] = datetime.DayOf(wall)
			}
		})
	case types.KindTime:
		return eachRow(func(wall types.WallClock) (types.TimeOfDay, error) {
			if !datetime.IsFinite(wall) {
				return 0, function.ErrNull
			}
			_, clock := datetime.Split(wall)
			return clock, nil
		})
	}
	zone, dialect := r.zone(), r.Env.Dialect
	if offset, isFixed := zone.FixedOffset(); isFixed && offset == 0 {
		return lossless(relabel)
	}
	return inLoop(func(out []types.Instant, walls []types.WallClock) {
		for i, wall := range walls {
			out[i] = zone.Instant(wall, dialect)
		}
	})
}

// roundMicros rounds, half away from zero, to the digits of a second that a type keeps.
func roundMicros(micros int64, t types.Type) (int64, bool) {
	const digits = 6
	if t.Length == 0 || t.Length > digits {
		return micros, true
	}
	places := int(t.Length) - 1
	rounded, _ := decimal.FromInt64(micros).Rescale(digits, places, decimal.HalfUp)
	rounded, _ = rounded.Rescale(places, digits, decimal.HalfUp)
	return rounded.Int64(), rounded.IsInt64()
}

// roundMoment rounds a time or a timestamp. PostgreSQL counts from the year 2000, so a tie before then goes down.
func roundMoment(micros int64, t types.Type) (int64, error) {
	const year2000 = 10_957 * types.MicrosPerDay
	if !datetime.IsFinite(micros) {
		return micros, nil
	}
	var origin int64
	if t.Kind != types.KindTime && micros > 0 {
		origin = year2000
	}
	rounded, _ := roundMicros(micros-origin, t)
	return datetime.AddMicros(origin, rounded)
}

func toInterval(from, to types.Type) conversion {
	switch {
	case from.Kind == types.KindTime:
		return eachRow(func(clock types.TimeOfDay) (types.Duration, error) {
			return fitInterval(types.Duration{Micros: int64(clock)}, to)
		})
	case from.Kind != types.KindInterval || from.Flavor != to.Flavor && from.Flavor != types.Plain && to.Flavor != types.Plain:
		return conversion{}
	}
	return eachRow(func(value types.Duration) (types.Duration, error) { return fitInterval(datetime.Step(value, from), to) })
}

func fitInterval(value types.Duration, t types.Type) (types.Duration, error) {
	var fits bool
	if value.Micros, fits = roundMicros(value.Micros, t); !fits {
		return value, datetime.ErrIntervalRange
	}
	return datetime.FitInterval(value, t)
}

// seconds is the type of a count of microseconds, seen as a number of seconds.
var seconds = types.Decimal(19, 6)

// elapsed casts between numbers and Spark's timestamps and times, which count seconds, or its intervals, which count their last unit.
func (r Rules) elapsed(from, to types.Type) conversion {
	switch countsSeconds := from.Kind == types.KindTimestampTZ || from.Kind == types.KindTime; {
	case from.Flavor == types.FlavorDayTime || from.Flavor == types.FlavorYearMonth:
		return fromInterval(from, to)
	case to.Flavor == types.FlavorDayTime || to.Flavor == types.FlavorYearMonth:
		return numberToInterval(from, to)
	case !r.isSpark():
		return conversion{}
	case countsSeconds && to.IsInteger():
		strict := r
		strict.Try = r.Try || r.isLenient() // Even out of ANSI mode this does not wrap.
		return through(inLoop(func(out, micros []int64) {
			for i := range micros {
				out[i] = datetime.FloorDiv(micros[i], types.MicrosPerSecond)
			}
		}), types.Int64, strict.exact(types.Int64, to))
	case countsSeconds && to.IsNumeric():
		return through(lossless(relabel), seconds, r.number(seconds, to))
	case from.IsExact() && to.Kind == types.KindTimestampTZ:
		return eachRow(func(value decimal.Int128) (types.Instant, error) {
			micros, ok := value.Rescale(int(from.Scale), int(seconds.Scale), decimal.Truncate)
			if !ok || !micros.IsInt64() {
				return 0, datetime.ErrTimestampRange
			}
			return types.Instant(micros.Int64()), nil
		})
	case from.IsFloat() && to.Kind == types.KindTimestampTZ:
		return through(r.choose(from, types.Float64), types.Float64, eachRow(secondsToInstant))
	case r.isLenient() && from.Kind == types.KindDate && (to.IsNumeric() || to.Kind == types.KindBool):
		return conversion{Kernel: allNull, NeverFails: true}
	}
	return conversion{}
}

func secondsToInstant(seconds float64) (types.Instant, error) {
	if micros := seconds * types.MicrosPerSecond; math.Abs(micros) < 1<<63 {
		return types.Instant(micros), nil
	}
	return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, "timestamp out of range: %v", seconds)
}

// countOf returns how an interval type is counted: in whole last units, or in microseconds when that unit is the second.
func countOf(t types.Type) (count types.Type, length int64) {
	if t.To == types.UnitSecond {
		return seconds, 1
	}
	return types.Int64, datetime.UnitLength(t.To)
}

func fromInterval(from, to types.Type) conversion {
	if !to.IsExact() {
		return conversion{}
	}
	count, length := countOf(from)
	return through(eachRow(func(value types.Duration) (int64, error) {
		return (int64(value.Months) + value.Micros) / length, nil
	}), count, Rules{Env: &function.Env{Dialect: types.Spark}}.exact(count, to))
}

func numberToInterval(from, to types.Type) conversion {
	if !from.IsExact() {
		return conversion{}
	}
	length := decimal.FromInt64(datetime.UnitLength(to.To))
	return eachRow(func(value decimal.Int128) (types.Duration, error) {
		total, ok := decimal.Multiply(value, length, -int(from.Scale))
		switch {
		case !ok || !total.IsInt64():
			return types.Duration{}, datetime.ErrIntervalRange
		case to.Flavor == types.FlavorYearMonth:
			return datetime.NewInterval(total.Int64()-total.Int64()%length.Int64(), 0, 0)
		}
		return datetime.FitInterval(types.Duration{Micros: total.Int64()}, to)
	})
}
