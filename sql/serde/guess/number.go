package guess

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/types"
)

const (
	// floatDigits is how many digits of any number a float keeps, and printedDigits how many may be needed to print one.
	floatDigits, printedDigits = 15, 17
	// phoneDigits is the length from which digits after a plus are a telephone number.
	phoneDigits = 7
)

// ShortNumber reads the usual number: up to 18 digits, perhaps with a minus before them and a point among them.
func ShortNumber(text string, point byte) (unscaled int64, scale int, ok bool) {
	unsigned := strings.TrimPrefix(text, "-")
	if unsigned == "" || len(text) > types.MaxInt64Precision {
		return 0, 0, false
	}
	unscaled, whole := digits.Leading(unsigned)
	if whole < len(unsigned) {
		var fraction int64
		if fraction, scale = digits.Leading(unsigned[whole+1:]); unsigned[whole] != point || scale == 0 || whole+1+scale < len(unsigned) {
			return 0, 0, false
		}
		unscaled = unscaled*digits.PowersOfTen[scale] + fraction
	}
	if len(unsigned) < len(text) {
		unscaled = -unscaled
	}
	return unscaled, scale, true
}

// Point is the character before a number's fraction.
func (s Style) Point() byte {
	if s == DecimalComma {
		return ','
	}
	return '.'
}

// blanks are the characters that group digits in either style, with the typographic minus.
var (
	blanks     = []string{" ", "", "\u00a0", "", "\u202f", "", "\u2009", "", "'", "", "’", "", "−", "-"}
	respellers = map[Style]*strings.Replacer{
		DecimalPoint: strings.NewReplacer(append([]string{",", ""}, blanks...)...),
		DecimalComma: strings.NewReplacer(append([]string{".", "", ",", "."}, blanks...)...),
	}
)

// Respell turns a number of this style into a plain one.
func (s Style) Respell(text string) string {
	// Every mark that groups digits before a point comes before the minus in ASCII, or is not in ASCII.
	if s == Plain || s == DecimalPoint && !strings.ContainsFunc(text, func(c rune) bool { return c < '-' || c > unicode.MaxASCII }) {
		return text
	}
	return respellers[s].Replace(text)
}

// observeNumber returns the styles, among those that are open, in which text is a number.
func (c *Column) observeNumber(text string, open Style) (fits Style) {
	for _, word := range [...]string{"nan", "inf", "infinity"} {
		if unsigned := strings.TrimLeft(text, "+-"); len(text)-len(unsigned) <= 1 && strings.EqualFold(unsigned, word) && (word != "nan" || unsigned == text) {
			c.traits |= isFloat
			return numbers
		}
	}
	for _, style := range [...]Style{DecimalPoint, DecimalComma} {
		if open&style != 0 && isWellGrouped(text, style) && c.measure(style.Respell(text)) {
			fits |= style
		}
	}
	if fits != Plain && strings.Contains(text, ".") {
		c.traits |= hasPoint
	}
	if fits != Plain && strings.Contains(text, ",") {
		c.traits |= hasComma
	}
	return fits
}

// observePlainNumber is the quick way to take in a number that rules out no open style, and fits an int64 or a float.
func (c *Column) observePlainNumber(text string, open Style) bool {
	unsigned := strings.TrimPrefix(text, "-")
	_, whole := digits.Leading(unsigned)
	if whole == 0 || whole > 1 && unsigned[0] == '0' {
		return false
	}
	if whole == len(unsigned) && whole > floatDigits {
		const greatest = "9223372036854775807"
		if whole > len(greatest) || whole == len(greatest) && unsigned > greatest {
			return false
		}
		c.traits |= exceedsFloat
	} else if whole < len(unsigned) {
		_, scale := digits.Leading(unsigned[whole+1:])
		if open == numbers || unsigned[whole] != open.Point() || scale == 0 || whole+1+scale < len(unsigned) || whole > floatDigits ||
			whole+scale > printedDigits && len(strings.TrimLeft(unsigned, "0.,")) > printedDigits {
			return false
		}
		c.traits, c.scale = c.traits|open.pointTrait(), max(c.scale, scale)
	}
	c.traits, c.whole = c.traits|hasDigits, max(c.whole, whole)
	return true
}

// pointTrait is what a fraction in this style shows.
func (s Style) pointTrait() trait {
	if s == DecimalComma {
		return hasComma
	}
	return hasPoint
}

// isWellGrouped reports whether any marks in a number's whole part set off groups of three digits, and none follow it.
func isWellGrouped(text string, style Style) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "+-−"), string(style.Point()))
	if exponent := strings.IndexAny(whole, "eE"); exponent >= 0 {
		whole, fraction = whole[:exponent], whole[exponent:]+fraction
	}
	run, groups := 0, 0
	for _, character := range whole {
		if character >= '0' && character <= '9' {
			run++
			continue
		}
		if run == 0 || run > 3 || groups > 0 && run < 3 || whole[0] == '0' {
			return false
		}
		run, groups = 0, groups+1
	}
	return (groups == 0 || run == 3) && strings.Trim(fraction, "0123456789eE+-") == ""
}

// measure takes in a plain number, unless reading it as one would lose something, as it would of 007 or +4712345678.
func (c *Column) measure(text string) bool {
	if _, err := strconv.ParseFloat(text, 64); err != nil || strings.Trim(text, "0123456789.eE+-") != "" {
		return false
	}
	mantissa, _, hasExponent := strings.Cut(strings.ToLower(strings.TrimLeft(text, "+-")), "e")
	whole, fraction, hasFraction := strings.Cut(mantissa, ".")
	isWhole := !hasFraction && !hasExponent
	if len(whole) > 1 && whole[0] == '0' || hasFraction && fraction == "" || isWhole && text[0] == '+' && len(whole) >= phoneDigits {
		return false
	}
	if _, err := strconv.ParseInt(text, 10, 64); isWhole && err != nil {
		c.traits |= exceedsInt64
	}
	if hasExponent {
		c.traits |= isFloat
	} else if len(whole) > floatDigits || len(strings.Trim(whole+fraction, "0")) > printedDigits {
		c.traits |= exceedsFloat
	}
	c.traits, c.whole, c.scale = c.traits|hasDigits, max(c.whole, len(whole)), max(c.scale, len(fraction))
	return true
}

func (c *Column) decideNumber(open, usual Style) (types.Type, Style) {
	style, marks := open, c.traits&(hasPoint|hasComma)
	switch {
	case open != numbers:
	case marks == 0 || marks == hasPoint && usual == Plain:
		style = DecimalPoint
	case usual == DecimalPoint || usual == DecimalComma:
		style = usual
	default:
		return types.String, Plain
	}
	scale := c.scale
	if marks&style.pointTrait() == 0 {
		scale = 0
	}
	switch {
	case c.traits&isFloat != 0 || scale > 0 && c.traits&exceedsFloat == 0:
		return types.Float64, style
	case scale == 0 && c.traits&exceedsInt64 == 0:
		return types.Int64, style
	case c.whole+scale <= types.MaxPrecision:
		return types.Decimal(types.MaxPrecision, scale), style
	case c.whole <= floatDigits:
		return types.Float64, style
	}
	return types.String, Plain
}
