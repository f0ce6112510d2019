package temporal

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func spans() []*function.Definition {
	return []*function.Definition{
		define(function.Postgres("age"), "Gives the years, months, days and time from the second timestamp to the first, or from the only one to today.",
			"age(TIMESTAMP '2024-03-01', TIMESTAMP '2021-01-31')", "3 years 1 mon 1 day",
			function.Choose(params(instant, instant), ageOnClock), function.Choose(function.Params(types.Timestamp, types.Timestamp), ageOnClock),
			function.Expands("age(CAST(current_date AS timestamp_ltz), $1)", instant), function.Expands("age(CAST(current_date AS timestamp_ntz), $1)", wallClock)),
		define(function.Spark("months_between"), "Gives the months from the second timestamp to the first, with a fraction in months of 31 days. A third argument of false keeps it from being rounded.",
			"months_between('2024-03-16', '2024-01-01')", "2.48387097",
			inSessionZone(params(instant, instant, function.Of(types.Bool)), func(zone *datetime.Zone) function.Overload {
				return function.Pure3(func(end, start types.Instant, rounds bool) float64 {
					return monthsBetween(zone, end, start, rounds)
				})
			}).Defaulting(true)),
		define(function.Postgres("overlaps"), "Tells whether two periods, each given by its ends or by a start and a length, share a moment.",
			"(DATE '2024-01-01', DATE '2024-02-01') OVERLAPS (DATE '2024-02-01', INTERVAL '1 day')", "f", overlapOverloads()...),
		define(function.Postgres("isfinite"), "Tells whether a value is neither infinity nor -infinity.", "isfinite(DATE 'infinity')", "f",
			function.Pure1(datetime.IsFinite[types.Instant]), function.Pure1(datetime.IsFinite[types.WallClock]),
			function.Pure1(datetime.IsFiniteDay), function.Pure1(func(types.Duration) bool { return true })),
		define(function.Postgres("justify_hours"), "Turns each 24 hours of an interval into a day.",
			"justify_hours(INTERVAL '50 hours')", "2 days 02:00:00", justifier(false, true)),
		define(function.Postgres("justify_days"), "Turns each 30 days of an interval into a month.",
			"justify_days(INTERVAL '65 days')", "2 mons 5 days", justifier(true, false)),
		define(function.Postgres("justify_interval"), "Does both justify_hours and justify_days, and gives every part one sign.",
			"justify_interval(INTERVAL '1 month -1 hour')", "29 days 23:00:00", justifier(true, true)),
	}
}

func ageOnClock(call *function.Call) (function.Overload, error) {
	zone := clockOf(call, 0)
	return function.Row2(func(end, start types.Instant) (types.Duration, error) {
		switch {
		case !datetime.IsFinite(end) || !datetime.IsFinite(start):
			return types.Duration{}, datetime.ErrTimestampRange
		case end < start:
			return datetime.NegateInterval(age(zone.WallClock(start), zone.WallClock(end)))
		}
		return age(zone.WallClock(end), zone.WallClock(start)), nil
	}), nil
}

// age subtracts part by part. A month that is borrowed has as many days as the earlier timestamp's.
func age(later, earlier types.WallClock) types.Duration {
	laterMonth, laterMicros := placeInMonth(later)
	earlierMonth, earlierMicros := placeInMonth(earlier)
	months, micros := laterMonth-earlierMonth, laterMicros-earlierMicros
	if micros < 0 {
		civil := datetime.CivilOf(datetime.DayOf(earlier))
		months, micros = months-1, micros+int64(datetime.DaysInMonth(civil.Year, civil.Month))*types.MicrosPerDay
	}
	return types.Duration{Months: int32(months), Days: int32(micros / types.MicrosPerDay), Micros: micros % types.MicrosPerDay}
}

func monthsBetween(zone *datetime.Zone, later, earlier types.Instant, rounds bool) float64 {
	const secondsPerMonth = 31 * types.MicrosPerDay / types.MicrosPerSecond
	end, start := zone.WallClock(later), zone.WallClock(earlier)
	endMonth, endMicros := placeInMonth(end)
	startMonth, startMicros := placeInMonth(start)
	months := float64(endMonth - startMonth)
	isLast := func(wall types.WallClock) bool { return datetime.CivilOf(datetime.DayOf(wall)+1).Day == 1 }
	if endMicros/types.MicrosPerDay == startMicros/types.MicrosPerDay || isLast(end) && isLast(start) {
		return months
	}
	// The last day counts the time that has passed since midnight, which on the day of a shift is not what the clock shows.
	seconds := func(instant types.Instant, wall types.WallClock, inMonth int64) int64 {
		clock := inMonth % types.MicrosPerDay
		return (inMonth - clock + int64(instant-zone.Instant(wall-types.WallClock(clock), types.Spark))) / types.MicrosPerSecond
	}
	months += float64(seconds(later, end, endMicros)-seconds(earlier, start, startMicros)) / secondsPerMonth
	if rounds {
		return math.Floor(months*1e8+0.5) / 1e8
	}
	return months
}

func justifier(monthly, daily bool) function.Overload {
	return function.Row1(func(value types.Duration) (types.Duration, error) {
		months, days, micros := int64(value.Months), int64(value.Days), value.Micros
		if monthly && daily {
			months, days = 0, months*types.DaysPerMonth+days
		}
		if daily {
			days, micros = datetime.Carry(days, micros, types.MicrosPerDay)
		}
		if monthly {
			months, days = datetime.Carry(months, days, types.DaysPerMonth)
		}
		return datetime.NewInterval(months, days, micros)
	})
}

func overlapOverloads() []function.Overload {
	var overloads []function.Overload
	length := function.Of(types.Interval)
	for _, t := range []types.Type{types.TimestampTZ, types.Timestamp, types.Time} {
		end := function.Of(t)
		overloads = append(overloads,
			ofKernel(types.Bool, overlap, end, end, end, end).SeeingNulls().Infallible(),
			function.Expands("`overlaps`($1, $1 + $2, $3, $3 + $4)", end, length, end, length),
			function.Expands("`overlaps`($1, $1 + $2, $3, $4)", end, length, end, end),
			function.Expands("`overlaps`($1, $2, $3, $3 + $4)", end, end, end, length))
	}
	return overloads
}

// period has its ends in order. If one is NULL the other is its start.
type period struct {
	start, end       int64
	hasStart, hasEnd bool
}

func periodAt(one, other *vector.Vector, row int) period {
	if one.IsNull(row) {
		one, other = other, one
	}
	p := period{one.IntAt(row), other.IntAt(row), !one.IsNull(row), !other.IsNull(row)}
	if p.hasEnd && p.end < p.start {
		p.start, p.end = p.end, p.start
	}
	return p
}

func overlap(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	return function.Collect(c, n, func(row int) (bool, error) {
		first, second := periodAt(args[0], args[1], row), periodAt(args[2], args[3], row)
		if second.start < first.start {
			first, second = second, first
		}
		switch {
		case first.hasEnd && second.hasStart && first.start < second.start && second.start < first.end:
			return true, nil
		case !first.hasEnd || !second.hasEnd:
			return false, function.ErrNull
		}
		return first.start == second.start, nil
	})
}
