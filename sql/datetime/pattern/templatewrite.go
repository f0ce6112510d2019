package pattern

import (
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Append writes a finite instant as a zone's clock shows it.
func (t *Template) Append(dst []byte, instant types.Instant, zone *datetime.Zone) []byte {
	if written, ok := t.form.append(dst, zone.WallClock(instant)); ok {
		return written
	}
	var m moment
	m.in(instant, zone)
	return t.appendMoment(dst, &m)
}

// AppendWallClock writes a finite timestamp that has no zone.
func (t *Template) AppendWallClock(dst []byte, wall types.WallClock) []byte {
	if written, ok := t.form.append(dst, wall); ok {
		return written
	}
	var m moment
	m.at(wall)
	return t.appendMoment(dst, &m)
}

// AppendInterval writes an interval, for which keywords that need a calendar are an error.
func (t *Template) AppendInterval(dst []byte, value types.Duration) ([]byte, error) {
	for i := range t.nodes {
		switch t.nodes[i].field {
		case fieldMonthName, fieldWeekdayName, fieldWeekday, fieldISOWeekday, fieldEra, fieldZoneName, fieldZoneHour, fieldZoneMinute, fieldOffset:
			return dst, sqlerr.New(sqlerr.InvalidDatetimeFormat, "invalid format specification for an interval value").
				WithHint("Intervals are not tied to specific calendar dates.")
		}
	}
	months := int(value.Months)
	civil := datetime.Civil{Year: months / datetime.MonthsPerYear, Month: months % datetime.MonthsPerYear, Day: int(value.Days)}
	return t.appendMoment(dst, &moment{Civil: civil, Clock: datetime.ClockOf(value.Micros), isInterval: true}), nil
}

func (t *Template) appendMoment(dst []byte, m *moment) []byte {
	for i := range t.nodes {
		switch n := &t.nodes[i]; {
		case n.field >= fieldLiteral:
			dst = append(dst, n.spelling...)
		case n.field == fieldQuarter && m.Month == 0:
		case n.field <= fieldFraction:
			dst = n.appendNumber(dst, n.number(m))
		default:
			dst = n.appendText(dst, m)
		}
	}
	return dst
}

func (n *node) appendNumber(dst []byte, value int) []byte {
	width := n.width
	if n.unpadded && n.field != fieldFraction || n.field == fieldSecondOfDay {
		width = 1
	} else if value < 0 && (n.field == fieldDay || n.field == fieldDayOfYear) {
		width-- // Here the sign takes a digit's place.
	}
	return AppendOrdinal(datetime.AppendPadded(dst, value, width), n.ordinal)
}

// AppendOrdinal adds st, nd, rd or th to the number that ends dst, in the letter case of a TH keyword. It does nothing without one.
func AppendOrdinal(dst []byte, keyword string) []byte {
	if keyword == "" {
		return dst
	}
	last := int(dst[len(dst)-1] - '0')
	if last > 3 || len(dst) > 1 && dst[len(dst)-2] == '1' {
		last = 0
	}
	return appendCased(dst, [...]string{"TH", "ST", "ND", "RD"}[last], keyword)
}

func (n *node) number(m *moment) int {
	switch n.field {
	case fieldYear:
		return n.lastDigits(m.writtenYear(m.Year))
	case fieldMonth:
		return m.Month
	case fieldDay:
		return m.Day
	case fieldHour:
		return m.Hour
	case fieldTwelveHour:
		return m.twelveHour()
	case fieldMinute:
		return m.Minute
	case fieldSecond:
		return m.Second
	case fieldSecondOfDay:
		return int(m.Time() / types.MicrosPerSecond)
	case fieldFraction:
		return fractionDigits(m.Micro, 6, n.width)
	}
	return n.calendarNumber(m)
}

func (n *node) calendarNumber(m *moment) int {
	isoYear, isoWeek := datetime.ISOWeek(m.date)
	switch n.field {
	case fieldISOYear:
		return n.lastDigits(m.writtenYear(isoYear))
	case fieldISOWeek:
		return isoWeek
	case fieldISODayOfYear:
		return int(m.date-datetime.ISOYearStart(isoYear)) + 1
	case fieldISOWeekday:
		return datetime.ISOWeekday(m.date)
	case fieldWeekday:
		return datetime.Weekday(m.date) + 1
	case fieldCentury:
		if m.isInterval {
			return m.Year / 100
		}
		return datetime.Era(m.Year, 100)
	case fieldQuarter:
		return m.quarter()
	case fieldWeekOfYear:
		return (m.yearDay()-1)/datetime.DaysPerWeek + 1
	case fieldWeekOfMonth:
		return (m.Day-1)/datetime.DaysPerWeek + 1
	case fieldDayOfYear:
		return m.yearDay()
	}
	return int(m.date) + datetime.JulianEpoch
}

func (n *node) lastDigits(year int) int {
	if n.width < len("YYYY") {
		return year % powersOfTen[n.width]
	}
	return year
}

func (m *moment) writtenYear(year int) int {
	if !m.isInterval {
		year, _ = datetime.EraYear(year)
	}
	return year
}

func (m *moment) yearDay() int {
	if m.isInterval {
		return (m.Year*datetime.MonthsPerYear+m.Month)*types.DaysPerMonth + m.Day
	}
	return datetime.YearDay(m.date)
}

func (n *node) appendText(dst []byte, m *moment) []byte {
	switch n.field {
	case fieldYearWithComma:
		year := m.writtenYear(m.Year)
		return AppendOrdinal(datetime.AppendPadded(append(datetime.AppendPadded(dst, year/1000, 1), ','), year%1000, 3), n.ordinal)
	case fieldMonthName:
		return n.appendName(dst, monthName(m.Month))
	case fieldWeekdayName:
		return n.appendName(dst, weekdayName(datetime.Weekday(m.date)))
	case fieldRomanMonth:
		// An interval's months count back from XII when they are negative.
		if months := m.Year*datetime.MonthsPerYear + m.Month; months != 0 {
			return n.appendName(dst, romanMonths[datetime.FloorMod(int64(months-truth(months > 0 || !m.isInterval)), datetime.MonthsPerYear)+1])
		}
	case fieldMeridiem:
		return n.appendName(dst, meridiems[n.dotted()][truth(m.Hour%24 >= 12)])
	case fieldEra:
		return n.appendName(dst, eras[n.dotted()][truth(m.Year <= 0)])
	case fieldZoneName:
		if m.zone != nil {
			return appendCased(dst, m.zone.Abbreviation(m.instant), n.spelling)
		}
	case fieldZoneMinute, fieldZoneHour, fieldOffset:
		offset := datetime.ClockOf(max(m.offset, -m.offset))
		if n.field == fieldZoneMinute {
			return datetime.AppendPadded(dst, offset.Minute, 2)
		}
		dst = datetime.AppendPadded(append(dst, "+-"[truth(m.offset < 0)]), offset.Hour, 2-truth(n.unpadded))
		if n.field == fieldOffset && offset.Minute != 0 {
			return datetime.AppendPadded(append(dst, ':'), offset.Minute, 2)
		}
	}
	return dst
}

// appendName writes a name in the keyword's letter case, cut or padded to its width.
func (n *node) appendName(dst []byte, name string) []byte {
	dst = appendCased(dst, name[:min(len(name), n.width)], n.spelling)
	for i := len(name); i < n.width && !n.unpadded; i++ {
		dst = append(dst, ' ')
	}
	return dst
}

// appendCased writes text whose first letter and other letters have the case that they have in a model.
func appendCased(dst []byte, text, model string) []byte {
	const lowerBit = 0x20
	first, others := model[0]&lowerBit, model[0]&lowerBit
	if isLetter(model[1]) {
		others = model[1] & lowerBit
	}
	for i := range len(text) {
		b := text[i]
		if isLetter(b) {
			b = b&^lowerBit | first
		}
		dst, first = append(dst, b), others
	}
	return dst
}
