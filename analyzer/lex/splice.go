package lex

import (
	"sort"
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
)

// A Splice puts other text in the place of the bytes from Start up to End.
type Splice struct {
	Start, End int
	Text       string
}

// ScanSpliced is [Scan] of a text after some splices, which are in order. It also reports whether the statement
// took all of it. Positions still count in the text as it was sent: one inside a splice is that of its start.
func ScanSpliced(text string, splices []Splice, base int, quoting types.Dialect) (source *Source, isWhole bool, err error) {
	var spliced strings.Builder
	next := 0
	for _, splice := range splices {
		spliced.WriteString(text[next:splice.Start])
		spliced.WriteString(splice.Text)
		next = splice.End
	}
	spliced.WriteString(text[next:])
	source, length, err := scan(&Source{text: spliced.String(), base: base, splices: placed(splices)}, quoting)
	return source, length == spliced.Len(), err
}

// A placedSplice also knows where its text starts in the spliced one.
type placedSplice struct {
	Splice
	at int
}

func placed(splices []Splice) []placedSplice {
	all, growth := make([]placedSplice, len(splices)), 0
	for i, splice := range splices {
		all[i] = placedSplice{splice, splice.Start + growth}
		growth += len(splice.Text) - (splice.End - splice.Start)
	}
	return all
}

// positionOf returns where an offset in the source's text is in what the user sent, counted from 1.
func (s *Source) positionOf(offset int) int {
	if before := sort.Search(len(s.splices), func(i int) bool { return s.splices[i].at > offset }); before > 0 {
		splice := s.splices[before-1]
		if past := offset - splice.at - len(splice.Text); past < 0 {
			offset = splice.Start
		} else {
			offset = splice.End + past
		}
	}
	return s.base + offset + 1
}
