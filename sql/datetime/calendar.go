// Package datetime does calendar, time zone and interval arithmetic, and prints the results.
//
// It works on the plain integers of package types, in the proleptic Gregorian calendar, where the
// year before 1 is 0. Nothing builds a time.Time per value. Reading text is the job of package
// input, and format patterns are in package pattern.
//
// Start reading at [CivilOf] and [Zone].
package datetime

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// The values that stand for -infinity and infinity.
const (
	EarliestDay    = math.MinInt32
	LatestDay      = math.MaxInt32
	EarliestMicros = math.MinInt64
	LatestMicros   = math.MaxInt64
)

// Calendar constants.
const (
	MonthsPerYear = 12
	DaysPerWeek   = 7
	JulianEpoch   = 2_440_588 // The Julian day number of 1970-01-01.
)

// The errors for results that their type cannot hold.
var (
	ErrDateRange      error = sqlerr.New(sqlerr.DatetimeFieldOverflow, "date out of range")
	ErrTimestampRange error = sqlerr.New(sqlerr.DatetimeFieldOverflow, "timestamp out of range")
	ErrIntervalRange  error = sqlerr.New(sqlerr.DatetimeFieldOverflow, "interval out of range")
)

// The conversions count from a 1 March that lies whole 400-year cycles before every date, so that
// they need no signs, and a leap day ends its year (Neri and Schneider, 2022).
const (
	daysPerCycle = 146_097
	shiftCycles  = 1 << 23
	shiftYears   = 400 * shiftCycles
	shiftDays    = daysPerCycle*shiftCycles + 719_468
)

// Civil is a date as a calendar shows it.
type Civil struct{ Year, Month, Day int }

// CivilOf returns the year, month and day of a date.
func CivilOf(day types.Day) Civil {
	quarterDays := 4*uint64(int64(day)+shiftDays) + 3
	century, inCentury := quarterDays/daysPerCycle, uint32(quarterDays%daysPerCycle)|3
	year, inYear := int(100*century)+int(inCentury/1461)-shiftYears, inCentury%1461/4
	monthAndDay := 2141*inYear + 197_913
	month, dayOfMonth := int(monthAndDay>>16), int(monthAndDay&0xffff/2141)+1
	if month > MonthsPerYear {
		return Civil{year + 1, month - MonthsPerYear, dayOfMonth}
	}
	return Civil{year, month, dayOfMonth}
}

func (c Civil) daysSinceEpoch() int64 {
	isEarly := (c.Month - 3) >> 63 // All ones in January and February, which a branch could not predict.
	year, month := uint64(c.Year+shiftYears+isEarly), c.Month+MonthsPerYear&isEarly
	return int64(1461*year/4-year/100+year/400) + int64((979*month-2919)>>5+c.Day-1) - shiftDays
}

// Date returns a date that is known to be in range. Days beyond the month run on into the next.
func Date(year, month, day int) types.Day { return types.Day(Civil{year, month, day}.daysSinceEpoch()) }

// Date returns the date that c names, and whether there is one.
func (c Civil) Date() (types.Day, bool) {
	if c.Month < 1 || c.Month > MonthsPerYear || c.Day < 1 || c.Day > int(usualMonthLengths[c.Month-1]) && c.Day > DaysInMonth(c.Year, c.Month) ||
		c.Year != int(int32(c.Year)) {
		return 0, false
	}
	days := c.daysSinceEpoch()
	return types.Day(days), days > EarliestDay && days < LatestDay
}

// IsLeap reports whether a year has a 29 February.
func IsLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

var usualMonthLengths = [...]int8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// DaysInMonth returns the length of a month, which is counted from 1.
func DaysInMonth(year, month int) int {
	if month == 2 && IsLeap(year) {
		return 29
	}
	return int(usualMonthLengths[month-1])
}

// Weekday counts from Sunday as 0.
func Weekday(day types.Day) int { return int(FloorMod(int64(day)+4, DaysPerWeek)) }

// ISOWeekday counts from Monday as 1.
func ISOWeekday(day types.Day) int { return int(FloorMod(int64(day)+3, DaysPerWeek)) + 1 }

// YearDay counts from 1 January as 1.
func YearDay(day types.Day) int { return int(day-Date(CivilOf(day).Year, 1, 1)) + 1 }

// Monday returns the first day of a date's week.
func Monday(day types.Day) types.Day { return day - types.Day(ISOWeekday(day)-1) }

// ISOWeek returns a date's week, which belongs to the year that holds its Thursday.
func ISOWeek(day types.Day) (year, week int) {
	thursday := Monday(day) + 3
	year = CivilOf(thursday).Year
	return year, int(thursday-Date(year, 1, 1))/DaysPerWeek + 1
}

// ISOYearStart returns the Monday of a year's first week.
func ISOYearStart(year int) types.Day { return Monday(Date(year, 1, 4)) }

// EraYear returns the year as it is written with BC or AD.
func EraYear(year int) (written int, beforeChrist bool) {
	if year <= 0 {
		return 1 - year, true
	}
	return year, false
}

// IsFiniteDay reports whether day is neither infinity nor -infinity.
func IsFiniteDay(day types.Day) bool { return day != EarliestDay && day != LatestDay }

// IsFinite reports whether a timestamp is neither infinity nor -infinity.
func IsFinite[T ~int64](micros T) bool { return micros != EarliestMicros && micros != LatestMicros }

// Split returns the date and the time of a finite timestamp.
func Split(wall types.WallClock) (types.Day, types.TimeOfDay) {
	day := FloorDiv(int64(wall), types.MicrosPerDay)
	return types.Day(day), types.TimeOfDay(int64(wall) - day*types.MicrosPerDay)
}

// DayOf returns the date of a timestamp. The infinities stay infinite.
func DayOf(wall types.WallClock) types.Day {
	if !IsFinite(wall) {
		return types.Day(wall >> 32)
	}
	return types.Day(FloorDiv(int64(wall), types.MicrosPerDay))
}

// Join returns the timestamp at a time on a date. The infinities stay infinite.
func Join(day types.Day, clock types.TimeOfDay) (types.WallClock, error) {
	const limit = math.MaxInt64 / types.MicrosPerDay
	switch {
	case day >= -limit && day <= limit:
		return AddMicros(types.WallClock(day)*types.MicrosPerDay, int64(clock))
	case day == EarliestDay:
		return EarliestMicros, nil
	case day == LatestDay:
		return LatestMicros, nil
	}
	return 0, ErrTimestampRange
}

// Clock is a time as a clock shows it. The hours of an interval may pass 23, and all its parts may be negative.
type Clock struct{ Hour, Minute, Second, Micro int }

// ClockOf splits a count of microseconds.
func ClockOf[T ~int64](micros T) Clock {
	seconds := int(micros / types.MicrosPerSecond)
	return Clock{seconds / 3600, seconds / 60 % 60, seconds % 60, int(micros % types.MicrosPerSecond)}
}

// Time returns the microseconds since midnight.
func (c Clock) Time() types.TimeOfDay {
	return types.TimeOfDay(((c.Hour*60+c.Minute)*60+c.Second)*types.MicrosPerSecond + c.Micro)
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 { return a/b + a%b>>63 }

// FloorMod returns the remainder of [FloorDiv], which is never negative.
func FloorMod(a, b int64) int64 { return a%b + b&(a%b>>63) }

// Era returns the century or the millennium of a year, given its length. The first starts with the year 1, and there is no zeroth.
func Era(year, length int) int {
	if year > 0 {
		return (year-1)/length + 1
	}
	return year/length - 1
}
