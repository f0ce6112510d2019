package text

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/textscan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func measures() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Both("length", "char_length", "character_length").Spark("len"),
		Doc:       "Counts the characters of a string, or the bytes of a binary value.",
		Examples:  []function.Example{{SQL: "length('naïve')", Want: "5"}},
		Overloads: []function.Overload{function.Vectorized(countCharacters, function.Always(types.Int32), text).Infallible(), byteLength(1, binary)},
	}, {
		Names:     function.Both("octet_length"),
		Doc:       "Counts the bytes of a string or binary value.",
		Examples:  []function.Example{{SQL: "octet_length('naïve')", Want: "6"}},
		Overloads: []function.Overload{byteLength(1, text).Adjust(function.KeepPadding), byteLength(1, binary)},
	}, {
		Names:     function.Both("bit_length"),
		Doc:       "Counts the bits of a string or binary value.",
		Examples:  []function.Example{{SQL: "bit_length('é')", Want: "16"}},
		Overloads: []function.Overload{byteLength(8, text), byteLength(8, binary)},
	}}
}

func countCharacters(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	texts := vector.ReadStrings(c.Arena, args[0])
	out, lengths := vector.New[int32](c.Arena, c.Result, n)
	for i := range lengths {
		lengths[i] = int32(texts.Views[i].Len)
	}
	for _, row := range vector.Select(c.Arena, textscan.NotASCII(c.Arena, texts)).Positions(c.Arena, n) {
		lengths[row] = int32(inCharacters.length(texts.At(int(row))))
	}
	return out, nil
}

func byteLength(factor int32, param function.Param) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, lengths := vector.New[int32](c.Arena, c.Result, n)
		for i, view := range vector.ReadStrings(c.Arena, args[0]).Views {
			lengths[i] = int32(view.Len) * factor
		}
		return out, nil
	}, function.Always(types.Int32), param).Infallible()
}
