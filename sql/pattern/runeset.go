package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"
)

// A runeSet is a character class as sorted ranges that do not touch. Every class is worked out
// here and handed to the engines as plain ranges, so their own ideas of \w or of case never matter.
type runeSet []runeRange

type runeRange struct{ low, high rune }

// ranges makes a set from pairs of bounds, as in "azAZ".
func ranges(bounds string) runeSet {
	var set runeSet
	for pair := range slices.Chunk([]rune(bounds), 2) {
		set = append(set, runeRange{pair[0], pair[1]})
	}
	return set.union()
}

func single(c rune) runeSet { return runeSet{{c, c}} }

func fromTables(tables ...*unicode.RangeTable) runeSet {
	var set runeSet
	add := func(low, high, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{low, high})
			return
		}
		for c := low; c <= high; c += stride {
			set = append(set, runeRange{c, c})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return set.union()
}

func (s runeSet) union(others ...runeSet) runeSet {
	all := append(slices.Concat(others...), s...)
	slices.SortFunc(all, func(a, b runeRange) int { return cmp.Compare(a.low, b.low) })
	merged := all[:0]
	for _, r := range all {
		if last := len(merged) - 1; last >= 0 && r.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, r.high)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s runeSet) complement() runeSet {
	var gaps runeSet
	next := rune(0)
	for _, r := range s {
		if r.low > next {
			gaps = append(gaps, runeRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, runeRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s runeSet) complementIf(negated bool) runeSet {
	if negated {
		return s.complement()
	}
	return s
}

func (s runeSet) intersect(other runeSet) runeSet {
	return s.complement().union(other.complement()).complement()
}

// withOtherCases adds the other letter cases of each member, where both are at most limit.
func (s runeSet) withOtherCases(limit rune) runeSet {
	var others runeSet
	limit = min(limit, rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi))
	for _, r := range s {
		for c := r.low; c <= min(r.high, limit); c++ {
			for _, other := range [...]rune{unicode.ToLower(c), unicode.ToUpper(c)} {
				if other != c && other <= limit {
					others = append(others, runeRange{other, other})
				}
			}
		}
	}
	return s.union(others)
}

// appendTo writes the set in the syntax that both engines share.
func (s runeSet) appendTo(out []byte) []byte {
	switch {
	case len(s) == 0:
		return append(out, `[^\s\S]`...)
	case len(s) == 1 && s[0].low == s[0].high:
		return appendCharacter(out, s[0].low)
	}
	out = append(out, '[')
	for _, r := range s {
		out = appendCharacter(out, r.low)
		if r.high > r.low {
			out = appendCharacter(append(out, '-'), r.high)
		}
	}
	return append(out, ']')
}

func appendCharacter(out []byte, c rune) []byte {
	if unicode.IsLetter(c) || unicode.IsDigit(c) {
		return utf8.AppendRune(out, c)
	}
	return fmt.Appendf(out, `\x{%x}`, c)
}

func (s runeSet) has(c rune) bool {
	at := sort.Search(len(s), func(i int) bool { return s[i].high >= c })
	return at < len(s) && s[at].low <= c
}
