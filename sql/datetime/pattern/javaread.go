package pattern

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// javaLetters are the letters whose values a javaReader keeps.
const javaLetters = "yMdDHkhKmsSaG"

// placeOfLetter has each letter's position in javaLetters.
var placeOfLetter = func() (places [256]uint8) {
	for i := range len(javaLetters) {
		places[javaLetters[i]] = uint8(i)
	}
	return places
}()

// javaReader is the state of reading one text. It is a plain value, so that a copy can undo an optional section.
type javaReader struct {
	Parsed
	rest   string
	values [len(javaLetters)]int
	isSet  [len(javaLetters)]bool
}

// Parse reads a whole text. What the pattern leaves out is taken from 1970-01-01 00:00:00.
func (p *Java) Parse(text string) (Parsed, error) {
	parsed, ok := p.Try(text)
	if !ok {
		return Parsed{}, sqlerr.New(sqlerr.InvalidDatetimeFormat, "text %q could not be parsed with the pattern %q", text, p.source).
			WithHint("Use try_to_timestamp or try_to_date to get NULL for such text.")
	}
	return parsed, nil
}

// Try is [Java.Parse] without the cost of wording an error.
func (p *Java) Try(text string) (_ Parsed, ok bool) {
	if wall, ok := p.form.read(text); ok {
		return Parsed{WallClock: wall}, true
	}
	r := javaReader{rest: text}
	if !r.elements(p.elements, 0, len(p.elements)) || r.rest != "" || !r.resolve() {
		return Parsed{}, false
	}
	return r.Parsed, true
}

func (r *javaReader) elements(all []element, from, to int) bool {
	for i := from; i < to; i++ {
		if e := &all[i]; e.letter == '[' {
			if before := *r; !r.elements(all, i+1, e.end) {
				*r = before
			}
			i = e.end
		} else if !r.element(e) {
			return false
		}
	}
	return true
}

func (r *javaReader) element(e *element) bool {
	switch e.letter {
	case 0:
		return r.literal(e.text)
	case 'y':
		return r.year(e)
	case 'M', 'L':
		if e.count >= abbreviated {
			return r.name('M', 1, 12, monthName, e.count == abbreviated)
		}
		value, _, ok := r.number(e.count, e.widest(), e.reserved)
		return ok && r.set('M', value)
	case 'a':
		return r.name('a', 0, 1, meridiemName, false)
	case 'G':
		return r.name('G', 0, 1, func(era int) string { return eraNames[truth(e.count > abbreviated)][era] }, false)
	case 'S':
		value, digits, ok := r.number(1, e.count, 0)
		return ok && r.set('S', fractionDigits(value, digits, 6))
	case 'V', 'z':
		return r.zoneName()
	case 'O', 'X', 'x', 'Z':
		return r.zoneOffset(e)
	}
	value, _, ok := r.number(e.count, e.widest(), e.reserved)
	return ok && r.set(e.letter, value)
}

// widest is the most digits that a number may have.
func (e *element) widest() int {
	switch {
	case e.count == 1:
		return 9
	case e.letter == 'D':
		return 3
	}
	return e.count
}

func (r *javaReader) literal(text string) bool {
	ok := hasPrefixFold(r.rest, text)
	if ok {
		r.rest = r.rest[len(text):]
	}
	return ok
}

func (r *javaReader) number(fewest, most, reserved int) (value, digits int, ok bool) {
	available := leading(r.rest, isDigit)
	digits = min(max(available-reserved, fewest), most)
	if digits > available {
		return 0, 0, false
	}
	for i := range digits {
		value = value*10 + int(r.rest[i]-'0')
	}
	r.rest = r.rest[digits:]
	return value, digits, true
}

// year reads a year. With four letters or more, one that has more digits than letters needs a sign.
func (r *javaReader) year(e *element) bool {
	if e.count == 2 {
		value, _, ok := r.number(2, 2, 0)
		return ok && r.set('y', 2000+value)
	}
	negative := r.literal("-")
	positive := !negative && e.count >= 4 && r.literal("+")
	value, digits, ok := r.number(e.count, 9, e.reserved)
	if negative {
		return ok && r.set('y', -value)
	}
	return ok && positive == (e.count >= 4 && digits > e.count) && r.set('y', value)
}

