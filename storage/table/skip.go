package table

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/format"
)

// Skips are the files that the user chose to do without. The zero value is none.
type Skips struct{ Corrupt, Missing bool }

// Covers reports whether an error in opening or reading a file is one to go on from. A row that does not fit, a limit
// and a store that fails are not: the file may be sound.
func (s Skips) Covers(err error) bool {
	return s.Corrupt && sqlerr.Is(err, sqlerr.DataException) || s.Missing && sqlerr.Is(err, sqlerr.UndefinedFile)
}

// SkipNotice says that a file was passed over, given the error that names it.
func SkipNotice(err error) string { return fmt.Sprint("skipped a file: ", err) }

func (s *scan) remark(source int, notice string) {
	datafile.Remark(&s.request, s.Files[source].Path(), notice)
}

// newReader returns a reader of some parts.
func (s *scan) newReader(parts []part) *reader {
	r := &reader{scan: s, files: s.Format.NewReader(s.request), remaining: parts}
	if s.Skips != (Skips{}) {
		r.files = &skippingReader{Reader: r.files, owner: r, arena: vector.NewArena(s.request.Memory), columns: make([]*vector.Vector, len(s.wanted))}
	}
	return r
}

// skippingReader ends a part at its first batch that cannot be read. It reads every column of a batch at once,
// since rows cannot be taken back after the engine has had some of their columns.
type skippingReader struct {
	format.Reader
	owner   *reader
	arena   *vector.Arena
	columns []*vector.Vector
}

func (r *skippingReader) Next() (int, error) {
	r.arena.Reset()
	rows, err := r.Reader.Next()
	for i := 0; i < len(r.columns) && rows > 0 && err == nil; i++ {
		r.columns[i], err = r.Reader.Column(r.arena, i, vector.Selection{})
	}
	if s := r.owner.scan; s.Skips.Covers(err) {
		s.remark(r.owner.current.source, fmt.Sprint("skipped some or all rows of a file: ", err))
		return 0, nil
	}
	return rows, err
}

func (r *skippingReader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	return rows.Apply(a, r.columns[i]), nil
}

func (r *skippingReader) Close() {
	r.Reader.Close()
	r.arena.Free()
}
