package pattern

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// tryReading lets the form read, if it has a whole year, says nothing twice, and agrees with a format's full reader.
// Those have loose rules about spaces, signs and runs of digits, but which apply depends only on where
// the digits are. So one sample, whose parts all differ, speaks for every text of the form.
func (f *form) tryReading(parse func(string) (Parsed, error)) {
	const sample = 11_859_673_129_876_543 // 2345-10-26 17:38:49.876543
	hasOneHour := f.uses[twelveHourPart] == f.uses[halfDayPart] && f.uses[twelveHourPart]+f.uses[hourPart] <= 1
	if text, ok := f.append(nil, sample); ok && f.uses[centuryPart] == 1 && slices.Max(f.uses[:]) == 1 && hasOneHour {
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
	var values [partCount]int
	values[monthPart], values[dayPart] = 1, 1
	for _, b := range f.blanks {
		tens, ones := text[b.at]-'0', text[b.at+1]-'0'
		if tens > 9 || ones > 9 {
			return 0, false
		}
		values[b.part] = int(10*tens + ones)
	}
	for i := range f.words {
		w := &f.words[i]
		if values[w.part] = w.read(text); values[w.part] == 0 {
			return 0, false
		}
	}
	fraction := 0
	for at := f.fractionAt; at < f.fractionAt+f.fractionWidth; at++ {
		if !isDigit(text[at]) {
			return 0, false
		}
		fraction = 10*fraction + int(text[at]-'0')
	}
	return joinParts(&values, fractionDigits(fraction, f.fractionWidth, microDigits))
}

// read returns zero for an unknown name.
func (w *word) read(text string) int {
	given := text[w.at : w.at+len(w.names[0])]
	for i, name := range w.names {
		if name[0] == given[0] && name == given {
			return i + 1
		}
	}
	return 0
}

func joinParts(values *[partCount]int, micro int) (_ types.WallClock, ok bool) {
	year := 100*values[centuryPart] + values[yearPart]
	day, ok := datetime.Civil{Year: year, Month: values[monthPart], Day: values[dayPart]}.Date()
	clock := datetime.Clock{Hour: values[hourPart], Minute: values[minutePart], Second: values[secondPart], Micro: micro}
	if half, hour := values[halfDayPart], values[twelveHourPart]; half > 0 {
		clock.Hour, ok = hour%12+12*(half-1), ok && hour >= 1 && hour <= 12
	}
	ok = ok && year > 0 && clock.Hour < 24 && clock.Minute < 60 && clock.Second < 60
	return types.WallClock(day)*types.MicrosPerDay + types.WallClock(clock.Time()), ok
}
