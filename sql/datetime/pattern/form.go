package pattern

import (
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A form is a format in which every character has a fixed place, as in the usual YYYY-MM-DD HH24:MI:SS. Writing
// a value is then copying the text and filling in its blanks, and reading is the reverse, with no work for each keyword.
type form struct {
	text []byte
	// marks are the places of literal text.
	marks  []int
	blanks []blank
	words  []word
	// fractionWidth is zero if there is no fraction of a second.
	fractionAt, fractionWidth int
	// uses counts the places that each part has.
	uses [partCount]int
	// isUnfit is set by a keyword that has no fixed place.
	isUnfit    bool
	isReadable bool
}

const microDigits = 6

// A blank is where two digits go.
type blank struct {
	at   int
	part part
}

// A word is where a name goes. Names have one length, and are in the order of the part's values from 1.
type word struct {
	blank
	names []string
}

// A part is a number of at most two digits that a moment has.
type part uint8

const (
	centuryPart part = iota
	yearPart
	monthPart
	dayPart
	hourPart
	minutePart
	secondPart
	twelveHourPart
	halfDayPart
	partCount
)

// add adds a number of some width, which may be that of a whole year.
func (f *form) add(p part, width int) {
	if p == yearPart && width == len("YYYY") {
		f.add(centuryPart, 2)
	} else if width != 2 {
		f.isUnfit = true
	}
	f.uses[p]++
	f.blanks, f.text = append(f.blanks, blank{len(f.text), p}), append(f.text, "00"...)
}

func (f *form) addFraction(width int) {
	f.isUnfit = f.isUnfit || f.fractionWidth > 0 || width > microDigits
	f.fractionAt, f.fractionWidth, f.text = len(f.text), width, append(f.text, make([]byte, width)...)
}

// addWord adds names, which take the length and the letter case of a model.
func (f *form) addWord(p part, model string, names ...string) {
	w := word{blank: blank{len(f.text), p}}
	for _, name := range names {
		w.names = append(w.names, string(appendCased(nil, name[:len(model)], model)))
	}
	f.uses[p]++
	f.words, f.text = append(f.words, w), append(f.text, model...)
}

func (f *form) addMonthName(model string) {
	var names [datetime.MonthsPerYear]string
	for i := range names {
		names[i] = monthName(i + 1)
	}
	f.addWord(monthPart, model, names[:]...)
}

func (f *form) addLiteral(text string) {
	for i := range len(text) {
		f.marks, f.text = append(f.marks, len(f.text)), append(f.text, text[i])
	}
}

// append writes a clock's reading, unless the form is unfit or the year is not from 1 to 9999.
func (f *form) append(dst []byte, wall types.WallClock) (_ []byte, ok bool) {
	const firstDay, lastDay = -719_162, 2_932_896
	day, clock := datetime.Split(wall)
	if f.isUnfit || day < firstDay || day > lastDay {
		return dst, false
	}
	civil, seconds := datetime.CivilOf(day), uint32(uint64(clock)/types.MicrosPerSecond)
	year, minutes, hour := uint32(civil.Year), seconds/60, seconds/3600
	values := [partCount]uint32{
		centuryPart: year / 100, yearPart: year % 100, monthPart: uint32(civil.Month), dayPart: uint32(civil.Day),
		hourPart: hour, minutePart: minutes % 60, secondPart: seconds % 60, twelveHourPart: (hour+11)%12 + 1, halfDayPart: hour/12 + 1,
	}
	dst = append(dst, f.text...)
	written := dst[len(dst)-len(f.text):]
	for _, b := range f.blanks {
		tens := values[b.part] / 10
		written[b.at], written[b.at+1] = byte('0'+tens), byte('0'+values[b.part]-10*tens)
	}
	for i := range f.words {
		w := &f.words[i]
		copy(written[w.at:], w.names[values[w.part]-1])
	}
	if f.fractionWidth > 0 {
		fraction := fractionDigits(int(clock%types.MicrosPerSecond), microDigits, f.fractionWidth)
		for at := f.fractionAt + f.fractionWidth - 1; at >= f.fractionAt; at, fraction = at-1, fraction/10 {
			written[at] = byte('0' + fraction%10)
		}
	}
	return dst, true
}

func templateForm(nodes []node) (f form) {
	parts := map[field]part{
		fieldYear: yearPart, fieldMonth: monthPart, fieldDay: dayPart,
		fieldHour: hourPart, fieldTwelveHour: twelveHourPart, fieldMinute: minutePart, fieldSecond: secondPart,
	}
	for _, n := range nodes {
		switch p, isPart := parts[n.field]; {
		case n.field >= fieldLiteral:
			f.addLiteral(n.spelling)
		case isPart && !n.unpadded && n.ordinal == "":
			f.add(p, n.width)
		case n.field == fieldFraction && n.ordinal == "":
			f.addFraction(n.width)
		case n.field == fieldMonthName && n.width == abbreviated:
			f.addMonthName(n.spelling)
		case n.field == fieldMeridiem:
			f.addWord(halfDayPart, n.spelling, meridiems[n.dotted()][:]...)
		default:
			f.isUnfit = true
		}
	}
	return f
}

func javaForm(elements []element) (f form) {
	parts := map[byte]part{'y': yearPart, 'M': monthPart, 'd': dayPart, 'H': hourPart, 'h': twelveHourPart, 'm': minutePart, 's': secondPart}
	for _, e := range elements {
		switch p, isPart := parts[e.letter]; {
		case e.letter == 0:
			f.addLiteral(e.text)
		case e.letter == 'S':
			f.addFraction(e.count)
		case e.letter == 'M' && e.count == abbreviated:
			f.addMonthName("Mon")
		case e.letter == 'a':
			f.addWord(halfDayPart, "AM", meridiemName(0), meridiemName(1))
		case isPart:
			f.add(p, e.count)
		default:
			f.isUnfit = true
		}
	}
	return f
}
