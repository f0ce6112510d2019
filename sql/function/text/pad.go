package text

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
)

func paddings() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Both("lpad"),
		Doc:       "Fills a string on the left to a length, with spaces or another string. A longer one is cut.",
		Examples:  []function.Example{{SQL: "lpad('hi', 5, 'xy')", Want: "xyxhi"}},
		Overloads: padding(unit.padLeft),
	}, {
		Names:     function.Both("rpad"),
		Doc:       "Fills a string on the right to a length, with spaces or another string. A longer one is cut.",
		Examples:  []function.Example{{SQL: "rpad('hi', 5, 'xy')", Want: "hixyx"}, {SQL: "rpad('hello', 2)", Want: "he"}},
		Overloads: padding(unit.padRight),
	}, {
		Names:     function.Both("repeat"),
		Doc:       "Repeats a string.",
		Examples:  []function.Example{{SQL: "repeat('ab', 3)", Want: "ababab"}},
		Overloads: []function.Overload{function.Text2(func(dst []byte, s string, count int32) ([]byte, error) { return appendRepeated(dst, s, int64(count)) })},
	}, {
		Names:     function.Spark("space"),
		Doc:       "Gives a number of spaces.",
		Examples:  []function.Example{{SQL: "concat('a', space(2), 'b')", Want: "a  b"}},
		Overloads: []function.Overload{function.Expands("repeat(' ', $1)", integer)},
	}}
}

func padding(pad func(u unit, dst []byte, s string, length int64, filler string) ([]byte, error)) []function.Overload {
	in := func(u unit, usualFiller string) function.Overload {
		return function.Text3(func(dst []byte, s string, length int32, filler string) ([]byte, error) {
			return pad(u, dst, s[:u.offset(s, int64(length))], int64(length), filler)
		}).Defaulting(usualFiller)
	}
	return []function.Overload{in(inCharacters, " "), onBinary(in(inBytes, "\x00")).In(types.Spark)}
}

func (u unit) padLeft(dst []byte, s string, length int64, filler string) ([]byte, error) {
	dst, err := u.appendFiller(dst, filler, length-u.length(s))
	return append(dst, s...), err
}

func (u unit) padRight(dst []byte, s string, length int64, filler string) ([]byte, error) {
	return u.appendFiller(append(dst, s...), filler, length-u.length(s))
}

func (u unit) appendFiller(dst []byte, filler string, count int64) ([]byte, error) {
	size := u.length(filler)
	if size == 0 || count <= 0 {
		return dst, nil
	}
	dst, err := appendRepeated(dst, filler, count/size)
	return append(dst, u.between(filler, 0, count%size)...), err
}

func appendRepeated(dst []byte, s string, count int64) ([]byte, error) {
	size := int64(len(s)) * count
	if size <= 0 {
		return dst, nil
	}
	if size > function.MaxValueBytes {
		return nil, function.ErrValueTooLong
	}
	dst = slices.Grow(dst, int(size))
	added := dst[len(dst) : len(dst)+int(size)]
	for done := copy(added, s); done < len(added); {
		done += copy(added[done:], added[:done])
	}
	return dst[:len(dst)+len(added)], nil
}
