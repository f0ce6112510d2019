package pattern

import (
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A form is a format in which every digit has a fixed place, as in the usual YYYY-MM-DD HH24:MI:SS. Writing
// a value is then copying the text and filling in its blanks, and reading is the reverse, with no work for each keyword.
type form struct {
	text   []byte
	blanks []blank
	// marks are the places in the text that are not in a blank.
	marks []int
	// isUnfit is set by a keyword that has no fixed place.
	isUnfit    bool
	isReadable bool
}

// A blank is where two digits go.
type blank struct {
	at   int
	pair pair
}

// A pair is a part of a moment that has two digits.
type pair uint8

const (
	centuryPair pair = iota
	yearPair
	monthPair
	dayPair
	hourPair
	minutePair
	secondPair
)

// add adds a number of some width, which may be that of a whole year.
func (f *form) add(p pair, width int) {
	if p == yearPair && width == len("YYYY") {
		f.add(centuryPair, 2)
	} else if width != 2 {
		f.isUnfit = true
	}
	f.blanks, f.text = append(f.blanks, blank{len(f.text), p}), append(f.text, "00"...)
}

func (f *form) addLiteral(text string) {
	for i := range len(text) {
		f.marks, f.text = append(f.marks, len(f.text)), append(f.text, text[i])
	}
}

// tryReading lets the form read, if it has each part at most once and agrees with a format's full reader.
// Those have loose rules about spaces, signs and runs of digits, but which apply depends only on where
// the digits are. So one sample, whose parts all differ, speaks for every text of the form.
func (f *form) tryReading(parse func(string) (Parsed, error)) {
	const sample = 11_862_351_529 * types.MicrosPerSecond // 2345-11-26 17:38:49
	var seen [secondPair + 1]bool
	for _, b := range f.blanks {
		if seen[b.pair] {
			return
		}
		seen[b.pair] = true
	}
	if text, ok := f.append(nil, sample); ok && seen[centuryPair] {
		want, err := parse(string(text))
		f.isReadable = true
		got, ok := f.read(string(text))
		f.isReadable = ok && err == nil && want == Parsed{WallClock: got}
	}
}

// read takes text that has exactly the form and names a moment from the year 1 on. It leaves any other to the full reader.
func (f *form) read(text string) (_ types.WallClock, ok bool) {
	if !f.isReadable || len(text) != len(f.text) {
		return 0, false
	}
	for _, at := range f.marks {
		if text[at] != f.text[at] {
			return 0, false
		}
	}
	var values [secondPair + 1]int
	values[monthPair], values[dayPair] = 1, 1
	for _, b := range f.blanks {
		tens, ones := text[b.at]-'0', text[b.at+1]-'0'
		if tens > 9 || ones > 9 {
			return 0, false
		}
		values[b.pair] = int(10*tens + ones)
	}
	year := 100*values[centuryPair] + values[yearPair]
	day, ok := datetime.Civil{Year: year, Month: values[monthPair], Day: values[dayPair]}.Date()
	clock := datetime.Clock{Hour: values[hourPair], Minute: values[minutePair], Second: values[secondPair]}
	return types.WallClock(day)*types.MicrosPerDay + types.WallClock(clock.Time()), ok && year > 0 && clock.Hour < 24 && clock.Minute < 60 && clock.Second < 60
}

// append writes a clock's reading, unless the form is unfit or the year is not from 1 to 9999.
func (f *form) append(dst []byte, wall types.WallClock) (_ []byte, ok bool) {
	const firstDay, lastDay = -719_162, 2_932_896
	day, clock := datetime.Split(wall)
	if f.isUnfit || day < firstDay || day > lastDay {
		return dst, false
	}
	civil, seconds := datetime.CivilOf(day), uint32(uint64(clock)/types.MicrosPerSecond)
	year, minutes := uint32(civil.Year), seconds/60
	values := [...]uint32{
		centuryPair: year / 100, yearPair: year % 100, monthPair: uint32(civil.Month), dayPair: uint32(civil.Day),
		hourPair: minutes / 60, minutePair: minutes % 60, secondPair: seconds % 60,
	}
	dst = append(dst, f.text...)
	written := dst[len(dst)-len(f.text):]
	for _, b := range f.blanks {
		tens := values[b.pair] / 10
		written[b.at], written[b.at+1] = byte('0'+tens), byte('0'+values[b.pair]-10*tens)
	}
	return dst, true
}

func templateForm(nodes []node) (f form) {
	pairs := map[field]pair{fieldYear: yearPair, fieldMonth: monthPair, fieldDay: dayPair, fieldHour: hourPair, fieldMinute: minutePair, fieldSecond: secondPair}
	for _, n := range nodes {
		switch p, isPair := pairs[n.field]; {
		case n.field >= fieldLiteral:
			f.addLiteral(n.spelling)
		case isPair && !n.unpadded && n.ordinal == "":
			f.add(p, n.width)
		default:
			f.isUnfit = true
		}
	}
	return f
}

func javaForm(elements []element) (f form) {
	pairs := map[byte]pair{'y': yearPair, 'M': monthPair, 'd': dayPair, 'H': hourPair, 'm': minutePair, 's': secondPair}
	for _, e := range elements {
		switch p, isPair := pairs[e.letter]; {
		case e.letter == 0:
			f.addLiteral(e.text)
		case isPair:
			f.add(p, e.count)
		default:
			f.isUnfit = true
		}
	}
	return f
}
