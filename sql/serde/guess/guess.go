// Package guess works out what a column holds from the ways that people and spreadsheets spell its values.
//
// Each value rules out the [Style]s that it does not follow, and a column is of a type only if some style is
// left after all of them. If two are left that would give different values, it stays text.
//
// Start reading at [Column.Observe].
package guess

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Style is a way of spelling values, or a set of them. Streams store it, so its numbers must stay.
type Style uint8

// The styles.
const (
	// Plain is the way of programs.
	Plain Style = 0
	// DecimalPoint spells 1,234.5 and DecimalComma 1.234,5. Either may also group digits with spaces or apostrophes.
	DecimalPoint Style = 1 << (iota - 1)
	DecimalComma
	// DayFirst and MonthFirst differ only on dates that have no month's name and end with the year.
	DayFirst
	MonthFirst
	clockOnly
	trueOrFalse

	numbers = DecimalPoint | DecimalComma
	dates   = DayFirst | MonthFirst
	all     = numbers | dates | clockOnly | trueOrFalse
)

// trait is a set of things that some value had.
type trait uint16

const (
	hasValue trait = 1 << iota
	hasDigits
	hasPoint
	hasComma
	// isFloat is an exponent, or a word such as NaN.
	isFloat
	exceedsInt64
	exceedsFloat
	hasClock
	hasZone
	// isUnordered is a date that changes if its day and month change places.
	isUnordered
	isUnusualDate
)

// Column is what the values of a column have shown. The zero value has seen none.
type Column struct {
	ruledOut Style
	traits   trait
	// These are the most digits that a number had before and after its point.
	whole, scale int
}

// Observe takes in a value, and reports whether the column may still be other than text.
func (c *Column) Observe(text string) bool {
	open, fits := all&^c.ruledOut, Plain
	if open == Plain || open&^numbers == 0 && c.observePlainNumber(text, open) {
		return open != Plain
	}
	c.traits |= hasValue
	if open&numbers != 0 {
		fits = c.observeNumber(text, open)
	}
	if fits == Plain && open&(dates|clockOnly) != 0 {
		fits = c.observeMoment(text)
	}
	if fits == Plain && open&trueOrFalse != 0 && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")) {
		fits = trueOrFalse
	}
	c.ruledOut |= all &^ fits
	return c.ruledOut != all
}

// SkipUsual takes in the cells of a text for as long as they are empty or like the values so far, and counts them.
// It is much quicker than [Column.Observe], which must be given the cell at which it stops.
func (c *Column) SkipUsual(text []byte, spans []vector.Span) int {
	switch open := all &^ c.ruledOut; {
	case open == Plain:
		return len(spans)
	case open&^numbers == 0:
		limits := Limits{Whole: min(c.whole, floatDigits), Total: printedDigits}
		if open != numbers && c.traits&open.pointTrait() != 0 {
			limits.Scale = c.scale
		}
		return SkipNumbers(text, spans, open.Point(), limits)
	case open&^dates == 0:
		return c.skipPlainMoments(text, spans)
	case open == trueOrFalse:
		return skipBooleans(vector.AsString(text), spans)
	}
	return 0
}

func skipBooleans(text string, spans []vector.Span) int {
	for row, span := range spans {
		if span.Len > 0 && text[span.Offset:span.End()] != "true" && text[span.Offset:span.End()] != "false" {
			return row
		}
	}
	return len(spans)
}

// Merge adds what other values of the column have shown.
func (c *Column) Merge(other Column) {
	*c = Column{c.ruledOut | other.ruledOut, c.traits | other.traits, max(c.whole, other.whole), max(c.scale, other.scale)}
}

// IsEmpty reports whether there has been no value.
func (c *Column) IsEmpty() bool { return c.traits == 0 }

// IsText reports whether there have been values, and they can be of no other type.
func (c *Column) IsText() bool {
	return c.ruledOut == all || all&^c.ruledOut&numbers != 0 && c.traits&(hasValue|hasDigits) == hasValue
}

// IsRuledOut reports whether the column is text whatever values follow.
func (c *Column) IsRuledOut() bool { return c.ruledOut == all }

// Resembles reports whether two columns could be parts of one that is not text.
func (c *Column) Resembles(other Column) bool { return c.ruledOut|other.ruledOut != all }

// NumberStyle returns the one style in which the column's numbers can be read, or [Plain].
func (c *Column) NumberStyle() Style {
	if open := numbers &^ c.ruledOut; open != numbers {
		return open
	}
	return Plain
}

// Decide returns the column's type and style. Usual is the style of the file's numbers, which settles
// what 1.234 or 1,234 means. If that is not known, it is [Plain], or both styles if neither is likelier.
func (c *Column) Decide(usual Style) (types.Type, Style) {
	switch open := all &^ c.ruledOut; {
	case c.IsEmpty() || c.IsText():
		return types.String, Plain
	case open&numbers != 0:
		return c.decideNumber(open, usual)
	case open == trueOrFalse:
		return types.Bool, Plain
	case open == clockOnly:
		return types.Time, clockOnly
	case open == dates && c.traits&isUnordered != 0:
		return types.String, Plain
	case c.traits&isUnusualDate == 0:
		return c.momentType(), Plain
	default:
		return c.momentType(), open & -open
	}
}

func (c *Column) momentType() types.Type {
	switch {
	case c.traits&hasZone != 0:
		return types.TimestampTZ
	case c.traits&hasClock != 0:
		return types.Timestamp
	}
	return types.Date
}
