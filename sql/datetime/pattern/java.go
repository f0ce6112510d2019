package pattern

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Java is a compiled pattern of Spark's, which follows java.time.format.DateTimeFormatter.
type Java struct {
	source   string
	elements []element
	form     form
	hasEra   bool
}

// element is a run of one pattern letter, a bracket, or literal text.
type element struct {
	letter byte // Zero for literal text.
	count  int
	text   string
	// reserved is how many digits belong to the fixed-width numbers that follow without a gap.
	reserved int
	// end is the index of the bracket that closes an optional section.
	end int
}

// longestRun is how often each letter may repeat.
var longestRun = map[byte]int{
	'G': 4, 'y': 6, 'D': 3, 'M': 4, 'L': 4, 'd': 2, 'Q': 4, 'q': 4, 'E': 4, 'F': 1, 'a': 1,
	'h': 2, 'H': 2, 'k': 2, 'K': 2, 'm': 2, 's': 2, 'S': 9, 'V': 2, 'z': 4, 'O': 4, 'X': 5, 'x': 5, 'Z': 5,
}

// CompileJava compiles a pattern for writing.
func CompileJava(source string) (*Java, error) {
	p := &Java{source: source}
	for rest := source; rest != ""; {
		next, length := element{letter: rest[0]}, 1
		switch {
		case isLetter(rest[0]):
			length = leading(rest, func(b byte) bool { return b == rest[0] })
			next.count = length
			p.hasEra = p.hasEra || next.letter == 'G'
		case rest[0] == '\'':
			next.letter = 0
			if next.text, length = quoted(rest); length == 0 {
				return nil, p.invalid("a quote is not closed")
			}
		case !strings.Contains("[]{}#", rest[:1]):
			next = element{text: rest[:1]}
		}
		if err := p.check(next); err != nil {
			return nil, err
		}
		p.elements, rest = append(p.elements, next), rest[length:]
	}
	p.form = javaForm(p.elements)
	return p, p.link()
}

// CompileJavaParser compiles a pattern for reading, which may not use letters that only describe a date.
func CompileJavaParser(source string) (*Java, error) {
	p, err := CompileJava(source)
	if err != nil {
		return nil, err
	}
	for _, e := range p.elements {
		if strings.IndexByte("EFqQ", e.letter) >= 0 {
			return nil, p.withdrawn("'%c' can only be written, not read", e.letter)
		}
	}
	p.form.tryReading(p.Parse)
	return p, nil
}

// HasShortNames reports whether the pattern has words on which the regions that speak English differ:
// abbreviated months or weekdays, halves of the day, or the names of zones.
func (p *Java) HasShortNames() bool {
	return slices.ContainsFunc(p.elements, func(e element) bool {
		return e.letter == 'a' || e.letter == 'z' || e.letter == 'E' && e.count <= abbreviated || (e.letter == 'M' || e.letter == 'L') && e.count == abbreviated
	})
}

// quoted reads text in quotes, where two quotes stand for one. The length is zero if it never ends.
func quoted(source string) (text string, length int) {
	for i := 1; i < len(source); i++ {
		switch {
		case source[i] != '\'':
		case strings.HasPrefix(source[i:], "''"):
			i++
		case i == 1:
			return "'", 2
		default:
			return strings.ReplaceAll(source[1:i], "''", "'"), i + 1
		}
	}
	return "", 0
}

func (p *Java) check(e element) error {
	longest, known := longestRun[e.letter]
	switch {
	case e.letter == 0 || e.letter == '[' || e.letter == ']':
		return nil
	case strings.IndexByte("YWwuec", e.letter) >= 0:
		return p.withdrawn("week-based letters such as '%c' are not allowed", e.letter).
			WithHint("Write yyyy for the year, or use extract(week FROM ...).")
	case !known:
		return p.invalid("'%c' has no meaning", e.letter).WithHint("Put literal text in single quotes.")
	case e.count > longest && strings.IndexByte("VOXx", e.letter) < 0:
		return p.withdrawn("'%c' is repeated too often", e.letter)
	case e.count > longest || e.letter == 'V' && e.count != 2 || e.letter == 'O' && e.count%3 != 1:
		return p.invalid("'%c' cannot be repeated %d times", e.letter, e.count)
	}
	return nil
}

// link pairs up brackets, and notes the digits that each number must leave for its neighbours.
func (p *Java) link() error {
	var open []int
	for i := range p.elements {
		switch p.elements[i].letter {
		case '[':
			p.elements[i].end, open = len(p.elements), append(open, i)
		case ']':
			if len(open) == 0 {
				return p.invalid("a bracket is not opened")
			}
			p.elements[open[len(open)-1]].end, open = i, open[:len(open)-1]
		}
	}
	for i := len(p.elements) - 2; i >= 0; i-- {
		if next := p.elements[i+1]; next.isNumber() && (next.count > 1 && (next.letter != 'y' || next.count == 2) || next.letter == 'S') {
			p.elements[i].reserved = next.count + next.reserved
		}
	}
	return nil
}

func (e element) isNumber() bool {
	return strings.IndexByte("yDdFhHkKmsS", e.letter) >= 0 || e.count < abbreviated && strings.IndexByte("MLQq", e.letter) >= 0
}

func (p *Java) invalid(reason string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidDatetimeFormat, "invalid datetime pattern %q: "+reason, append([]any{p.source}, args...)...)
}

// withdrawn refuses what Spark 2 accepted, which Spark reports as a fault of the statement.
func (p *Java) withdrawn(reason string, args ...any) *sqlerr.Error {
	err := p.invalid(reason, args...)
	err.State = sqlerr.SyntaxError
	return err
}
