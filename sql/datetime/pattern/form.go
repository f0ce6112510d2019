package pattern

import (
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A form is a format in which every digit has a fixed place, as in the usual YYYY-MM-DD HH24:MI:SS. Writing
// a value is then copying the text and filling in its blanks, with no work for each keyword.
type form struct {
	text   []byte
	blanks []blank
	// isUnfit is set by a keyword that has no fixed place.
	isUnfit bool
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
			f.text = append(f.text, n.spelling...)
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
			f.text = append(f.text, e.text...)
		case isPair:
			f.add(p, e.count)
		default:
			f.isUnfit = true
		}
	}
	return f
}
