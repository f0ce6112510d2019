package jsontext

import (
	"bytes"
	"encoding/binary"
)

// Compare orders two normalized values as jsonb does. Numbers compare by value, so 1.0 equals 1.
func Compare(a, b Value) int {
	var left, right [64]byte
	return bytes.Compare(AppendKey(left[:0], a), AppendKey(right[:0], b))
}

// AppendKey appends bytes that sort as a normalized value does, and are the same for equal values.
func AppendKey(dst []byte, v Value) []byte {
	if string(v) == "[]" { // At the top, PostgreSQL sorts an empty array before every scalar.
		return append(dst, byte(Missing))
	}
	return appendKey(dst, v)
}

func appendKey(dst []byte, v Value) []byte {
	dst = append(dst, byte(v.Kind()))
	switch {
	case v.Kind() == Number:
		return appendNumberKey(dst, v)
	case !v.IsContainer():
		return append(append(dst, v.Text()...), 0)
	}
	dst = binary.BigEndian.AppendUint32(dst, uint32(v.Len()))
	for element := range v.Elements() {
		dst = appendKey(dst, element)
	}
	for key, value := range v.Members() {
		dst = appendKey(appendKey(dst, key), value)
	}
	return dst
}

// Contains is the @> operator on normalized values.
func Contains(whole, part Value) bool {
	// At the top only, an array also contains each of its scalars.
	if whole.Kind() == Array && !part.IsContainer() {
		return hasElement(whole, part)
	}
	return contains(whole, part)
}

// RequiredText returns text, perhaps none, that every value has if it [Contains] a part. It is the inside
// of the part's longest string other than a key, since a normalized string has one spelling.
func RequiredText(part Value) (longest []byte) {
	if part.Kind() == String {
		return part[1 : len(part)-1]
	}
	consider := func(inner Value) {
		if text := RequiredText(inner); len(text) > len(longest) {
			longest = text
		}
	}
	for _, value := range part.Members() {
		consider(value)
	}
	for element := range part.Elements() {
		consider(element)
	}
	return longest
}

func contains(whole, part Value) bool {
	if whole.Kind() != part.Kind() {
		return false
	}
	for key, value := range part.Members() {
		if !contains(whole.Field(key.Text()), value) {
			return false
		}
	}
	for element := range part.Elements() {
		if !hasElement(whole, element) {
			return false
		}
	}
	return part.IsContainer() || bytes.Equal(whole, part) || part.Kind() == Number && Compare(whole, part) == 0
}

func hasElement(array, part Value) bool {
	for element := range array.Elements() {
		if contains(element, part) {
			return true
		}
	}
	return false
}
