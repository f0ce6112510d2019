// Package jsontext reads and writes JSON as text, without building trees.
//
// Vectors hold json as the text that was given and jsonb as normalized text. [Parse] and
// [AppendNormalized] check a document once. After that it is a [Value], whose methods trust it
// and return slices of it.
package jsontext

import "iter"

// Value is one valid JSON value with no white space around it. Nil stands for a missing value.
type Value []byte

// Kind is the type of a JSON value.
type Kind uint8

// The kinds, in the order that jsonb sorts them.
const (
	Missing Kind = iota
	Null
	String
	Number
	Boolean
	Array
	Object
)

// String is the name that json_typeof gives.
func (k Kind) String() string {
	return [...]string{"missing", "null", "string", "number", "boolean", "array", "object"}[k]
}

// Trusted views text that is known to be valid, such as a value of type json or jsonb.
func Trusted(text []byte) Value {
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	if len(text) == 0 {
		return nil
	}
	return text[skipSpace(text, 0):]
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if len(v) == 0 {
		return Missing
	}
	switch v[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	return Number
}

// IsContainer reports whether v is an array or an object.
func (v Value) IsContainer() bool { return v.Kind() >= Array }

// Elements yields the elements of an array, and nothing for any other value.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for at := skipSpace(v, 1); v[at] != ']'; {
			end := skipValue(v, at)
			if !yield(v[at:end]) {
				return
			}
			at = skipSeparator(v, end)
		}
	}
}

// Members yields the keys, still quoted, and values of an object, and nothing for any other value.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		if v.Kind() != Object {
			return
		}
		for at := skipSpace(v, 1); v[at] != '}'; {
			keyEnd := skipString(v, at)
			start := skipSeparator(v, keyEnd)
			end := skipValue(v, start)
			if !yield(v[at:keyEnd], v[start:end]) {
				return
			}
			at = skipSeparator(v, end)
		}
	}
}

// Len is the number of elements or members.
func (v Value) Len() int {
	count := 0
	for range v.Elements() {
		count++
	}
	for range v.Members() {
		count++
	}
	return count
}

// Field returns the value of an object's first member with the given key.
func (v Value) Field(name []byte) Value { return v.field(name, firstMember) }

// LastField returns the value of an object's last member with the given key.
func (v Value) LastField(name []byte) Value { return v.field(name, lastMember) }

// PresentField returns the first value of an object's members with the given key that is not null.
func (v Value) PresentField(name []byte) Value { return v.field(name, firstPresentMember) }

// A choice says which one counts of the members that have the same key.
type choice uint8

const (
	firstMember choice = iota
	lastMember
	firstPresentMember
)

// field is on the path of every ->, so it walks the members itself.
func (v Value) field(name []byte, wanted choice) (found Value) {
	if v.Kind() != Object {
		return nil
	}
	for at := skipSpace(v, 1); v[at] != '}'; {
		stop := plainEnd(v, at+1)
		keyEnd, isWanted := stop+1, string(v[at+1:stop]) == string(name)
		if v[stop] != '"' {
			keyEnd = skipString(v, at)
			isWanted = v[at:keyEnd].IsText(name)
		}
		start := skipSeparator(v, keyEnd)
		end := skipValue(v, start)
		if isWanted && (wanted != firstPresentMember || v[start] != 'n') {
			if found = v[start:end]; wanted != lastMember {
				break
			}
		}
		at = skipSeparator(v, end)
	}
	return found
}

// Element returns an array's element, counted from zero. A negative index counts from the end.
func (v Value) Element(index int) Value {
	if index < 0 {
		index += v.Len()
	}
	for element := range v.Elements() {
		if index == 0 {
			return element
		}
		index--
	}
	return nil
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

func skipSpace(text []byte, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

// skipSeparator moves to the next token inside a container, past a comma or colon if there is one.
func skipSeparator(text []byte, at int) int {
	for text[at] <= ' ' || text[at] == ',' || text[at] == ':' {
		at++
	}
	return at
}

func skipString(text []byte, at int) int {
	for at++; ; at++ {
		switch at = plainEnd(text, at); text[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		}
	}
}

func skipValue(text []byte, at int) int {
	switch text[at] {
	case '"':
		return skipString(text, at)
	case '{', '[':
		return skipContainer(text, at)
	}
	for at < len(text) && text[at] > ' ' && text[at] != ',' && text[at] != ']' && text[at] != '}' {
		at++
	}
	return at
}

func skipContainer(text []byte, at int) int {
	for depth := 0; ; at++ {
		switch text[at] {
		case '"':
			at = skipString(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
}
