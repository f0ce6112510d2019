package temporal

import (
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/bounded"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/operator"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func dateArithmetic() []*function.Definition {
	return []*function.Definition{
		define(function.Both("date_add").Spark("dateadd"), "Adds days to a date, or an interval to an instant on the clock of a zone.",
			"date_add(DATE '2024-02-28', 2)", "2024-03-01", append(movesInZone(false), operator.MoveDays(bounded.Add).In(types.Spark))...),
		define(function.Spark("date_sub"), "Takes days from a date.", "date_sub('2024-03-01', 2)", "2024-02-28", operator.MoveDays(bounded.Subtract)),
		define(function.Postgres("date_subtract"), "Takes an interval from an instant, on the clock of a zone.",
			"date_subtract(TIMESTAMPTZ '2024-03-31 12:00+00', '1 day', 'Europe/Paris')", "2024-03-30 13:00:00+00", movesInZone(true)...),
		define(function.Spark("datediff", "date_diff"), "Gives the days from the second date to the first.",
			"datediff('2024-03-01', '2024-02-01')", "29", operator.DaysBetween()),
		define(function.Spark("add_months"), "Adds months to a date. A day that the new month lacks becomes its last.",
			"add_months('2024-01-31', 1)", "2024-02-29",
			function.Row2(func(day types.Day, months int32) (types.Day, error) { return datetime.AddMonths(day, int64(months)) })),
		define(function.Spark("last_day"), "Gives the last day of a date's month.", "last_day('2024-02-10')", "2024-02-29",
			dateField(lastDay, datetime.UTC).as(types.Date).Taking(date)),
		define(function.Spark("next_day"), "Gives the first later date that falls on a weekday.", "next_day('2024-03-09', 'Mon')", "2024-03-11",
			perName(1, types.Date, params(date, text), nextDay).OrNullIfLenient()),
	}
}

func lastDay(day types.Day) int {
	civil := datetime.CivilOf(day)
	return int(day) + datetime.DaysInMonth(civil.Year, civil.Month) - civil.Day
}

func nextDay(_ *function.Call, name string) (function.Overload, error) {
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if full := weekday.String(); strings.EqualFold(name, full) || strings.EqualFold(name, full[:2]) || strings.EqualFold(name, full[:3]) {
			return function.Row1(func(day types.Day) (types.Day, error) {
				return datetime.AddDays(day, 1+datetime.FloorMod(int64(int(weekday)-datetime.Weekday(day)-1), datetime.DaysPerWeek))
			}), nil
		}
	}
	err := sqlerr.New(sqlerr.InvalidParameterValue, "%q is not a day of the week", name)
	return function.Row1(func(types.Day) (types.Day, error) { return 0, err }), nil
}

func movesInZone(backwards bool) []function.Overload {
	move := func(zone *datetime.Zone) function.Overload {
		return function.Row2(func(moment types.Instant, by types.Duration) (_ types.Instant, err error) {
			if backwards {
				if by, err = datetime.NegateInterval(by); err != nil {
					return 0, err
				}
			}
			return zone.Add(moment, by, types.Postgres)
		})
	}
	interval := function.Of(types.Interval)
	return []function.Overload{
		inSessionZone(params(instant, interval), move).In(types.Postgres),
		inNamedZone(2, types.TimestampTZ, params(instant, interval, text), move).In(types.Postgres),
	}
}

func timestampArithmetic() []*function.Definition {
	count := function.Of(types.Int64)
	return []*function.Definition{
		define(function.Spark("timestampadd"), "Adds a number of units to a timestamp.",
			"timestampadd(MONTH, 1, TIMESTAMP_NTZ '2024-01-31 10:00:00')", "2024-02-29 10:00:00",
			perName(0, types.TimestampTZ, params(text, count, instant), addUnits), perName(0, types.Timestamp, params(text, count, wallClock), addUnits)),
		define(function.Spark("timestampdiff", "timediff"), "Counts the whole units from the first timestamp to the second.",
			"timestampdiff(HOUR, TIMESTAMP '2024-01-01 10:00:00', TIMESTAMP '2024-01-02 09:59:00')", "23",
			perName(0, types.Int64, params(text, instant, instant), countUnits), perName(0, types.Int64, params(text, wallClock, wallClock), countUnits)),
	}
}

func sparkUnit(name string) (datetime.Unit, error) {
	unit := datetime.UnitNamed(name)
	if unit == datetime.DayOfYear {
		return datetime.Day, nil
	}
	if !strings.EqualFold(name, unit.String()) || unit == datetime.NoUnit || unit > datetime.Year {
		return unit, sqlerr.New(sqlerr.InvalidParameterValue, "%q is not a unit from MICROSECOND to YEAR", name)
	}
	return unit, nil
}

func addUnits(call *function.Call, name string) (function.Overload, error) {
	unit, err := sparkUnit(name)
	months, days, micros := unit.Length()
	zone := clockOf(call, 1)
	return function.Row2(func(count int64, moment types.Instant) (types.Instant, error) {
		_, fits := datetime.MultiplyAdd(count, months+days+micros, 0)
		by, err := datetime.NewInterval(count*months, count*days, count*micros)
		if !fits || err != nil {
			return 0, datetime.ErrTimestampRange
		}
		return zone.Add(moment, datetime.JustifyHours(by), types.Spark)
	}).Returning(call.Args[1]), err
}

func countUnits(call *function.Call, name string) (function.Overload, error) {
	unit, err := sparkUnit(name)
	months, days, micros := unit.Length()
	zone := clockOf(call, 0)
	return function.Pure2(func(start, end types.Instant) int64 {
		from, to := zone.WallClock(start), zone.WallClock(end)
		if months > 0 {
			return wholeMonths(from, to) / months
		}
		return int64(to-from) / (days*types.MicrosPerDay + micros)
	}), err
}

// placeInMonth returns a timestamp's month, counted from the year 0, and the microseconds since it began.
func placeInMonth(wall types.WallClock) (month, micros int64) {
	day, clock := datetime.Split(wall)
	civil := datetime.CivilOf(day)
	return int64(civil.Year*datetime.MonthsPerYear + civil.Month), int64(civil.Day-1)*types.MicrosPerDay + int64(clock)
}

func wholeMonths(from, to types.WallClock) int64 {
	fromMonth, fromMicros := placeInMonth(from)
	toMonth, toMicros := placeInMonth(to)
	months, _ := datetime.Carry(toMonth-fromMonth, toMicros-fromMicros, 32*types.MicrosPerDay)
	return months
}
