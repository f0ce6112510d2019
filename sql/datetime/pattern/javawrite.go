package pattern

import (
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Append writes an instant as a zone's clock shows it. For a value with no zone, pass datetime.UTC.
func (p *Java) Append(dst []byte, instant types.Instant, zone *datetime.Zone) []byte {
	if !datetime.IsFinite(instant) {
		return datetime.SparkStyle.AppendInstant(dst, instant, zone)
	}
	if written, ok := p.form.append(dst, zone.WallClock(instant)); ok {
		return written
	}
	var m moment
	m.in(instant, zone)
	for i := range p.elements {
		switch e := &p.elements[i]; e.letter {
		case 0:
			dst = append(dst, e.text...)
		case '[', ']':
		case 'y':
			dst = p.appendYear(dst, m.Year, e.count)
		case 'V', 'z', 'O', 'X', 'x', 'Z':
			dst = e.appendZone(dst, &m)
		case 'G', 'E', 'a':
			dst = append(dst, e.name(&m)...)
		case 'M', 'L', 'Q', 'q':
			if e.count >= abbreviated {
				dst = append(dst, e.name(&m)...)
				continue
			}
			fallthrough
		default:
			dst = datetime.AppendPadded(dst, e.number(&m), e.count)
		}
	}
	return dst
}

func (p *Java) appendYear(dst []byte, year, count int) []byte {
	if p.hasEra {
		year, _ = datetime.EraYear(year)
	}
	if count == 2 {
		year = max(year, -year) % 100
	} else if count >= 4 && year >= powersOfTen[count] {
		dst = append(dst, '+')
	}
	return datetime.AppendPadded(dst, year, count)
}

func (e *element) number(m *moment) int {
	switch e.letter {
	case 'M', 'L':
		return m.Month
	case 'd':
		return m.Day
	case 'H':
		return m.Hour
	case 'm':
		return m.Minute
	case 's':
		return m.Second
	case 'S':
		return fractionDigits(m.Micro, 6, e.count)
	case 'h':
		return m.twelveHour()
	case 'K':
		return m.Hour % 12
	case 'k':
		return (m.Hour+23)%24 + 1
	case 'D':
		return datetime.YearDay(m.date)
	case 'F':
		return (m.Day-1)%datetime.DaysPerWeek + 1
	}
	return m.quarter()
}

func (e *element) name(m *moment) string {
	var name string
	switch full := e.count > abbreviated; e.letter {
	case 'G':
		return eraNames[truth(full)][truth(m.Year <= 0)]
	case 'a':
		return meridiemName(m.Hour / 12)
	case 'Q', 'q':
		return [...]string{"Q1", "Q2", "Q3", "Q4", "1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}[4*truth(full)+m.quarter()-1]
	case 'E':
		name = weekdayName(datetime.Weekday(m.date))
	default:
		name = monthName(m.Month)
	}
	if e.count > abbreviated {
		return name
	}
	return name[:abbreviated]
}

var eraNames = [2][2]string{{"AD", "BC"}, {"Anno Domini", "Before Christ"}}

func meridiemName(half int) string { return [...]string{"AM", "PM"}[half] }

func (e *element) appendZone(dst []byte, m *moment) []byte {
	switch {
	case e.letter == 'V':
		return append(dst, m.zone.Name()...)
	case e.letter == 'z':
		name := m.zone.Abbreviation(m.instant)
		if long, ok := longZoneNames[name]; ok && e.count == 4 && long.offset*types.MicrosPerHour == m.offset {
			return append(dst, long.name...)
		}
		if name == m.zone.Name() || name != "" && isLetter(name[0]) && e.count < 4 {
			return append(dst, name...)
		}
		return appendGMT(dst, m.offset, true)
	case e.letter == 'O' || e.letter == 'Z' && e.count == 4:
		return appendGMT(dst, m.offset, e.count == 4)
	case m.offset == 0 && e.writesZulu():
		return append(dst, 'Z')
	}
	var buffer [len("+hh:mm:ss")]byte
	text := datetime.AppendOffset(buffer[:0], m.offset, e.count > 1 || e.letter == 'Z')
	for i, b := range text {
		if (b != ':' || e.hasColons()) && (i < len("+hh:mm") || e.count > 3) {
			dst = append(dst, b)
		}
	}
	return dst
}

func (e *element) writesZulu() bool { return e.letter == 'X' || e.letter == 'Z' && e.count == 5 }

func (e *element) hasColons() bool { return e.count == 5 || e.count == 3 && e.letter != 'Z' }

// appendGMT writes GMT, GMT+8 or, in full, GMT+08:00.
func appendGMT(dst []byte, offset int64, full bool) []byte {
	dst = append(dst, "GMT"...)
	if offset == 0 {
		return dst
	}
	tens := len(dst) + 1
	if dst = datetime.AppendOffset(dst, offset, full); !full && dst[tens] == '0' {
		return append(dst[:tens], dst[tens+1:]...)
	}
	return dst
}

// longZoneNames spells out the common abbreviations. Like Java, we write a zone without a name as an offset.
var longZoneNames = map[string]struct {
	offset int64
	name   string
}{
	"UTC": {0, "Coordinated Universal Time"}, "GMT": {0, "Greenwich Mean Time"}, "BST": {1, "British Summer Time"},
	"CET": {1, "Central European Standard Time"}, "CEST": {2, "Central European Summer Time"}, "JST": {9, "Japan Standard Time"},
	"EST": {-5, "Eastern Standard Time"}, "EDT": {-4, "Eastern Daylight Time"},
	"CST": {-6, "Central Standard Time"}, "CDT": {-5, "Central Daylight Time"},
	"MST": {-7, "Mountain Standard Time"}, "MDT": {-6, "Mountain Daylight Time"},
	"PST": {-8, "Pacific Standard Time"}, "PDT": {-7, "Pacific Daylight Time"},
}
