// Package pattern writes and reads dates and times by a format, in both dialects' languages.
//
// A [Template] is PostgreSQL's, as in to_char(now(), 'YYYY-MM-DD HH24:MI'). A [Java] pattern is
// Spark's, as in date_format(now(), 'yyyy-MM-dd HH:mm'). Each is compiled once, may then be shared,
// and does not allocate per value. Names are in English.
package pattern

import (
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Parsed is what a text said: a clock's reading, and perhaps whose clock.
type Parsed struct {
	WallClock types.WallClock

	zone      *datetime.Zone
	offset    int64
	hasOffset bool
}

// Instant returns the moment that was meant, in the given zone if the text named none.
func (p Parsed) Instant(zone *datetime.Zone, dialect types.Dialect) types.Instant {
	switch {
	case p.hasOffset:
		return types.Instant(int64(p.WallClock) - p.offset)
	case p.zone != nil:
		zone = p.zone
	}
	return zone.Instant(p.WallClock, dialect)
}

// moment is a value taken apart for writing.
type moment struct {
	datetime.Civil
	datetime.Clock
	date    types.Day
	instant types.Instant
	zone    *datetime.Zone // Nil if the value has none.
	offset  int64

	isInterval bool
}

// at and in fill a moment in place, since it is too large to return cheaply.
func (m *moment) at(wall types.WallClock) {
	day, clock := datetime.Split(wall)
	m.Civil, m.Clock, m.date = datetime.CivilOf(day), datetime.ClockOf(clock), day
}

func (m *moment) in(instant types.Instant, zone *datetime.Zone) {
	m.at(zone.WallClock(instant))
	m.instant, m.zone, m.offset = instant, zone, zone.Offset(instant)
}

func (m *moment) quarter() int { return (m.Month-1)/3 + 1 }

// twelveHour returns the hour on a clock face.
func (m *moment) twelveHour() int {
	if m.Hour%12 == 0 {
		return 12
	}
	return m.Hour % 12
}

// abbreviated is the length of a month's or a weekday's short name.
const abbreviated = 3

func monthName(month int) string { return time.Month(month).String() }

func weekdayName(weekday int) string { return time.Weekday(weekday).String() }

// matchName finds which of some numbered names starts the text, in any letter case, and returns its number and length.
func matchName(text string, first, last int, name func(int) string, short bool) (number, length int) {
	for candidate := first; candidate <= last; candidate++ {
		spelled := name(candidate)
		if text == "" || text[0]|0x20 != spelled[0]|0x20 {
			continue
		}
		if short {
			spelled = spelled[:abbreviated]
		}
		if len(spelled) > length && hasPrefixFold(text, spelled) {
			number, length = candidate, len(spelled)
		}
	}
	return number, length
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func isDigit(b byte) bool  { return b-'0' <= 9 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// leading counts the bytes of a class that start the text.
func leading(text string, class func(byte) bool) int {
	n := 0
	for n < len(text) && class(text[n]) {
		n++
	}
	return n
}

var powersOfTen = [...]int{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// fractionDigits changes the number of digits in a fraction of a second, dropping any that do not fit.
func fractionDigits(value, from, to int) int {
	if to >= from {
		return value * powersOfTen[to-from]
	}
	return value / powersOfTen[from-to]
}

func truth(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
