package jsontext

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// unescaped maps the letter after a backslash to the byte that it stands for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escaped maps a byte to the letter of its short escape.
var escaped = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// plainInWord counts the leading bytes of a word that a JSON string holds without an escape.
func plainInWord(word uint64) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	// A subtraction sets the top bit of the first byte that is below what is subtracted, and of none before it.
	// With one bit flipped, a quote comes right after the control characters.
	return bits.TrailingZeros64((((word^ones*2)-ones*'!')|((word^ones*'\\')-ones))&^word&tops) / 8
}

// plainEnd returns the first position, from a given one, of a byte that a JSON string cannot hold without an escape.
func plainEnd(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if plain := plainInWord(binary.LittleEndian.Uint64(text[at:])); plain < 8 {
			return at + plain
		}
	}
	if last := len(text) - 8; last >= 0 { // The zeros that the shift brings in are not plain.
		return at + plainInWord(binary.LittleEndian.Uint64(text[last:])>>(8*uint(at-last)))
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// AppendQuoted appends text as a JSON string, escaped as PostgreSQL does.
func AppendQuoted(dst, text []byte) []byte { return appendQuoted(dst, text, "0123456789abcdef") }

// AppendQuotedUpper is [AppendQuoted] with capital hexadecimal digits, as Spark writes them.
func AppendQuotedUpper(dst, text []byte) []byte { return appendQuoted(dst, text, "0123456789ABCDEF") }

func appendQuoted(dst, text []byte, digits string) []byte {
	dst = append(dst, '"')
	for {
		plain := plainEnd(text, 0)
		dst = append(dst, text[:plain]...)
		if plain == len(text) {
			return append(dst, '"')
		}
		if c := text[plain]; escaped[c] != 0 {
			dst = append(dst, '\\', escaped[c])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
		}
		text = text[plain+1:]
	}
}

// Text returns the characters of a string, and the JSON text of any other value.
// It allocates only for a string that has escapes.
func (v Value) Text() []byte {
	if v.Kind() != String {
		return v
	}
	body := v[1 : len(v)-1]
	if bytes.IndexByte(body, '\\') < 0 {
		return body
	}
	text, _ := appendUnescaped(make([]byte, 0, len(body)), body)
	return text
}

// IsText reports whether v is the string with the given characters.
func (v Value) IsText(text []byte) bool {
	// An escape is longer than what it stands for, so a shorter body cannot match.
	return len(v)-2 >= len(text) && v[0] == '"' && bytes.Equal(v.Text(), text)
}

// appendUnescaped decodes a string's body. Half of a surrogate pair becomes U+FFFD and clears paired.
func appendUnescaped(dst, body []byte) (text []byte, paired bool) {
	paired = true
	for {
		plain, rest, found := bytes.Cut(body, []byte{'\\'})
		dst = append(dst, plain...)
		if !found {
			return dst, paired
		}
		if rest[0] != 'u' {
			dst, body = append(dst, unescaped[rest[0]]), rest[1:]
			continue
		}
		character := hexUnit(rest[1:])
		body = rest[5:]
		if utf16.IsSurrogate(character) && bytes.HasPrefix(body, []byte(`\u`)) {
			if whole := utf16.DecodeRune(character, hexUnit(body[2:])); whole != utf8.RuneError {
				character, body = whole, body[6:]
			}
		}
		paired = paired && !utf16.IsSurrogate(character)
		dst = utf8.AppendRune(dst, character)
	}
}

// hexUnit reads four hexadecimal digits, or returns -1.
func hexUnit(text []byte) rune {
	var unit [2]byte
	if len(text) < 4 {
		return -1
	}
	if _, err := hex.Decode(unit[:], text[:4]); err != nil {
		return -1
	}
	return rune(unit[0])<<8 | rune(unit[1])
}
