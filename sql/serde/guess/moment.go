package guess

import (
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// moment is what the text of a date, a time or both says.
type moment struct {
	// civil has the day first if the text does not show which it is.
	civil  datetime.Civil
	clock  datetime.Clock
	offset int64
	traits trait
	// rest is the text that is yet to be read.
	rest string
}

func (c *Column) observeMoment(text string) (fits Style) {
	var m moment
	if !m.read(text) {
		if m = (moment{rest: text}); m.readClock() && m.rest == "" {
			return clockOnly
		}
		return Plain
	}
	c.traits |= m.traits
	if _, exists := m.civil.Date(); exists {
		fits = dates
	}
	if m.traits&isUnordered != 0 {
		if _, exists := m.inStyle(MonthFirst).Date(); exists {
			return fits | MonthFirst
		}
		return fits & DayFirst
	}
	return fits
}

// MomentParser reads dates, times or timestamps of a style. The zone is that of an instant that names none.
func MomentParser(kind types.Kind, style Style, zone *datetime.Zone) func(text string) (int64, bool) {
	return func(text string) (int64, bool) {
		m := moment{rest: text}
		if kind == types.KindTime {
			ok := m.readClock()
			return int64(m.clock.Time()), ok && m.rest == ""
		}
		ok := m.read(text)
		day, exists := m.inStyle(style).Date()
		wall, err := datetime.Join(day, m.clock.Time())
		switch ok = ok && exists && err == nil; {
		case kind == types.KindDate:
			return int64(day), ok
		case kind == types.KindTimestampTZ && m.traits&hasZone == 0:
			return int64(zone.Instant(wall, types.Spark)), ok
		}
		return int64(wall) - m.offset, ok
	}
}

func (m *moment) inStyle(style Style) datetime.Civil {
	if style == MonthFirst && m.traits&isUnordered != 0 {
		return datetime.Civil{Year: m.civil.Year, Month: m.civil.Day, Day: m.civil.Month}
	}
	return m.civil
}

// read takes a date, and perhaps a time and its zone.
func (m *moment) read(text string) bool {
	m.rest = text
	if ok := m.readDate(); !ok || m.rest == "" {
		return ok
	}
	if m.take(", ") {
		m.traits |= isUnusualDate
	} else if !m.take("T") && !m.take(" ") {
		return false
	}
	return m.readClock() && (m.rest == "" || m.readZone())
}

// readDate takes three parts, of which the first or the last is a year of four digits.
func (m *moment) readDate() bool {
	var values, digits [3]int
	isSpaced := false
	for i := range values {
		if values[i], digits[i] = m.number(); digits[i] == 0 {
			values[i] = m.monthName()
		}
		if values[i] == 0 || digits[i] > 4 || digits[i] == 3 {
			return false
		}
		if i == 2 || m.take("-") {
			continue
		}
		m.traits |= isUnusualDate
		if !m.take("/") && !m.take(". ") && !m.take(".") {
			isSpaced = m.take(", ") || m.take(" ")
			if !isSpaced {
				return false
			}
		}
	}
	hasName := digits[0] == 0 || digits[1] == 0
	return (hasName || !isSpaced) && m.arrange(values, digits)
}

// arrange gives a date's parts their meanings. A month's name has no digits.
func (m *moment) arrange(values, digits [3]int) bool {
	isShort := func(i int) bool { return digits[i] == 1 || digits[i] == 2 }
	switch {
	case digits[0] == 4 && digits[1] < 4 && isShort(2):
		m.civil = datetime.Civil{Year: values[0], Month: values[1], Day: values[2]}
	case digits[2] == 4 && digits[0] == 0 && isShort(1):
		m.civil = datetime.Civil{Year: values[2], Month: values[0], Day: values[1]}
	case digits[2] == 4 && isShort(0) && digits[1] < 4:
		m.civil = datetime.Civil{Year: values[2], Month: values[1], Day: values[0]}
		if digits[1] > 0 && values[0] != values[1] {
			m.traits |= isUnordered
		}
	default:
		return false
	}
	if digits != [3]int{4, 2, 2} {
		m.traits |= isUnusualDate
	}
	return true
}

// monthName takes three or more letters of a month's English name, and returns its number or zero.
func (m *moment) monthName() int {
	length := 0
	for length < len(m.rest) && (m.rest[length]|' ')-'a' < 26 {
		length++
	}
	for month := time.January; month <= time.December && length >= 3; month++ {
		if name := month.String(); length <= len(name) && strings.EqualFold(m.rest[:length], name[:length]) {
			m.rest = m.rest[length:]
			return int(month)
		}
	}
	return 0
}

// readClock takes h:mm[:ss[.fraction]][ AM|PM].
func (m *moment) readClock() bool {
	hour, hourDigits := m.number()
	if hourDigits == 0 || hourDigits > 2 || !m.take(":") {
		return false
	}
	minute, digits := m.number()
	m.clock, m.traits = datetime.Clock{Hour: hour, Minute: minute}, m.traits|hasClock
	if digits != 2 || !m.take(":") {
		m.traits |= isUnusualDate
	} else if m.clock.Second, digits = m.number(); digits == 2 && m.take(".") && !m.readFraction() {
		return false
	}
	if rest := strings.TrimLeft(m.rest, " \u202f"); len(rest) >= 2 && rest[1]|' ' == 'm' && (rest[0]|' ' == 'a' || rest[0]|' ' == 'p') {
		m.clock.Hour, m.rest, m.traits = hour%12, rest[2:], m.traits|isUnusualDate
		if rest[0]|' ' == 'p' {
			m.clock.Hour += 12
		}
		if hour > 12 {
			return false
		}
	}
	return digits == 2 && hour < 24 && minute < 60 && m.clock.Second < 60
}

func (m *moment) readFraction() bool {
	const microDigits, nanoDigits = 6, 9
	value, digits := m.number()
	for ; digits > 0 && digits < microDigits; digits++ {
		value *= 10
	}
	for ; digits > microDigits && digits <= nanoDigits; digits-- {
		value /= 10
	}
	m.clock.Micro = value
	return digits == microDigits
}

func (m *moment) readZone() (ok bool) {
	if m.traits |= hasZone; m.rest == "Z" {
		return true
	}
	m.traits |= isUnusualDate
	name := strings.TrimPrefix(m.rest, " ")
	if name == "UTC" || name == "GMT" {
		return true
	}
	m.offset, ok = datetime.ParseOffset(name)
	return ok
}

func (m *moment) take(prefix string) (found bool) {
	m.rest, found = strings.CutPrefix(m.rest, prefix)
	return found
}

func (m *moment) number() (value, digits int) {
	for ; digits < len(m.rest) && m.rest[digits]-'0' <= 9; digits++ {
		value = value*10 + int(m.rest[digits]-'0')
	}
	m.rest = m.rest[digits:]
	return value, digits
}
