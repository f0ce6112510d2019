package conf

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A parser checks a setting's text, stores what it means, and returns the text that SHOW prints.
// An error is worded as a hint. The makers below take nil for a setting that has no field.
type parser func(s *Settings, text string) (shown string, err error)

// notBuilt is the error for a value that is valid elsewhere, and would change answers.
type notBuilt struct{ accepted string }

func (n notBuilt) Error() string { return "It can only be " + n.accepted + "." }

func (d *Setting) explain(text string, err error) error {
	if errors.As(err, &notBuilt{}) {
		return sqlerr.Unsupported("%s = %s", d.Name, text).WithHint("%v", err)
	}
	return sqlerr.New(sqlerr.InvalidParameterValue, "invalid value for parameter %q: %q", d.Name, text).WithHint("%v", err)
}

// hint is an error that is shown as a sentence.
type hint string

func (h hint) Error() string { return string(h) }

func store[T any](s *Settings, field func(*Settings) *T, value T) {
	if field != nil {
		*field(s) = value
	}
}

func findFolded(values []string, text string) (string, bool) {
	i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, strings.TrimSpace(text)) })
	if i < 0 {
		return "", false
	}
	return values[i], true
}

func choice(apply func(*Settings, string), values ...string) parser {
	return func(s *Settings, text string) (string, error) {
		value, ok := findFolded(values, text)
		if !ok {
			return "", hint("Available values: " + strings.Join(values, ", ") + ".")
		}
		if apply != nil {
			apply(s, value)
		}
		return value, nil
	}
}

// only accepts the values that describe what the engine does anyway.
func only(values ...string) parser {
	return func(_ *Settings, text string) (string, error) {
		if value, ok := findFolded(values, text); ok {
			return strings.Replace(value, "true", values[0], 1), nil
		}
		return "", notBuilt{strings.Join(values, " or ")}
	}
}

func onOff(field func(*Settings) *bool) parser { return boolean(field, "on", "off") }

func trueFalse(field func(*Settings) *bool) parser { return boolean(field, "true", "false") }

func boolean(field func(*Settings) *bool, yes, no string) parser {
	return func(s *Settings, text string) (string, error) {
		if _, ok := findFolded([]string{"on", "true", "t", "yes", "y", "1"}, text); ok {
			store(s, field, true)
			return yes, nil
		}
		if _, ok := findFolded([]string{"off", "false", "f", "no", "n", "0"}, text); ok {
			store(s, field, false)
			return no, nil
		}
		return "", hint("Available values: " + yes + ", " + no + ".")
	}
}

func integer(least, greatest int, field func(*Settings) *int) parser {
	return func(s *Settings, text string) (string, error) {
		number, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || number < least || number > greatest {
			return "", hint(fmt.Sprintf("Give a whole number from %d to %d.", least, greatest))
		}
		store(s, field, number)
		return strconv.Itoa(number), nil
	}
}

// durationUnits are PostgreSQL's, largest first. A bare number is in milliseconds.
var durationUnits = []struct {
	name   string
	length time.Duration
}{{"d", 24 * time.Hour}, {"h", time.Hour}, {"min", time.Minute}, {"s", time.Second}, {"ms", time.Millisecond}, {"", time.Millisecond}}

func duration(field func(*Settings) *time.Duration) parser {
	return func(s *Settings, text string) (string, error) {
		length, ok := ParseDuration(text)
		if !ok {
			return "", hint("Give up to 24 days, as milliseconds or with one of the units ms, s, min, h and d.")
		}
		store(s, field, length)
		return formatDuration(length), nil
	}
}

// ParseDuration reads the value of a timeout.
func ParseDuration(text string) (time.Duration, bool) {
	text = strings.TrimSpace(text)
	digits := strings.TrimRight(text, "dhmins")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	for _, unit := range durationUnits {
		milliseconds := math.Round(number * float64(unit.length.Milliseconds()))
		if err == nil && unit.name == text[len(digits):] && milliseconds >= 0 && milliseconds <= math.MaxInt32 {
			return time.Duration(milliseconds) * time.Millisecond, true
		}
	}
	return 0, false
}

func formatDuration(length time.Duration) string {
	for _, unit := range durationUnits {
		if length > 0 && length%unit.length == 0 {
			return fmt.Sprint(int64(length/unit.length), unit.name)
		}
	}
	return "0"
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

func wordList(field func(*Settings) *[]string) parser {
	return func(s *Settings, text string) (string, error) {
		store(s, field, splitWords(text))
		return text, nil
	}
}

var listedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|([^\s,"]+))\s*(?:,|$)`)
})

// nameList reads identifiers separated by commas: folded to lower case, unless they are in double quotes.
func nameList(field func(*Settings) *[]string) parser {
	return func(s *Settings, text string) (string, error) {
		var names []string
		for rest := strings.TrimSpace(text); rest != ""; {
			match := listedName().FindStringSubmatch(rest)
			if match == nil {
				return "", hint("Give names separated by commas.")
			}
			names = append(names, strings.ReplaceAll(match[1], `""`, `"`)+strings.ToLower(match[2]))
			rest = rest[len(match[0]):]
		}
		store(s, field, names)
		return text, nil
	}
}

// JoinNames spells names as the value of a list setting.
func JoinNames(names ...string) string {
	spelled := make([]string, len(names))
	for i, name := range names {
		spelled[i] = name
		if name == "" || name[0] <= '9' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_0123456789") != "" {
			spelled[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	return strings.Join(spelled, ", ")
}

func timeZone(s *Settings, text string) (string, error) {
	dialect := s.Dialect
	if quoted, ok := strings.CutPrefix(text, "interval "); ok {
		east, err := (&input.Reader{Dialect: types.Postgres}).Interval(strings.Trim(quoted, "'"), types.Interval)
		if err != nil || east.Months != 0 || east.Days != 0 {
			return "", hint("Give an interval of hours and minutes.")
		}
		text, dialect = fmt.Sprint(float64(east.Micros)/types.MicrosPerHour), types.Postgres
	}
	zone, err := datetime.LoadSessionZone(text, dialect)
	if err != nil {
		return "", hint("Give a name such as Europe/Oslo, or an offset.")
	}
	s.TimeZone = zone
	return zone.String(), nil
}

func dateStyle(_ *Settings, text string) (string, error) {
	for _, word := range splitWords(text) {
		if _, ok := findFolded([]string{"ISO", "MDY", "US", "NonEuropean", "default"}, word); !ok {
			return "", notBuilt{"ISO, MDY"}
		}
	}
	return "ISO, MDY", nil
}

// clientEncoding ignores punctuation, as PostgreSQL does: asyncpg sends 'utf-8' with the quotes.
func clientEncoding(_ *Settings, text string) (string, error) {
	switch strings.NewReplacer("'", "", "-", "", "_", "").Replace(strings.ToUpper(text)) {
	case "UTF8", "UNICODE":
		return "UTF8", nil
	case "SQLASCII":
		return "SQL_ASCII", nil
	}
	return "", notBuilt{"UTF8"}
}

func byteSize(field func(*Settings) *int64) parser {
	return func(s *Settings, text string) (string, error) {
		bytes, err := humanize.ParseBytes(text)
		if err != nil || bytes > math.MaxInt64 {
			return "", hint("Give a size, such as '500GB'.")
		}
		store(s, field, int64(bytes))
		return strings.TrimSpace(text), nil
	}
}
