package datetime

import (
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/types"
)

// AddDays moves a date. The infinities stay where they are, as in all of this file.
func AddDays(day types.Day, days int64) (types.Day, error) {
	if !IsFiniteDay(day) {
		return day, nil
	}
	if days <= EarliestDay-int64(day) || days >= LatestDay-int64(day) {
		return 0, ErrDateRange
	}
	return types.Day(int64(day) + days), nil
}

// AddMonths moves a date by whole months. A day that the new month lacks becomes its last.
func AddMonths(day types.Day, months int64) (types.Day, error) {
	if !IsFiniteDay(day) || months == 0 {
		return day, nil
	}
	civil := CivilOf(day)
	total := int64(civil.Year*MonthsPerYear+civil.Month-1) + months
	civil.Year, civil.Month = int(FloorDiv(total, MonthsPerYear)), int(FloorMod(total, MonthsPerYear))+1
	civil.Day = min(civil.Day, DaysInMonth(civil.Year, civil.Month))
	moved, ok := civil.Date()
	if !ok {
		return 0, ErrDateRange
	}
	return moved, nil
}

// AddMicros moves a timestamp by elapsed time.
func AddMicros[T ~int64](moment T, micros int64) (T, error) {
	if !IsFinite(moment) {
		return moment, nil
	}
	moved := moment + T(micros)
	if (moved < moment) != (micros < 0) || !IsFinite(moved) {
		return 0, ErrTimestampRange
	}
	return moved, nil
}

// Add moves a timestamp by an interval: first its months, then its days, then the rest.
func Add(wall types.WallClock, by types.Duration) (types.WallClock, error) {
	// So far from both ends of time, days cannot overflow, and need no calendar.
	const nearMicros, nearDays = 1 << 61, 1 << 24
	if by.Months == 0 && wall > -nearMicros && wall < nearMicros && by.Days > -nearDays && by.Days < nearDays {
		wall += types.WallClock(by.Days) * types.MicrosPerDay
	} else if by.Months|by.Days != 0 && IsFinite(wall) {
		day, clock := Split(wall)
		day, err := AddMonths(day, int64(by.Months))
		if err == nil {
			day, err = AddDays(day, int64(by.Days))
		}
		if err == nil {
			wall, err = Join(day, clock)
		}
		if err != nil {
			return 0, ErrTimestampRange
		}
	}
	return AddMicros(wall, by.Micros)
}

// Add moves an instant by an interval. Months and days move the zone's clock, so that a day may
// last 23 or 25 hours; the rest is elapsed time.
func (z *Zone) Add(instant types.Instant, by types.Duration, dialect types.Dialect) (types.Instant, error) {
	for _, step := range [...]types.Duration{{Months: by.Months}, {Days: by.Days}} {
		if step == (types.Duration{}) {
			continue
		}
		wall, err := Add(z.WallClock(instant), step)
		if err != nil {
			return 0, err
		}
		instant = z.Moved(instant, wall, dialect)
	}
	return AddMicros(instant, by.Micros)
}

// Step returns the interval by which a value of type t moves a timestamp. Spark keeps a day-time
// interval as microseconds, yet moves the calendar by its whole days.
func Step(value types.Duration, t types.Type) types.Duration {
	if t.Flavor == types.FlavorDayTime {
		return JustifyHours(value)
	}
	return value
}

// MultiplyAdd returns count*unit + rest for a positive unit, and whether that fits 64 bits.
func MultiplyAdd(count, unit, rest int64) (int64, bool) {
	high, low := bits.Mul64(uint64(count), uint64(unit))
	product := int64(low)
	sum := product + rest
	// A negative count was multiplied as 2^64 more than it is. What fits has only its sign in the high word.
	return sum, int64(high)-unit&(count>>63) == product>>63 && (sum < product) == (rest < 0)
}
