package datetime

import (
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/types"
)

// Unit is a length of time, or another part of a date that can be asked for by name.
type Unit uint8

// The units. Those up to Millennium are lengths, shortest first.
const (
	NoUnit Unit = iota
	Microsecond
	Millisecond
	Second
	Minute
	Hour
	Day
	Week
	Month
	Quarter
	Year
	Decade
	Century
	Millennium
	DayOfWeek
	ISODayOfWeek
	DayOfYear
	ISOYear
	Julian
	Epoch
	ZoneOffset
	ZoneHour
	ZoneMinute
)

var unitSpellings = [...]string{
	NoUnit:       "unknown",
	Microsecond:  "microsecond microseconds microsecon us usec usecs usecond useconds",
	Millisecond:  "millisecond milliseconds millisecon ms msec msecs msecond mseconds",
	Second:       "second seconds s sec secs",
	Minute:       "minute minutes m min mins",
	Hour:         "hour hours h hr hrs",
	Day:          "day days d",
	Week:         "week weeks w",
	Month:        "month months mon mons",
	Quarter:      "quarter qtr",
	Year:         "year years y yr yrs",
	Decade:       "decade decades dec decs",
	Century:      "century centuries c cent",
	Millennium:   "millennium millenniums millennia mil mils",
	DayOfWeek:    "dow dayofweek",
	ISODayOfWeek: "isodow dow_iso dayofweek_iso",
	DayOfYear:    "doy dayofyear",
	ISOYear:      "isoyear yearofweek",
	Julian:       "julian j jd",
	Epoch:        "epoch",
	ZoneOffset:   "timezone",
	ZoneHour:     "timezone_hour timezone_h",
	ZoneMinute:   "timezone_minute timezone_m",
}

var unitsByName = sync.OnceValue(func() map[string]Unit {
	units := map[string]Unit{}
	for unit, spellings := range unitSpellings {
		for name := range strings.FieldsSeq(spellings) {
			units[name] = Unit(unit)
		}
	}
	return units
})

// UnitNamed returns the unit that either dialect spells so, in any letter case, or NoUnit.
func UnitNamed(name string) Unit { return unitsByName()[strings.ToLower(name)] }

func (u Unit) String() string {
	name, _, _ := strings.Cut(unitSpellings[u], " ")
	return name
}

// IntervalUnit returns the same unit as interval types name it, if they do.
func (u Unit) IntervalUnit() types.IntervalUnit {
	return types.IntervalUnit(max(slices.Index(intervalUnits[:], u), 0))
}

// UnitOf is the reverse of [Unit.IntervalUnit].
func UnitOf(unit types.IntervalUnit) Unit { return intervalUnits[unit] }

var intervalUnits = [...]Unit{
	types.UnitYear: Year, types.UnitMonth: Month, types.UnitDay: Day, types.UnitHour: Hour, types.UnitMinute: Minute, types.UnitSecond: Second,
}

var unitLengths = [...]int64{
	Microsecond: 1, Millisecond: 1e3, Second: 1e6, Minute: 60e6, Hour: 3600e6, Day: 1, Week: DaysPerWeek,
	Month: 1, Quarter: 3, Year: 12, Decade: 120, Century: 1200, Millennium: 12_000,
}

// Length returns the length of a unit. At most one of the three parts is not zero.
func (u Unit) Length() (months, days, micros int64) {
	switch {
	case u > Millennium:
		return 0, 0, 0
	case u >= Month:
		return unitLengths[u], 0, 0
	case u >= Day:
		return 0, unitLengths[u], 0
	}
	return 0, 0, unitLengths[u]
}
