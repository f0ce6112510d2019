package jsonfile

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// splitter matches the keys of records to columns.
type splitter struct {
	scanner
	// places has the column of each name, and of each in lower case.
	places, loosePlaces map[string]int
	// spellings has, for each column, the values of the keys that match it.
	spellings [][]*jsontext.Column
}

func (l *layout) NewSplitter(fields []types.Field) (textfile.Splitter, error) {
	s := &splitter{scanner: scanner{layout: l}, places: map[string]int{}, loosePlaces: map[string]int{}, spellings: make([][]*jsontext.Column, len(fields))}
	for i, field := range fields {
		s.places[field.Name], s.loosePlaces[strings.ToLower(field.Name)] = i, i
	}
	return s, nil
}

// Split matches a key to the column of that name, or else to one that differs only in letter case.
func (s *splitter) Split(_ *vector.Arena, block textfile.Block) ([]vector.Span, []textfile.Fault) {
	s.scan(block)
	clear(s.spellings)
	for _, column := range s.members.Filled() {
		name := vector.AsString(column.Key.Text())
		place, found := s.places[name]
		if !found {
			place, found = s.loosePlaces[strings.ToLower(name)]
		}
		if found {
			s.spellings[place] = append(s.spellings[place], column)
		}
	}
	return s.records, s.faults
}

func (s *splitter) Cells(a *vector.Arena, column int) serde.Cells {
	return serde.MemberCells(a, s.text, len(s.records), s.spellings[column])
}
