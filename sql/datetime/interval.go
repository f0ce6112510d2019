package datetime

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/types"
)

// NewInterval makes an interval of parts that may be too large for one.
func NewInterval(months, days, micros int64) (types.Duration, error) {
	if months != int64(int32(months)) || days != int64(int32(days)) {
		return types.Duration{}, ErrIntervalRange
	}
	return types.Duration{Months: int32(months), Days: int32(days), Micros: micros}, nil
}

// AddIntervals adds part by part.
func AddIntervals(a, b types.Duration) (types.Duration, error) {
	micros := a.Micros + b.Micros
	if (micros < a.Micros) != (b.Micros < 0) {
		return types.Duration{}, ErrIntervalRange
	}
	return NewInterval(int64(a.Months)+int64(b.Months), int64(a.Days)+int64(b.Days), micros)
}

// SubtractIntervals subtracts part by part.
func SubtractIntervals(a, b types.Duration) (types.Duration, error) {
	micros := a.Micros - b.Micros
	if (micros > a.Micros) != (b.Micros < 0) {
		return types.Duration{}, ErrIntervalRange
	}
	return NewInterval(int64(a.Months)-int64(b.Months), int64(a.Days)-int64(b.Days), micros)
}

// NegateInterval changes the sign of every part.
func NegateInterval(a types.Duration) (types.Duration, error) {
	return SubtractIntervals(types.Duration{}, a)
}

// ScaleInterval multiplies and divides an interval as PostgreSQL does: a fraction of a month
// spills into days, and a fraction of a day into time. The divisor is not zero.
func ScaleInterval(a types.Duration, factor, divisor float64) (types.Duration, error) {
	months, days, micros := float64(a.Months)*factor, float64(a.Days)*factor, float64(a.Micros)*factor
	if divisor != 1 {
		months, days, micros = months/divisor, days/divisor, micros/divisor
	}
	if wholeMonths, wholeDays := math.Trunc(months), math.Trunc(days); months != wholeMonths || days != wholeDays {
		spilledDays, seconds := spill(months-wholeMonths, days-wholeDays)
		months, days, micros = wholeMonths, wholeDays+spilledDays, micros+seconds*types.MicrosPerSecond
	}
	micros = math.RoundToEven(micros)
	if !(math.Abs(months) <= 1<<31 && math.Abs(days) <= 1<<31 && math.Abs(micros) < 1<<63) { // NaN fails too.
		return types.Duration{}, ErrIntervalRange
	}
	return NewInterval(int64(months), int64(days), int64(micros))
}

// spill turns fractions of a month and of a day into whole days and the seconds that are left.
func spill(monthFraction, dayFraction float64) (days, seconds float64) {
	const secondsPerDay = types.MicrosPerDay / types.MicrosPerSecond
	toSixPlaces := func(v float64) float64 { return math.RoundToEven(v*1e6) / 1e6 }
	days, fraction := math.Modf(toSixPlaces(monthFraction * types.DaysPerMonth))
	seconds = toSixPlaces((dayFraction + fraction) * secondsPerDay)
	return days + math.Trunc(seconds/secondsPerDay), math.Mod(seconds, secondsPerDay)
}

// JustifyHours turns each 24 hours into a day, and gives days and time one sign.
// The days wrap beyond 32 bits, which only an interval of millions of years can reach.
func JustifyHours(a types.Duration) types.Duration {
	days, micros := Carry(int64(a.Days), a.Micros, types.MicrosPerDay)
	return types.Duration{Months: a.Months, Days: int32(days), Micros: micros}
}

// Carry moves whole units from a small part into a large one, and leaves both with one sign.
func Carry(large, small, unit int64) (carriedLarge, carriedSmall int64) {
	large, small = large+small/unit, small%unit
	switch {
	case large > 0 && small < 0:
		return large - 1, small + unit
	case large < 0 && small > 0:
		return large + 1, small - unit
	}
	return large, small
}

// UnitLength returns the months in a year or month, or the microseconds in a shorter unit.
func UnitLength(unit types.IntervalUnit) int64 {
	return [...]int64{
		types.NoUnit: 1, types.UnitYear: MonthsPerYear, types.UnitMonth: 1, types.UnitDay: types.MicrosPerDay,
		types.UnitHour: types.MicrosPerHour, types.UnitMinute: types.MicrosPerMinute, types.UnitSecond: types.MicrosPerSecond,
	}[unit]
}

// FitInterval drops what is finer than the last unit of t, and gives the value the form of t's flavor.
func FitInterval(a types.Duration, t types.Type) (types.Duration, error) {
	if t.Flavor == types.FlavorDayTime {
		micros, ok := MultiplyAdd(int64(a.Days), types.MicrosPerDay, a.Micros)
		if !ok || a.Months != 0 {
			return types.Duration{}, ErrIntervalRange
		}
		a = types.Duration{Micros: micros}
	}
	switch length := UnitLength(t.To); {
	case t.To == types.UnitYear || t.To == types.UnitMonth:
		return types.Duration{Months: a.Months - a.Months%int32(length)}, nil
	case t.To == types.UnitDay && t.Flavor == types.Plain:
		a.Micros = 0
	case t.To != types.UnitSecond:
		a.Micros -= a.Micros % length
	}
	return a, nil
}
