package jsonfile

import (
	"iter"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// objectEnds yields the position after each outermost object of some text, by its braces and quotes alone.
func objectEnds(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		const stretchWords = 16 // Few, for a caller may want only the end of one short object.
		var quotes, backslashes, openers, closers [stretchWords]uint64
		var strings textfile.Quoting
		var escaped uint64
		for start, depth := 0, 0; start < len(text); start += 64 * stretchWords {
			stretch := text[start:min(len(text), start+64*stretchWords)]
			kernel.MatchBits(quotes[:], stretch, '"')
			kernel.MatchBits(backslashes[:], stretch, '\\')
			kernel.MatchBits(openers[:], stretch, '{')
			kernel.MatchBits(closers[:], stretch, '}')
			for i := range (len(stretch) + 63) / 64 {
				var unescaped uint64
				unescaped, escaped = unescapedQuotes(quotes[i], backslashes[i], escaped)
				for braces := (openers[i] | closers[i]) &^ strings.Inside(unescaped); braces != 0; braces &= braces - 1 {
					if braces&-braces&openers[i] != 0 {
						depth++
					} else if depth = max(0, depth-1); depth == 0 && !yield(start+64*i+bits.TrailingZeros64(braces)+1) {
						return
					}
				}
			}
		}
	}
}

// unescapedQuotes clears the bits of the quotes that follow a backslash, unless that follows one itself.
// Escaped is one if the word's first byte is, and so is next for the word after it.
func unescapedQuotes(quotes, backslashes, escaped uint64) (_, next uint64) {
	for backslashes &^= escaped; backslashes != 0; backslashes &^= escaped {
		first := backslashes & -backslashes
		backslashes, escaped, next = backslashes^first, escaped|first<<1, first>>63
	}
	return quotes &^ escaped, next
}

// objectLength returns the length of text up to the end of its first object, or zero.
func objectLength(text []byte) int {
	for end := range objectEnds(text) {
		return end
	}
	return 0
}

func cutAfterObject(_ *vector.Arena, text []byte) (end int) {
	for end = range objectEnds(text) { //nolint:revive // The last one is wanted.
	}
	return end
}
