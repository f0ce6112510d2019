package pattern

import (
	"strings"
	"unicode/utf8"
)

// Template is a compiled format of PostgreSQL's to_char, to_date and to_timestamp.
type Template struct {
	nodes []node
	form  form
}

// field is what a keyword stands for. The numbers come first.
type field uint8

const (
	fieldYear field = iota
	fieldISOYear
	fieldCentury
	fieldQuarter
	fieldMonth
	fieldWeekOfYear
	fieldISOWeek
	fieldWeekOfMonth
	fieldDayOfYear
	fieldISODayOfYear
	fieldDay
	fieldWeekday
	fieldISOWeekday
	fieldJulian
	fieldHour
	fieldTwelveHour
	fieldMinute
	fieldSecond
	fieldSecondOfDay
	fieldFraction

	fieldYearWithComma
	fieldMonthName
	fieldRomanMonth
	fieldWeekdayName
	fieldMeridiem
	fieldEra
	fieldZoneName
	fieldZoneHour
	fieldZoneMinute
	fieldOffset
	fieldExact // FX, which turns off the skipping of spaces.
	fieldLiteral
	fieldSeparator // A space or a punctuation mark.
)

type keyword struct {
	spelling string
	field    field
	width    int // The digits of a number, or the length of a name.
}

const fullName = len("September")

// keywords lists each spelling before any that it starts with. Each is also known in lower case,
// and the names of months and days with a capital.
var keywords = [...]keyword{
	{"A.D.", fieldEra, 4}, {"B.C.", fieldEra, 4}, {"AD", fieldEra, 2}, {"BC", fieldEra, 2},
	{"A.M.", fieldMeridiem, 4}, {"P.M.", fieldMeridiem, 4}, {"AM", fieldMeridiem, 2}, {"PM", fieldMeridiem, 2},
	{"CC", fieldCentury, 2}, {"Q", fieldQuarter, 1}, {"J", fieldJulian, 1},
	{"DAY", fieldWeekdayName, fullName}, {"DY", fieldWeekdayName, abbreviated},
	{"DDD", fieldDayOfYear, 3}, {"DD", fieldDay, 2}, {"D", fieldWeekday, 1},
	{"FF1", fieldFraction, 1}, {"FF2", fieldFraction, 2}, {"FF3", fieldFraction, 3}, {"FF4", fieldFraction, 4},
	{"FF5", fieldFraction, 5}, {"FF6", fieldFraction, 6}, {"MS", fieldFraction, 3}, {"US", fieldFraction, 6},
	{"HH24", fieldHour, 2}, {"HH12", fieldTwelveHour, 2}, {"HH", fieldTwelveHour, 2}, {"MI", fieldMinute, 2},
	{"SSSSS", fieldSecondOfDay, 5}, {"SSSS", fieldSecondOfDay, 4}, {"SS", fieldSecond, 2},
	{"IDDD", fieldISODayOfYear, 3}, {"ID", fieldISOWeekday, 1}, {"IW", fieldISOWeek, 2},
	{"IYYY", fieldISOYear, 4}, {"IYY", fieldISOYear, 3}, {"IY", fieldISOYear, 2}, {"I", fieldISOYear, 1},
	{"MM", fieldMonth, 2}, {"MONTH", fieldMonthName, fullName}, {"MON", fieldMonthName, abbreviated}, {"RM", fieldRomanMonth, 4},
	{"TZH", fieldZoneHour, 2}, {"TZM", fieldZoneMinute, 2}, {"TZ", fieldZoneName, 0}, {"OF", fieldOffset, 2},
	{"WW", fieldWeekOfYear, 2}, {"W", fieldWeekOfMonth, 1}, {"FX", fieldExact, 0},
	{"Y,YYY", fieldYearWithComma, 5}, {"YYYY", fieldYear, 4}, {"YYY", fieldYear, 3}, {"YY", fieldYear, 2}, {"Y", fieldYear, 1},
}

// node is a keyword with its modifiers, or one literal character.
type node struct {
	keyword         // With the spelling as it was written.
	unpadded bool   // FM.
	ordinal  string // TH or th.
	// isOpenEnded lets a number that is read have any number of digits.
	isOpenEnded bool
}

// CompileTemplate compiles a format. Whatever is not a keyword stands for itself, so this cannot fail.
func CompileTemplate(source string) *Template {
	t := &Template{}
	for source != "" {
		var next node
		prefix, rest := cutAny(source, "FM", "fm", "TM", "tm")
		if next.keyword, source = cutKeyword(rest); next.spelling == "" {
			source = t.addLiteral(rest)
			continue
		}
		next.unpadded = strings.EqualFold(prefix, "FM") || prefix != "" && next.width == fullName
		next.ordinal, source = cutAny(source, "TH", "th")
		t.nodes = append(t.nodes, next)
	}
	for i := range t.nodes {
		n := &t.nodes[i]
		n.isOpenEnded = n.unpadded || n.ordinal != "" || !digitFollows(t.nodes[i+1:])
	}
	t.form = templateForm(t.nodes)
	t.form.tryReading(t.Parse)
	return t
}

func cutAny(text string, prefixes ...string) (prefix, rest string) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return prefix, rest
		}
	}
	return "", text
}

func cutKeyword(source string) (keyword, string) {
	for _, k := range keywords {
		lower := strings.ToLower(k.spelling)
		spellings := []string{k.spelling, lower}
		if k.field == fieldMonthName || k.field == fieldWeekdayName {
			spellings = append(spellings, k.spelling[:1]+lower[1:])
		}
		if spelling, rest := cutAny(source, spellings...); spelling != "" {
			k.spelling = spelling
			return k, rest
		}
	}
	return keyword{}, source
}

// addLiteral adds one character, or all that are in double quotes, and returns what is left.
func (t *Template) addLiteral(source string) string {
	source, inQuotes := strings.CutPrefix(source, `"`)
	for source != "" {
		if inQuotes && source[0] == '"' {
			return source[1:]
		}
		if len(source) > 1 && source[0] == '\\' && (inQuotes || source[1] == '"') {
			source = source[1:]
		}
		_, size := utf8.DecodeRuneInString(source)
		next := keyword{spelling: source[:size], field: fieldLiteral}
		if !inQuotes && isSeparator(source[0]) {
			next.field = fieldSeparator
		}
		if t.nodes, source = append(t.nodes, node{keyword: next}), source[size:]; !inQuotes {
			break
		}
	}
	return source
}

func isSeparator(b byte) bool { return b < utf8.RuneSelf && !isLetter(b) && !isDigit(b) }

// dotted reports whether a meridiem or an era is written with full stops.
func (n *node) dotted() int { return truth(n.width == len("A.M.")) }

var (
	meridiems   = [2][2]string{{"AM", "PM"}, {"A.M.", "P.M."}}
	eras        = [2][2]string{{"AD", "BC"}, {"A.D.", "B.C."}}
	romanMonths = [...]string{"", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"}
)
