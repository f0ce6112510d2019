package input

import (
	"strings"
	"time"
)

// shape is what a token looks like. What it means depends on the other tokens.
type shape uint8

const (
	shapeNumber shape = iota // 1999, 040506.789
	shapeDate                // 1999-01-08, jan-08-99, america/new_york
	shapeTime                // 04:05:06.789
	shapeSigned              // -08:00, +1.5
	shapeWord                // january, pst, -infinity
)

type token struct {
	shape shape
	text  string
}

// maxTokens is PostgreSQL's limit.
const maxTokens = 25

// tokenize cuts text up as PostgreSQL does, in lower case. Other punctuation only separates.
func tokenize(tokens []token, text string) ([]token, error) {
	c := cursor(strings.ToLower(text))
	for c != "" {
		from, next := string(c), c.peek()
		var kind shape
		switch {
		case isDigit(next):
			kind = c.numericToken()
		case next == '.':
			c.fraction()
		case isLetter(next):
			kind = c.wordToken()
		case next == '+' || next == '-':
			c.sign()
			c.run(isSpace, "")
			if kind = shapeSigned; isDigit(c.peek()) {
				c.run(isDigit, ":.-")
			} else if kind = shapeWord; c.run(isLetter, "") == "" {
				return nil, errSyntax
			}
		case isSpace(next) || next > ' ' && next < 0x7f:
			c = c[1:]
			continue
		default:
			return nil, errSyntax
		}
		if len(tokens) == maxTokens {
			return nil, errSyntax
		}
		spelled := from[:len(from)-len(c)]
		if next == '+' || next == '-' {
			spelled = strings.ReplaceAll(spelled, " ", "")
		}
		tokens = append(tokens, token{kind, spelled})
	}
	return tokens, nil
}

func (c *cursor) numericToken() shape {
	c.digits()
	delimiter := c.peek()
	switch delimiter {
	case ':':
		c.run(isDigit, ":.")
		return shapeTime
	case '-', '/', '.':
	default:
		return shapeNumber
	}
	delimiters := string((*c)[:1])
	c.take(delimiter)
	if c.digits() == "" {
		c.run(isAlphanumeric, delimiters)
	} else if c.peek() == delimiter {
		c.run(isDigit, delimiters)
	} else if delimiter == '.' {
		return shapeNumber
	}
	return shapeDate
}

// wordToken reads a word. One that runs on into digits is a zone rule such as est5edt, unless it is a keyword.
func (c *cursor) wordToken() shape {
	word, next := c.run(isLetter, ""), c.peek()
	if next == '-' || next == '/' || next == '.' || (next == '+' || isDigit(next)) && !isKeyword(word) {
		c.run(isAlphanumeric, "+-/_.:")
		return shapeDate
	}
	return shapeWord
}

func isKeyword(word string) bool {
	return len(word) == 1 && strings.Contains("dhjmsty", word) || monthNamed(word) != 0 || isWeekday(word) || word == "am" || word == "pm"
}

// monthNamed returns the month that a word spells in full or in short, or zero.
func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if spells(word, month.String()) || word == "sept" && month == time.September {
			return int(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if spells(word, day.String()) {
			return true
		}
	}
	return word == "tues" || word == "weds" || word == "thur" || word == "thurs"
}

func spells(word, name string) bool {
	return (len(word) == 3 || len(word) == len(name)) && word[0]|0x20 == name[0]|0x20 && strings.EqualFold(word, name[:len(word)])
}
