package table

import (
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// RowSet is a set of the row IDs of one [Table]. The zero value is empty.
type RowSet struct {
	sources []sourceRows
}

type sourceRows struct {
	bits  []uint64
	count int64
}

// FirstRowID is that of a source's first row. Those of the others follow in order.
func FirstRowID(source int) int64 { return int64(source) << rowBits }

// SourceOf returns the number of the source that has a row.
func SourceOf(id int64) int { return int(id >> rowBits) }

func splitRowID(id int64) (source, word int, bit uint64) {
	row := id & (1<<rowBits - 1)
	return SourceOf(id), int(row / 64), 1 << (row % 64)
}

// Add puts a row in the set, and reports whether it is new there.
func (s *RowSet) Add(id int64) bool {
	source, word, bit := splitRowID(id)
	s.sources = append(s.sources, make([]sourceRows, max(0, source+1-len(s.sources)))...)
	rows := &s.sources[source]
	rows.bits = append(rows.bits, make([]uint64, max(0, word+1-len(rows.bits)))...)
	if rows.bits[word]&bit != 0 {
		return false
	}
	rows.bits[word] |= bit
	rows.count++
	return true
}

// Has reports whether a row is in the set.
func (s *RowSet) Has(id int64) bool {
	source, word, bit := splitRowID(id)
	return source < len(s.sources) && word < len(s.sources[source].bits) && s.sources[source].bits[word]&bit != 0
}

// CountIn is the number of one source's rows that are in the set.
func (s *RowSet) CountIn(source int) int64 {
	if source < len(s.sources) {
		return s.sources[source].count
	}
	return 0
}

// Len is the number of rows in the set.
func (s *RowSet) Len() (rows int64) {
	for _, source := range s.sources {
		rows += source.count
	}
	return rows
}

// Clone returns a set of the same rows, from which sources may be taken.
func (s *RowSet) Clone() *RowSet { return &RowSet{slices.Clone(s.sources)} }

// Take removes one source's rows from the set, and returns some marks with those added. It may change the marks in place.
func (s *RowSet) Take(source int, marks warehouse.RowMarks) warehouse.RowMarks {
	for word, set := range s.sources[source].bits {
		for ; set != 0; set &= set - 1 {
			marks = marks.With(int64(word*64 + bits.TrailingZeros64(set)))
		}
	}
	s.sources[source] = sourceRows{}
	return marks
}

// Remove takes out some rows, which must all be in the set.
func (s *RowSet) Remove(some *RowSet) {
	for source, rows := range some.sources {
		for word, set := range rows.bits {
			s.sources[source].bits[word] &^= set
		}
		s.sources[source].count -= rows.count
	}
}
