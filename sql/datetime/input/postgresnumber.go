package input

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// number reads digits that stand alone, perhaps with a point.
func (d *decoder) number(text string) error {
	label, point := d.label, strings.IndexByte(text, '.')
	d.label = 0
	switch {
	case label == 'j':
		return d.julianDay(text)
	case point >= 0 && d.seen&partDate == 0:
		return d.delimitedDate(text)
	case label == 't' || point > 2 || d.has(partDate) || len(text) >= 6 && (d.seen&partDate == 0 || !d.has(partTime)):
		return d.runTogether(text)
	case point >= 0:
		return errSyntax
	}
	return d.datePart(text)
}

func (d *decoder) julianDay(text string) error {
	c := cursor(text)
	day, ok := c.integer(1, 9)
	if !ok {
		return errField
	}
	d.wholeDate(types.Day(day - datetime.JulianEpoch))
	if c != "" {
		d.mark(partTime)
		d.time = datetime.ClockOf(int64(c.fraction() * types.MicrosPerDay))
	}
	return nil
}

// runTogether reads yyyymmdd, yymmdd, hhmmss[.f] or hhmm.
func (d *decoder) runTogether(text string) error {
	c := cursor(text)
	digits := c.digits()
	if n := len(digits); c == "" && !d.has(partDate) && n >= 6 {
		year, err := strconv.Atoi(digits[:n-4])
		if err != nil {
			return errField
		}
		d.mark(partDate)
		d.civil, d.shortYear = datetime.Civil{Year: year, Month: pair(digits[n-4:]), Day: pair(digits[n-2:])}, n == 6
		return nil
	}
	if len(digits) != 4 && len(digits) != 6 {
		return errSyntax
	}
	d.mark(partTime)
	d.time = datetime.Clock{Hour: pair(digits), Minute: pair(digits[2:]), Micro: roundedMicros(c.fraction())}
	if len(digits) == 6 {
		d.time.Second = pair(digits[4:])
	}
	return nil
}

// datePart takes a number for the next part of the date. A long one is a year; otherwise the order is month, day, year.
func (d *decoder) datePart(digits string) error {
	value, err := strconv.Atoi(digits)
	if err != nil || value > math.MaxInt32 {
		return errField
	}
	known, isLong := d.seen&partDate, len(digits) > 2
	switch {
	case known == partYear && len(digits) == 3 && value >= 1 && value <= 366:
		d.mark(partMonth | partDay)
		d.civil.Month, d.civil.Day, d.yearDay = 1, 1, value
	case known == partMonth|partDay || isLong && (known == 0 || known == partMonth && d.namedMonth):
		d.mark(partYear)
		d.civil.Year, d.shortYear = value, !isLong
	case known&partMonth == 0:
		d.mark(partMonth)
		d.civil.Month = value
	default:
		d.mark(partDay)
		d.civil.Day = value
	}
	return nil
}

// delimitedDate reads a whole date such as 1999-01-08 or 08-jan-99. A month's name is read first, as it settles the order.
func (d *decoder) delimitedDate(text string) error {
	numbers := make([]string, 0, 3)
	for c := cursor(text); c != ""; c.run(func(b byte) bool { return !isAlphanumeric(b) }, "") {
		if digits := c.digits(); digits != "" {
			numbers = append(numbers, digits)
		} else if d.civil.Month = monthNamed(c.run(isLetter, "")); d.civil.Month != 0 {
			d.mark(partMonth)
			d.namedMonth = true
		} else {
			return errSyntax
		}
	}
	for _, digits := range numbers {
		if err := d.datePart(digits); err != nil {
			return err
		}
	}
	if d.seen&^partZone != partDate {
		return errSyntax
	}
	return nil
}

// colonTime reads h:m, h:m:s[.f] or m:s.f. Two whole numbers are m:s if minutesFirst is set.
func colonTime(text string, minutesFirst bool) (datetime.Clock, error) {
	c, numbers := cursor(text), make([]int, 0, 3)
	for len(numbers) < 3 && (len(numbers) == 0 || c.take(':')) {
		number, err := strconv.Atoi(cmp.Or(c.digits(), "0"))
		if err != nil {
			return datetime.Clock{}, errField
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == 2 && (minutesFirst || c.peek() == '.') {
		numbers = append(numbers[:0], 0, numbers[0], numbers[1])
	}
	numbers = numbers[:3]
	clock := datetime.Clock{Hour: numbers[0], Minute: numbers[1], Second: numbers[2], Micro: roundedMicros(c.fraction())}
	switch {
	case c != "":
		return clock, errSyntax
	case clock.Minute > 59 || clock.Second > 60:
		return clock, errField
	}
	return clock, nil
}
