package pattern

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// templateReader is the state of reading one text.
type templateReader struct {
	Parsed
	text, rest string
	exact      bool
	// skipped counts the spaces passed since the last field, which may stand in for literal characters.
	skipped int
	// values holds zero for a field that was not given.
	values [fieldExact]int

	shortYear, twelveHour, iso, gregorian bool
	precision                             int
}

// Parse reads text as to_timestamp does: loosely, and only as far as both text and format go.
func (t *Template) Parse(text string) (Parsed, error) {
	if wall, ok := t.form.read(text); ok {
		return Parsed{WallClock: wall}, nil
	}
	r := templateReader{text: text, rest: text}
	for i := 0; i < len(t.nodes) && r.rest != ""; i++ {
		n := &t.nodes[i]
		if n.field < fieldExact || i == 0 && n.field != fieldExact {
			r.skipSpaces()
		}
		if n.field >= fieldLiteral {
			r.passLiteral(n)
			continue
		}
		if err := r.field(n, n.isOpenEnded); err != nil {
			return Parsed{}, err
		}
		if r.skipped = 0; n.ordinal != "" {
			r.rest = r.rest[min(len(n.ordinal), len(r.rest)):]
		}
		r.skipSpaces()
	}
	err := r.resolve()
	return r.Parsed, err
}

func digitFollows(nodes []node) bool {
	return len(nodes) > 0 && (nodes[0].field <= fieldYearWithComma || nodes[0].field == fieldZoneMinute || isDigit(nodes[0].spelling[0]))
}

func (r *templateReader) skipSpaces() {
	if r.rest != "" && r.rest[0] <= ' ' && !r.exact {
		spaces := leading(r.rest, func(b byte) bool { return b <= ' ' })
		r.rest, r.skipped = r.rest[spaces:], r.skipped+spaces
	}
}

func (r *templateReader) passLiteral(n *node) {
	_, size := utf8.DecodeRuneInString(r.rest)
	if !r.exact && (n.field == fieldSeparator && (size == 0 || !isSeparator(r.rest[0])) || n.field == fieldLiteral && r.skipped > 0) {
		r.skipped--
		return
	}
	r.rest = r.rest[size:]
}

// field reads one keyword's value. A number that is open-ended may have any number of digits.
func (r *templateReader) field(n *node, openEnded bool) error {
	switch n.field {
	case fieldExact:
		r.exact = true
		return nil
	case fieldMonthName:
		return r.name(n, fieldMonth, 1, 12, monthName)
	case fieldRomanMonth:
		return r.name(n, fieldMonth, 1, 12, func(month int) string { return romanMonths[month] })
	case fieldWeekdayName:
		return r.name(n, fieldWeekday, 1, 7, func(day int) string { return weekdayName(day - 1) })
	case fieldMeridiem:
		r.twelveHour = true
		return r.name(n, n.field, 0, 1, func(half int) string { return meridiems[n.dotted()][half] })
	case fieldEra:
		return r.name(n, n.field, 0, 1, func(era int) string { return eras[n.dotted()][era] })
	case fieldZoneName, fieldZoneHour, fieldOffset:
		return r.zoneField(n, openEnded)
	}
	value, digits, err := r.number(n, openEnded)
	if err != nil {
		return err
	}
	return r.keepNumber(n, value, digits)
}

func (r *templateReader) keepNumber(n *node, value, digits int) error {
	into := n.field
	switch n.field {
	case fieldISOYear, fieldISOWeek, fieldISODayOfYear, fieldISOWeekday:
		r.iso = true
	case fieldYear, fieldYearWithComma, fieldMonth, fieldDay, fieldDayOfYear, fieldWeekday, fieldWeekOfYear, fieldWeekOfMonth:
		r.gregorian = true
	}
	switch n.field {
	case fieldYear, fieldISOYear, fieldYearWithComma:
		if into, r.shortYear = fieldYear, n.width <= 2; n.width < 4 && digits < 4 {
			value = nearestYear(value)
		}
	case fieldTwelveHour:
		into, r.twelveHour = fieldHour, true
	case fieldFraction:
		if n.spelling[0]|0x20 == 'f' {
			r.precision = n.width
		} else if n.width == 3 {
			digits = min(digits, 3)
		}
		value = fractionDigits(value, min(digits, 6), 6)
	}
	return r.set(n, into, value)
}

