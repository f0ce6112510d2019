package jsontext

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// AppendNormalized checks text and appends it as PostgreSQL prints jsonb: one space after each comma
// and colon, keys sorted by length and then by bytes, the last of equal keys kept, and one spelling
// for each string and number.
func AppendNormalized(dst, text []byte) ([]byte, error) {
	start := skipSpace(text, 0)
	var n normalizer // A literal would be built elsewhere and then copied, which stalls the processor.
	n.text, n.out, n.copied = text, dst, start
	end := n.value(start)
	if err := n.check.finish(text, end); err != nil {
		return dst, err
	}
	n.copyTo(end)
	return n.out, n.err
}

// A normalizer checks and rewrites in one pass, by steps that work as a [checker]'s do. Text that needs no
// change is copied only on reaching some that does, so that it goes in long runs.
type normalizer struct {
	check     checker
	text, out []byte
	// copied is how much of the text has been dealt with.
	copied int
	// err is about the first value that jsonb cannot hold. A fault of syntax goes before it.
	err error
}

func (n *normalizer) copyTo(at int) { n.omit(at, at) }

// omit copies the text up to a stretch of it, and passes over that.
func (n *normalizer) omit(start, end int) {
	n.out, n.copied = append(n.out, n.text[n.copied:start]...), end
}

// placeOf returns where a byte of the text will be in the output.
func (n *normalizer) placeOf(at int) int { return len(n.out) + at - n.copied }

func (n *normalizer) dropSpace(at int) int {
	next := skipSpace(n.text, at)
	if next > at {
		n.omit(at, next)
	}
	return next
}

// separator passes a comma or a colon, and leaves one space after it.
func (n *normalizer) separator(at int) int {
	next := skipSpace(n.text, at+1)
	if next != at+2 || n.text[at+1] != ' ' {
		n.omit(at+1, next)
		n.out = append(n.out, ' ')
	}
	return next
}

func (n *normalizer) value(at int) int {
	switch first := peek(n.text, at); first {
	case '"':
		_, end := n.quoted(at)
		return end
	case '{':
		return n.object(at)
	case '[':
		return n.array(at)
	case 't', 'f', 'n':
		return checkLiteral(n.text, at)
	}
	end := checkNumber(n.text, at)
	if end >= 0 && !isPlainNumber(n.text[at:end]) {
		var err error
		n.omit(at, end)
		n.out, err = appendPlainNumber(n.out, n.text[at:end])
		n.err = cmp.Or(n.err, err)
	}
	return end
}

// quoted passes a string, and also returns its characters.
func (n *normalizer) quoted(at int) (characters []byte, end int) {
	if end = plainEnd(n.text, at+1); peek(n.text, end) == '"' {
		return n.text[at+1 : end], end + 1
	}
	if end = checkString(n.text, at); end < 0 {
		return nil, end
	}
	characters, paired := appendUnescaped(make([]byte, 0, end-at), n.text[at+1:end-1])
	switch {
	case n.err != nil:
	case !paired:
		n.err = sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type json").
			WithDetail("A Unicode surrogate lacks its other half.")
	case bytes.IndexByte(characters, 0) >= 0:
		n.err = sqlerr.New(sqlerr.UntranslatableCharacter, "unsupported Unicode escape sequence").
			WithDetail(`\u0000 cannot be converted to text.`)
	}
	n.omit(at, end)
	n.out = AppendQuoted(n.out, characters)
	return characters, end
}

// next moves from the end of a container's entry to the start of another, or else to where the closing bracket belongs.
func (n *normalizer) next(end int) (at int, more bool) {
	if at = n.dropSpace(end); peek(n.text, at) != ',' {
		return at, false
	}
	return n.separator(at), true
}

func (n *normalizer) array(at int) int {
	if !n.check.enter() {
		return ^at
	}
	at = n.dropSpace(at + 1)
	for more := peek(n.text, at) != ']'; more; at, more = n.next(at) {
		if at = n.value(at); at < 0 {
			return at
		}
	}
	return n.check.leave(n.text, at, ']')
}

// A member is a key's characters, and where it lies in the output together with its value.
type member struct {
	key        []byte
	start, end int
}

func compareKeys(a, b []byte) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return bytes.Compare(a, b)
}

func (n *normalizer) object(at int) int {
	if !n.check.enter() {
		return ^at
	}
	members, isSorted := make([]member, 0, 8), true
	at = n.dropSpace(at + 1)
	for more := peek(n.text, at) != '}'; more; at, more = n.next(at) {
		members = append(members, member{})
		m := &members[len(members)-1]
		m.start = n.placeOf(at)
		if m.key, at = n.member(at); at < 0 {
			return at
		}
		m.end = n.placeOf(at)
		isSorted = isSorted && (len(members) == 1 || compareKeys(members[len(members)-2].key, m.key) < 0)
	}
	if !isSorted {
		n.copyTo(at)
		n.sort(members)
	}
	return n.check.leave(n.text, at, '}')
}

func (n *normalizer) member(at int) (key []byte, end int) {
	if peek(n.text, at) != '"' {
		return nil, ^at
	}
	if key, at = n.quoted(at); at < 0 {
		return nil, at
	}
	if at = n.dropSpace(at); peek(n.text, at) != ':' {
		return nil, ^at
	}
	return key, n.value(n.separator(at))
}

// sort puts in order the members that end the output, with the room after it as scratch space.
func (n *normalizer) sort(members []member) {
	out, start, end := n.out, members[0].start, len(n.out)
	slices.SortStableFunc(members, func(a, b member) int { return compareKeys(a.key, b.key) })
	for i, m := range members {
		if i+1 == len(members) || !bytes.Equal(m.key, members[i+1].key) {
			out = append(append(out, out[m.start:m.end]...), ", "...)
		}
	}
	n.out = append(out[:start], out[end:len(out)-len(", ")]...)
}

// AppendSeparator appends a separator, unless dst ends with the bracket that opens a container.
func AppendSeparator(dst []byte, separator string) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, separator...)
}