func (r *javaReader) name(letter byte, first, last int, name func(int) string, short bool) bool {
	value, length := matchName(r.rest, first, last, name, short)
	r.rest = r.rest[length:]
	return length > 0 && r.set(letter, value)
}

func (r *javaReader) zoneName() bool {
	length := leading(r.rest, func(b byte) bool { return isLetter(b) || isDigit(b) || strings.IndexByte("/_+-:", b) >= 0 })
	name := r.rest[:length]
	r.rest = r.rest[length:]
	if length == 0 {
		return false
	}
	location, err := datetime.LoadZone(name, types.Spark)
	ok := err == nil
	if !ok {
		location, ok = datetime.AbbreviatedZone(name)
	}
	r.zone = datetime.ZoneOf(location)
	return ok
}

func (r *javaReader) zoneOffset(e *element) bool {
	r.hasOffset = true
	localized := e.letter == 'O' || e.letter == 'Z' && e.count == 4
	if localized && !r.literal("GMT") {
		return false
	}
	if !localized && e.writesZulu() && r.literal("Z") {
		return true
	}
	if !strings.HasPrefix(r.rest, "+") && !strings.HasPrefix(r.rest, "-") {
		return localized
	}
	colons := localized || e.hasColons()
	text := r.rest[:1+leading(r.rest[1:], func(b byte) bool { return isDigit(b) || colons && b == ':' })]
	r.rest = r.rest[len(text):]
	offset, ok := datetime.ParseOffset(text)
	r.offset = offset
	hasMinutes := len(text) >= len("+hhmm") && strings.Contains(text, ":") == colons
	return ok && max(offset, -offset) <= 18*types.MicrosPerHour && (hasMinutes || e.count == 1 && e.letter != 'Z')
}

// set keeps a value, unless the text has already given another.
func (r *javaReader) set(letter byte, value int) bool {
	i := placeOfLetter[letter]
	agrees := !r.isSet[i] || r.values[i] == value
	r.values[i], r.isSet[i] = value, true
	return agrees
}

func (r *javaReader) get(letter byte, otherwise int) int {
	if i := placeOfLetter[letter]; r.isSet[i] {
		return r.values[i]
	}
	return otherwise
}

func (r *javaReader) resolve() bool {
	day, dateExists := r.date()
	clock := datetime.Clock{Hour: r.hour(), Minute: r.get('m', 0), Second: r.get('s', 0), Micro: r.get('S', 0)}
	var err error
	r.WallClock, err = datetime.Join(day, clock.Time())
	return err == nil && dateExists && uint(clock.Hour) < 24 && clock.Minute < 60 && clock.Second < 60
}

func (r *javaReader) date() (types.Day, bool) {
	year := r.get('y', 1970)
	if r.get('G', 0) == 1 {
		year = 1 - year
	}
	if yearDay := r.get('D', -1); yearDay >= 0 {
		civil := datetime.CivilOf(datetime.Date(year, 1, yearDay))
		if civil.Year != year || !r.set('M', civil.Month) || !r.set('d', civil.Day) {
			return 0, false
		}
	}
	return datetime.Civil{Year: year, Month: r.get('M', 1), Day: r.get('d', 1)}.Date()
}

// hour reconciles the four ways of counting hours, or returns -1.
func (r *javaReader) hour() int {
	if k := r.get('k', -1); k >= 0 && (k < 1 || k > 24 || !r.set('H', k%24)) {
		return -1
	}
	if h := r.get('h', -1); h >= 0 && (h < 1 || h > 12 || !r.set('K', h%12)) {
		return -1
	}
	if hour := r.get('H', -1); hour >= 0 && (!r.set('a', hour/12) || !r.set('K', hour%12)) || r.get('K', 0) > 11 {
		return -1
	}
	return r.get('K', 0) + 12*r.get('a', 0)
}
