package textscan

import "github.com/emberhouse/emberhouse/sql/vector"

// HasPrefix is strings.HasPrefix. The strings of a column tend to begin alike, so it looks at the prefix's last byte first.
func HasPrefix(s, prefix string) bool {
	n := len(prefix)
	return n == 0 || len(s) >= n && s[n-1] == prefix[n-1] && s[:n] == prefix
}

// HasSuffix is strings.HasSuffix. They tend to end alike too, so it looks at the suffix's first byte first.
func HasSuffix(s, suffix string) bool {
	at := len(s) - len(suffix)
	return suffix == "" || at >= 0 && s[at] == suffix[0] && s[at:] == suffix
}

// StartingWith marks the strings that begin with a prefix. It rules many out by the four bytes in their views, without touching the heap.
func StartingWith(a *vector.Arena, texts vector.Strings, prefix string) []bool {
	marks, want := vector.Make[bool](a, len(texts.Views)), vector.ViewOf(prefix, 0)
	mask := uint32(uint64(1)<<(8*min(len(prefix), 4)) - 1)
	for i := range marks {
		view := &texts.Views[i]
		marks[i] = view.Prefix&mask == want.Prefix && view.Len >= want.Len && (len(prefix) <= 4 || HasPrefix(view.String(texts.Heap), prefix))
	}
	return marks
}

// EndingWith marks the strings that end with a suffix.
func EndingWith(a *vector.Arena, texts vector.Strings, suffix string) []bool {
	marks := vector.Make[bool](a, len(texts.Views))
	for i := range marks {
		marks[i] = HasSuffix(texts.Views[i].String(texts.Heap), suffix)
	}
	return marks
}
