// Package input reads dates, times, timestamps and intervals from text, as each dialect does.
//
// Spark takes a narrow family of ISO 8601 forms. PostgreSQL cuts the text into tokens and works out
// what each one means from its shape and from what has come before, with the month before the day.
// Both fill in a reading, which a [Reader] turns into a value. The usual ISO form skips all that.
package input

import (
	"errors"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Reader holds what the meaning of text depends on.
type Reader struct {
	Dialect types.Dialect
	// Zone applies to text that names none.
	Zone *datetime.Zone
	// Now is what 'now' and 'today' refer to.
	Now types.Instant
	// Terse spares the cost of wording an error that nobody will read.
	Terse bool
}

// reading is what a text says.
type reading struct {
	day   types.Day
	clock types.TimeOfDay
	// At most one of zone and hasOffset is set.
	zone      *datetime.Zone
	offset    int64
	hasOffset bool
}

// The two faults of text, which [Reader.explain] words.
var (
	errSyntax = errors.New("invalid syntax")
	errField  = errors.New("field out of range")
)

var errTerse = sqlerr.New(sqlerr.InvalidDatetimeFormat, "invalid date or time")

// Date reads a date.
func (r *Reader) Date(text string) (types.Day, error) {
	read, err := r.read(text, types.KindDate)
	return read.day, err
}

// Time reads a time of day.
func (r *Reader) Time(text string) (types.TimeOfDay, error) {
	if clock, rest, ok := cutPlainClock(text); ok && rest == "" {
		return clock, nil
	}
	read, err := r.read(text, types.KindTime)
	return read.clock, err
}

// Timestamp reads a clock's reading, and ignores any zone.
func (r *Reader) Timestamp(text string) (types.WallClock, error) {
	read, err := r.read(text, types.KindTimestamp)
	if err != nil {
		return 0, err
	}
	return datetime.Join(read.day, read.clock)
}

// Instant reads a timestamp with a zone.
func (r *Reader) Instant(text string) (types.Instant, error) {
	read, err := r.read(text, types.KindTimestampTZ)
	if err != nil {
		return 0, err
	}
	wall, err := datetime.Join(read.day, read.clock)
	switch {
	case err != nil:
		return 0, err
	case read.hasOffset:
		return datetime.AddMicros(types.Instant(wall), -read.offset)
	case read.zone != nil:
		return read.zone.Instant(wall, r.Dialect), nil
	}
	return r.Zone.Instant(wall, r.Dialect), nil
}

// Interval reads an interval of type t, whose units say what bare numbers mean.
func (r *Reader) Interval(text string, t types.Type) (types.Duration, error) {
	var value types.Duration
	var err error
	if t.Flavor != types.Plain && r.Dialect == types.Spark {
		value, err = sparkInterval(text, t)
	} else if value, err = postgresInterval(text, t); err != nil && r.Dialect == types.Spark {
		var written types.Type
		value, written, err = SparkUnits(text)
		value = datetime.Step(value, written)
	}
	if errors.Is(err, errField) {
		return value, sqlerr.New(sqlerr.IntervalFieldOverflow, "interval field value out of range: %q", text)
	}
	if err != nil {
		return value, r.explain(err, text, t)
	}
	return datetime.FitInterval(value, t)
}

func (r *Reader) read(text string, kind types.Kind) (read reading, err error) {
	if plain, ok := ReadPlain(text); ok && kind != types.KindTime {
		return reading{day: plain.Day, clock: plain.Clock, offset: plain.Offset, hasOffset: plain.HasOffset}, nil
	}
	if r.Dialect == types.Spark {
		read, err = r.readSpark(text, kind)
	} else {
		read, err = r.readPostgres(text, kind == types.KindTime)
	}
	if err != nil {
		return reading{}, r.explain(err, text, types.Type{Kind: kind})
	}
	return read, nil
}

func (r *Reader) explain(err error, text string, t types.Type) error {
	switch {
	case r.Terse:
		return errTerse
	case errors.Is(err, errField):
		return sqlerr.New(sqlerr.DatetimeFieldOverflow, "date/time field value out of range: %q", text)
	case errors.Is(err, errSyntax):
		return sqlerr.New(sqlerr.InvalidDatetimeFormat, "invalid input syntax for type %s: %q", t.NameIn(r.Dialect), text)
	}
	return err
}

// IsRelative reports whether a text may be read by way of [Reader.Now]: it names a day such as
// tomorrow, or is a timestamp with a time and no date.
func IsRelative(text string, kind types.Kind) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	beforeColon, _, hasColon := strings.Cut(text, ":")
	isTimeOnly := strings.HasPrefix(text, "t") || hasColon && len(beforeColon) <= 2
	return isTimeOnly && kind != types.KindTime ||
		slices.ContainsFunc([]string{"now", "yesterday", "today", "tomorrow"}, func(word string) bool { return strings.Contains(text, word) })
}

// relative reads the words for days near today, and for other moments that have a name.
func (r *Reader) relative(word string) (read reading, ok bool) {
	today, clock := datetime.Split(r.Zone.WallClock(r.Now))
	switch word {
	case "now":
		return reading{day: today, clock: clock, offset: r.Zone.Offset(r.Now), hasOffset: true}, true
	case "epoch":
		return reading{hasOffset: true}, true
	case "yesterday":
		return reading{day: today - 1}, true
	case "today":
		return reading{day: today}, true
	case "tomorrow":
		return reading{day: today + 1}, true
	}
	return reading{}, false
}

// pair returns the number that two digits at the start of text spell, or -1.
func pair(text string) int {
	if !isDigit(text[0]) || !isDigit(text[1]) {
		return -1
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

func isOrdinary(clock datetime.Clock) bool {
	return uint(clock.Hour) < 24 && uint(clock.Minute) < 60 && uint(clock.Second) < 60
}
