package input

import (
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Plain is what a text of the form yyyy-mm-dd[ hh:mm:ss[.ffffff][Z|±hh[:mm]]] says. The dialects agree on it.
type Plain struct {
	Day       types.Day
	HasOffset bool
	Clock     types.TimeOfDay
	// Offset is how many microseconds the clock is ahead of UTC.
	Offset int64
}

// WallClock joins the day and the time. Four digits of years cannot overflow.
func (p Plain) WallClock() types.WallClock {
	return types.WallClock(p.Day)*types.MicrosPerDay + types.WallClock(p.Clock)
}

// ReadPlain reports whether text has the plain form, and is of a moment that exists.
func ReadPlain(text string) (plain Plain, ok bool) {
	const dateLength = len("yyyy-mm-dd")
	if len(text) < dateLength {
		return plain, false
	}
	date, ok := pairsOf(digits.Word(text), digits.Word("0000-00-"), 0xFF0000FF_00000000)
	year := byteOf(date, 0)*100 + byteOf(date, 2)
	if !ok || year == 0 {
		return plain, false
	}
	plain.Day, ok = datetime.Civil{Year: year, Month: byteOf(date, 5), Day: pair(text[8:])}.Date()
	if !ok || len(text) == dateLength {
		return plain, ok
	}
	if text[dateLength] != ' ' && text[dateLength] != 'T' {
		return plain, false
	}
	var rest string
	if plain.Clock, rest, ok = cutPlainClock(text[dateLength+1:]); rest != "" {
		plain.Offset, plain.HasOffset = plainOffset(rest)
	}
	return plain, ok && (rest == "" || plain.HasOffset)
}

// cutPlainClock reads hh:mm:ss[.ffffff].
func cutPlainClock(text string) (_ types.TimeOfDay, rest string, ok bool) {
	const secondsLength, microDigits = len("hh:mm:ss"), 6
	if len(text) < secondsLength {
		return 0, "", false
	}
	time, ok := pairsOf(digits.Word(text), digits.Word("00:00:00"), 0x0000FF00_00FF0000)
	clock, rest := datetime.Clock{Hour: byteOf(time, 0), Minute: byteOf(time, 3), Second: byteOf(time, 6)}, text[secondsLength:]
	if len(rest) > 1 && rest[0] == '.' {
		fraction, count := digits.Leading(rest[1:])
		if count == 0 || count > microDigits {
			return 0, "", false
		}
		clock.Micro, rest = int(fraction*digits.PowersOfTen[microDigits-count]), rest[1+count:]
	}
	return clock.Time(), rest, ok && isOrdinary(clock)
}

// plainOffset reads an offset that both dialects allow.
func plainOffset(text string) (micros int64, ok bool) {
	const mostHours = 15
	minutes := 0
	switch {
	case len(text) == len("+hh:mm") && text[3] == ':':
		minutes = pair(text[4:])
	case len(text) != len("+hh"):
		return 0, text == "Z"
	}
	hours := pair(text[1:])
	if micros = int64(hours*60+minutes) * types.MicrosPerMinute; text[0] == '-' {
		micros = -micros
	}
	return micros, (text[0] == '+' || text[0] == '-') && uint(hours) <= mostHours && uint(minutes) < 60
}

// pairsOf checks that a word has a form's marks, which a mask picks, and digits in place of its zeros.
// It returns the word's [digits.Pairs].
func pairsOf(word, form, marks uint64) (_ uint64, ok bool) {
	values := word ^ form
	return digits.Pairs(values), values&marks == 0 && digits.InWord(values^digits.Zeros) == 8
}

func byteOf(word uint64, place int) int { return int(byte(word >> (8 * place))) }
