package sparksql

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/emberhouse/emberhouse/sql/pattern"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var errNegativeLength = sqlerr.New(sqlerr.SubstringError, "negative substring length not allowed")

// like takes a pattern with escapes only in Spark's dialect, since Spark is stricter on what may follow one.
func like(call printer.Call) string {
	if !fits("string, text", call.Args) || isPostgres(call) && (!fits("string, text!", call.Args) || !isPlainPattern(call.Args[1].Constant().StringAt(0))) {
		return ""
	}
	text := call.Args[0].SQL
	if isPostgres(call) {
		text = padded(text, call.Args[0].Type())
	}
	return "(" + text + " LIKE " + call.Args[1].SQL + ")"
}

// isPlainPattern reports whether a backslash stands only before %, _ or another.
func isPlainPattern(pattern string) bool {
	return !strings.Contains(strings.NewReplacer(`\\`, "", `\%`, "", `\_`, "").Replace(pattern), `\`)
}

// takesAlike refuses the patterns that Java takes in another way than we do.
func takesAlike(call printer.Call) bool {
	switch name := call.Function.Name; {
	case name == "date_format" && fits("any, text!", call.Args): // Java has its own names for zones.
		return !strings.Contains(call.Args[1].Constant().StringAt(0), "z")
	case name == "regexp_replace" || name == "regexp_extract_all" || name == "split":
		if !fits("text, text!, any*", call.Args) {
			return false
		}
		source := call.Args[1].Constant().StringAt(0)
		return name == "split" && source == "" || !splitsEmoji(source)
	}
	return true
}

// splitsEmoji reports whether a pattern matches nothing between two characters beyond U+FFFF. Java would then also
// find such a match between the two halves of each, and break them.
func splitsEmoji(source string) (splits bool) {
	const emoji = "😀"
	compiled, err := pattern.CompileRegexp(context.Background(), source, "", types.Spark)
	if err == nil {
		err = compiled.Each([]byte(emoji+emoji), len(emoji), func(match pattern.Match) bool {
			splits = match[1] == len(emoji)
			return false
		})
	}
	return splits || err != nil
}

// padded gives a char(n) its blanks back.
func padded(value string, t types.Type) string {
	if t.Flavor != types.FlavorChar || t.Length == 0 {
		return value
	}
	return fmt.Sprintf("rpad(%s, %d)", value, t.Length)
}

// limited makes a string a varchar(n) or a char(n). One that is to be stored may lose only blanks.
func limited(value string, to types.Type, isAssignment bool, dialect types.Dialect) string {
	kept := value
	if to.Length > 0 {
		kept = fmt.Sprintf("substring(%s, 1, %d)", value, to.Length)
	}
	if to.Flavor == types.FlavorChar {
		kept = "rtrim(" + kept + ")"
	}
	if to.Length == 0 || !isAssignment {
		return kept
	}
	tooLong := sqlerr.New(sqlerr.StringDataRightTruncation, "value too long for type %s", to.NameIn(dialect))
	return failingIf(fmt.Sprintf("length(rtrim(%s)) > %d", value, to.Length), tooLong, kept)
}

// letterByLetter is the template for PostgreSQL's change of case, under which no letter becomes several.
func letterByLetter(name, changed string) string {
	return "(CASE WHEN length($1) = octet_length($1) THEN " + name + "($1) ELSE array_join(transform(split($1, ''), letter -> " + changed + "), '') END)"
}

// iotaCapital changes the only letters whose full capital is two, and that have a single one as well: Greek vowels over an iota.
func iotaCapital() string {
	var small []rune
	for letter := 'ᾀ'; letter <= 'ῳ'; letter++ {
		if unicode.ToUpper(letter) != letter {
			small = append(small, letter)
		}
	}
	return fmt.Sprintf("translate(letter, '%s', '%s')", string(small), strings.ToUpper(string(small)))
}
