package input

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// readSpark reads [+-]yyyy[-m[-d[(T| )h[:m[:s[.f][zone]]]]]], or a time alone, which is today's.
func (r *Reader) readSpark(text string, kind types.Kind) (read reading, err error) {
	c := cursor(TrimSpark(text))
	if kind == types.KindTime {
		return c.sparkTimeOfDay()
	}
	if isLetter(c.peek()) {
		if read, ok := r.relative(strings.ToLower(string(c))); ok {
			return read, nil
		}
	}
	timeOnly := c.take('T') || strings.IndexByte(string(c[:min(len(c), 3)]), ':') > 0
	if timeOnly && (kind == types.KindDate || kind == types.KindTimestamp) {
		return read, errSyntax
	}
	if !timeOnly {
		var complete, ok bool
		read.day, complete, ok = c.sparkDate()
		switch hasTime := complete && (c.take(' ') || c.take('T')); {
		case !ok || !hasTime && c != "":
			return read, errSyntax
		case !hasTime || kind == types.KindDate:
			return read, nil
		}
	}
	if err := c.sparkTime(&read); err != nil || !timeOnly {
		return read, err
	}
	zone := r.Zone
	if read.zone != nil {
		zone = read.zone
	}
	read.day = datetime.DayOf(zone.WallClock(r.Now))
	return read, nil
}

// sparkTimeOfDay reads [T]h:m[:s[.f]][ AM| PM], with neither a date nor a zone.
func (c *cursor) sparkTimeOfDay() (read reading, err error) {
	const noon = 12 * types.MicrosPerHour
	c.take('T')
	half := strings.ToUpper(string((*c)[max(0, len(*c)-2):]))
	inHalves := half == "AM" || half == "PM"
	if inHalves {
		*c = cursor(TrimSpark(string((*c)[:len(*c)-2])))
	}
	if !strings.Contains(string(*c), ":") || c.sparkTime(&read) != nil || read.hasOffset || read.zone != nil ||
		inHalves && (read.clock < types.MicrosPerHour || read.clock >= noon+types.MicrosPerHour) {
		return read, errSyntax
	}
	if inHalves {
		read.clock %= noon
	}
	if half == "PM" {
		read.clock += noon
	}
	return read, nil
}

// sparkDate reads a year and perhaps a month and a day, and reports whether it had all three.
func (c *cursor) sparkDate() (day types.Day, complete, ok bool) {
	sign, civil := int(c.sign()), datetime.Civil{Month: 1, Day: 1}
	civil.Year, ok = c.integer(4, 7)
	civil.Year *= sign
	if ok && c.take('-') {
		if civil.Month, ok = c.integer(1, 2); ok && c.take('-') {
			civil.Day, ok = c.integer(1, 2)
			complete = true
		}
	}
	day, exists := civil.Date()
	return day, complete, ok && exists
}

func (c *cursor) sparkTime(read *reading) error {
	var clock datetime.Clock
	var ok, hasSeconds bool
	if clock.Hour, ok = c.integer(1, 2); ok && c.take(':') {
		if clock.Minute, ok = c.integer(1, 2); ok && c.take(':') {
			clock.Second, ok = c.integer(1, 2)
			hasSeconds = true
		}
	}
	if hasSeconds && c.take('.') {
		clock.Micro = truncatedMicros(c.digits())
	}
	if !ok || !isOrdinary(clock) || *c != "" && !hasSeconds {
		return errSyntax
	}
	read.clock = clock.Time()
	name := TrimSpark(string(*c))
	if read.offset, ok = datetime.ParseOffset(name); name == "Z" || ok && max(read.offset, -read.offset) <= 18*types.MicrosPerHour {
		read.hasOffset = true
	} else if name != "" {
		var err error
		if read.zone, err = datetime.FindZone(name, types.Spark); err != nil {
			return errSyntax
		}
	}
	return nil
}