// nearestYear completes a year of under four digits to the one nearest 2020.
func nearestYear(year int) int {
	switch {
	case year >= 520:
		return year + 1000
	case year >= 70 && year < 100:
		return year + 1900
	}
	return year + 2000
}

func (r *templateReader) number(n *node, openEnded bool) (value, length int, err error) {
	r.rest = r.rest[leading(r.rest, func(b byte) bool { return b == ' ' || b == '\t' || b == '\n' || b == '\r' }):]
	sign := truth(strings.HasPrefix(r.rest, "-") || strings.HasPrefix(r.rest, "+"))
	length = sign + leading(r.rest[sign:], func(b byte) bool { return isDigit(b) || b == ',' && n.field == fieldYearWithComma })
	if n.field == fieldYearWithComma {
		length, openEnded = min(length, strings.IndexByte(r.rest, ',')+len(",YYY")), true
	}
	if length == sign || !openEnded && length < n.width {
		return 0, 0, r.invalid(n)
	}
	if !openEnded {
		length = n.width
	}
	digits := r.rest[:length]
	if n.field == fieldYearWithComma {
		digits = strings.Replace(digits, ",", "", 1)
	}
	value, err = strconv.Atoi(digits)
	if err != nil || value > math.MaxInt32 || value < math.MinInt32 {
		return 0, 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, "value for %q in source string is out of range", n.spelling)
	}
	r.rest = r.rest[length:]
	return value, length, nil
}

func (r *templateReader) name(n *node, into field, first, last int, name func(int) string) error {
	value, length := matchName(r.rest, first, last, name, n.width == abbreviated)
	if length == 0 {
		return r.invalid(n)
	}
	r.rest = r.rest[length:]
	return r.set(n, into, value)
}

func (r *templateReader) zoneField(n *node, openEnded bool) error {
	if letters := leading(r.rest, isLetter); n.field == fieldZoneName && letters > 0 {
		location, ok := datetime.AbbreviatedZone(r.rest[:letters])
		if !ok {
			return r.invalid(n)
		}
		r.zone, r.rest = datetime.ZoneOf(location), r.rest[letters:]
		return nil
	}
	sign, rest := cutAny(r.rest, "+", "-", " ")
	// A minus may have been passed as a separator.
	negative := sign == "-" || sign == "" && r.skipped > 0 && r.text[len(r.text)-len(r.rest)-1] == '-'
	r.rest = rest
	digits := &node{keyword: keyword{n.spelling, n.field, 2}}
	hours, _, err := r.number(digits, openEnded)
	if rest, hasMinutes := strings.CutPrefix(r.rest, ":"); err == nil && hasMinutes && n.field != fieldZoneHour {
		r.rest = rest
		r.values[fieldZoneMinute], _, err = r.number(digits, openEnded)
	}
	r.values[fieldZoneHour], r.values[fieldOffset] = hours, 1-2*truth(negative)
	return err
}

func (r *templateReader) set(n *node, into field, value int) error {
	if r.values[into] != 0 && r.values[into] != value {
		return sqlerr.New(sqlerr.InvalidDatetimeFormat, "conflicting values for %q field in formatting string", n.spelling)
	}
	r.values[into] = value
	return nil
}

func (r *templateReader) invalid(n *node) error {
	return sqlerr.New(sqlerr.InvalidDatetimeFormat, "invalid value %q for %q", r.rest[:min(len(r.rest), max(n.width, 2))], n.spelling)
}
