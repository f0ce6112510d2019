package cast

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (r Rules) parseNumber(to types.Type) conversion {
	switch to.Kind {
	case types.KindFloat32:
		return parsed(r, to, func(text string) (float32, error) {
			value, err := r.parseFloat(text, 32)
			return float32(value), err
		})
	case types.KindFloat64:
		return parsed(r, to, func(text string) (float64, error) { return r.parseFloat(text, 64) })
	case types.KindDecimal:
		overflow := OutOfRange(to)
		return parsed(r, to, func(text string) (decimal.Int128, error) { return r.parseDecimal(text, &to, overflow) })
	}
	least, greatest := to.Range()
	return parsed(r, to, func(text string) (int64, error) {
		value, ok := shortInteger(text)
		var err error
		if !ok {
			value, err = r.parseInteger(text)
		}
		if err == nil && (value < least || value > greatest) {
			err = errRange
		}
		return value, err
	})
}

// shortInteger reads the usual integer: a few digits, perhaps after a minus.
func shortInteger(text string) (value int64, ok bool) {
	digits := strings.TrimPrefix(text, "-")
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return 0, false
		}
		value = value*10 + int64(digits[i]-'0')
	}
	if len(digits) < len(text) {
		value = -value
	}
	return value, digits != "" && len(digits) <= types.MaxInt64Precision
}

// parseInteger adds PostgreSQL's 0x1F and 1_000, and Hive's way of dropping a fraction.
func (r Rules) parseInteger(text string) (int64, error) {
	if text == "" || text[0] > '9' {
		return 0, errSyntax
	}
	base := 10
	if whole, fraction, hasPoint := strings.Cut(text, "."); hasPoint && r.isLenient() && strings.Trim(fraction, "0123456789") == "" {
		if text = whole; strings.Trim(whole, "+-") == "" { // Even a lone point is zero.
			text += "0"
		}
	} else if !r.isSpark() {
		if digits := strings.TrimLeft(text, "+-"); len(digits) > 2 && digits[0] == '0' && strings.IndexByte("xXoObB", digits[1]) >= 0 {
			base = 0
		} else {
			text = withoutSeparators(text)
		}
	}
	value, err := strconv.ParseInt(text, base, 64)
	switch {
	case err == nil:
		return value, nil
	case errors.Is(err, strconv.ErrRange):
		return 0, errRange
	}
	return 0, errSyntax
}

// withoutSeparators drops underscores, if each lies between two digits.
func withoutSeparators(text string) string {
	for i := range len(text) {
		if text[i] == '_' && (i == 0 || i == len(text)-1 || text[i-1]-'0' > 9 || text[i+1]-'0' > 9) {
			return text
		}
	}
	return strings.ReplaceAll(text, "_", "")
}

func (r Rules) parseDecimal(text string, to *types.Type, overflow error) (decimal.Int128, error) {
	value, err := decimal.Parse(text, int(to.Scale))
	if errors.Is(err, decimal.ErrSyntax) && !r.isSpark() {
		if whole, invalid := r.parseInteger(text); invalid == nil {
			text = strconv.FormatInt(whole, 10)
		} else if special, invalid := r.parseFloat(text, 64); invalid == nil && !(math.Abs(special) <= math.MaxFloat64) {
			return value, errNotFinite
		}
		text = withoutSeparators(text)
		value, err = decimal.Parse(text, int(to.Scale))
	}
	switch {
	case errors.Is(err, decimal.ErrSyntax):
		return value, errSyntax
	case err != nil || !value.Fits(int(to.Precision)):
		return value, overflow
	case to.Flavor == types.FlavorNumeric:
		if given, scale, err := decimal.ParseExact(text); err != nil || decimal.Compare(given, scale, value, int(to.Scale)) != 0 {
			return value, errTooManyPlaces
		}
	}
	return value, nil
}

// parseFloat takes Java's suffixes in Spark, where a number that is too large or small is no error.
func (r Rules) parseFloat(text string, bits int) (float64, error) {
	if n := len(text); r.isSpark() && n > 1 && text[n-2] <= '9' && strings.IndexByte("dDfF", text[n-1]) >= 0 {
		text = text[:n-1]
	}
	value, err := strconv.ParseFloat(text, bits)
	if errors.Is(err, strconv.ErrSyntax) || strings.IndexByte(text, '_') >= 0 {
		return 0, errSyntax
	}
	if !r.isSpark() && (err != nil || value == 0 && hasSignificantDigit(text)) {
		return 0, errRange
	}
	return value, nil
}

func hasSignificantDigit(text string) bool {
	rest := strings.TrimLeft(text, "+-0.")
	return rest != "" && rest[0]-'1' < 9
}
