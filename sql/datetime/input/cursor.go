package input

import (
	"math"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
)

// cursor is the text that is still to be read.
type cursor string

// peek returns the next byte, or zero at the end.
func (c *cursor) peek() byte {
	if *c == "" {
		return 0
	}
	return (*c)[0]
}

// take passes the next byte if it is the given one.
func (c *cursor) take(b byte) bool {
	if *c == "" || (*c)[0] != b {
		return false
	}
	*c = (*c)[1:]
	return true
}

// sign passes a plus or a minus, and returns 1 or -1.
func (c *cursor) sign() int64 {
	if !c.take('+') && c.take('-') {
		return -1
	}
	return 1
}

// run passes the bytes that are in a class or among some others, and returns them.
func (c *cursor) run(class func(byte) bool, others string) string {
	text, i := string(*c), 0
	for i < len(text) && (class(text[i]) || others != "" && strings.IndexByte(others, text[i]) >= 0) {
		i++
	}
	*c = cursor(text[i:])
	return text[:i]
}

// digits is run for the commonest class, without a call for each byte.
func (c *cursor) digits() string {
	text, i := string(*c), 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	*c = cursor(text[i:])
	return text[:i]
}

// integer reads digits, whose count must lie within the given bounds.
func (c *cursor) integer(fewest, most int) (int, bool) {
	digits := c.digits()
	value, err := strconv.Atoi(digits)
	return value, err == nil && len(digits) >= fewest && len(digits) <= most
}

// fraction reads a point and the digits after it, if they come next.
func (c *cursor) fraction() float64 {
	from := string(*c)
	if !c.take('.') {
		return 0
	}
	value, _ := strconv.ParseFloat(from[:1+len(c.digits())], 64) // A lone point fails, and is zero.
	return value
}

func roundedMicros(fraction float64) int {
	return int(math.RoundToEven(fraction * types.MicrosPerSecond))
}

// truncatedMicros reads the digits after a second's point.
func truncatedMicros(digits string) (micros int) {
	for i := range 6 {
		micros *= 10
		if i < len(digits) {
			micros += int(digits[i] - '0')
		}
	}
	return micros
}

func isDigit(b byte) bool        { return b-'0' <= 9 }
func isLetter(b byte) bool       { return b|0x20-'a' < 26 }
func isAlphanumeric(b byte) bool { return isDigit(b) || isLetter(b) }
func isSpace(b byte) bool        { return b == ' ' || b-'\t' <= '\r'-'\t' }

// TrimSpark removes the spaces and control characters that Spark ignores around a value.
func TrimSpark(text string) string {
	for text != "" && (text[0] <= ' ' || text[0] == 0x7f) {
		text = text[1:]
	}
	for text != "" && (text[len(text)-1] <= ' ' || text[len(text)-1] == 0x7f) {
		text = text[:len(text)-1]
	}
	return text
}
