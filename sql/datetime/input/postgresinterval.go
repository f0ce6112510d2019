package input

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// total adds up the parts of an interval.
type total struct {
	months, days, micros int64
	overflowed           bool
}

// add adds a count of a unit. A fraction of a month or of a day spills into the smaller parts.
func (t *total) add(count int64, fraction float64, unit datetime.Unit) {
	months, days, micros := unit.Length()
	t.addTo(&t.months, count, months)
	t.addTo(&t.days, count, days)
	t.addTo(&t.micros, count, micros)
	if fraction == 0 {
		return
	}
	if unit > datetime.Month {
		t.addTo(&t.months, int64(math.RoundToEven(fraction*float64(months))), 1)
		return
	}
	if unit >= datetime.Day {
		var whole float64
		whole, fraction = math.Modf(fraction * float64(days+months*types.DaysPerMonth))
		t.addTo(&t.days, int64(whole), 1)
		micros = types.MicrosPerDay
	}
	whole, rest := math.Modf(fraction * float64(micros))
	t.addTo(&t.micros, int64(whole+math.RoundToEven(rest)), 1)
}

func (t *total) addTo(part *int64, count, length int64) {
	if length != 0 {
		sum, fits := datetime.MultiplyAdd(count, length, *part)
		*part, t.overflowed = sum, t.overflowed || !fits
	}
}

func (t *total) interval() (types.Duration, error) {
	value, err := datetime.NewInterval(t.months, t.days, t.micros)
	if t.overflowed || err != nil {
		return value, errField
	}
	return value, nil
}

// intervalDecoder reads PostgreSQL's tokens from the right, so that a unit is known before its number.
type intervalDecoder struct {
	total
	unit         datetime.Unit // Of the next number.
	awaitsNumber bool
	seen         uint32 // A bit for each unit.
	twice        bool
}

func postgresInterval(text string, t types.Type) (types.Duration, error) {
	if rest, isISO := strings.CutPrefix(text, "P"); isISO && rest != "" {
		return isoInterval(cursor(rest))
	}
	tokens, err := tokenize(make([]token, 0, maxTokens), text)
	if err != nil {
		return types.Duration{}, err
	}
	ago := len(tokens) > 0 && tokens[len(tokens)-1].text == "ago"
	if ago {
		tokens = tokens[:len(tokens)-1]
	}
	d := intervalDecoder{unit: cmp.Or(datetime.UnitOf(t.To), datetime.Second)}
	for _, token := range slices.Backward(tokens) {
		if err := d.token(token, t.From == types.UnitMinute && t.To == types.UnitSecond); err != nil {
			return types.Duration{}, err
		}
	}
	if d.seen == 0 || d.twice || d.awaitsNumber {
		return types.Duration{}, errSyntax
	}
	value, err := d.interval()
	if ago && err == nil {
		return datetime.NegateInterval(value)
	}
	return value, err
}

func (d *intervalDecoder) mark(from, to datetime.Unit) {
	units := uint32(2<<to - 1<<from)
	d.twice, d.seen = d.twice || d.seen&units != 0, d.seen|units
}

func (d *intervalDecoder) token(t token, minutesFirst bool) error {
	if t.shape == shapeWord {
		d.unit = datetime.UnitNamed(t.text)
		if d.awaitsNumber || d.unit == datetime.NoUnit || d.unit == datetime.Quarter || d.unit > datetime.Millennium {
			return errSyntax
		}
		d.awaitsNumber = true
		return nil
	}
	d.awaitsNumber = false
	c := cursor(t.text)
	sign := c.sign()
	if !strings.Contains(t.text, ":") {
		return d.number(c, sign)
	}
	clock, err := colonTime(string(c), minutesFirst)
	d.add(sign*int64(clock.Hour), 0, datetime.Hour)
	clock.Hour = 0
	d.add(sign*int64(clock.Time()), 0, datetime.Microsecond)
	d.mark(datetime.Microsecond, datetime.Hour)
	d.unit = datetime.Day
	return err
}

// number reads a count of the current unit, or years and months as in 1-6.
func (d *intervalDecoder) number(c cursor, sign int64) error {
	count, err := signedCount(sign, c.digits())
	if err != nil {
		return err
	}
	if c.take('-') {
		months, ok := c.integer(1, 9)
		if !ok || months >= datetime.MonthsPerYear {
			return errField
		}
		d.add(count, 0, datetime.Year)
		count, d.unit = sign*int64(months), datetime.Month
	}
	fraction := c.fraction()
	if c != "" {
		return errSyntax
	}
	d.add(count, float64(sign)*fraction, d.unit)
	if d.mark(d.unit, d.unit); d.unit == datetime.Second && fraction != 0 {
		d.mark(datetime.Microsecond, datetime.Millisecond)
	}
	if d.unit == datetime.Hour {
		d.unit = datetime.Day
	}
	return nil
}

func signedCount(sign int64, digits string) (int64, error) {
	size, err := strconv.ParseUint(cmp.Or(digits, "0"), 10, 64)
	if err != nil || size > math.MaxInt64 && (sign > 0 || size != 1<<63) {
		return 0, errField
	}
	return sign * int64(size), nil
}
