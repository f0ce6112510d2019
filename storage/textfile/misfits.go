package textfile

import (
	"bytes"
	"fmt"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// FollowHive makes NULL of whatever does not fit. No user chose that, so a scan gives a notice of it.
// The notices quote no value, since a view may hide its row.
func (s *Settings) FollowHive() {
	s.Mode, s.CorruptColumn, s.WholeDates, s.remarksOnMisfits = serde.Permissive, "", true, true
}

// losesValues reports whether a cell that is not blank was read as NULL.
func losesValues(cells serde.Cells, values *vector.Vector) bool {
	for row, isNull := range values.Nulls {
		if isNull && len(bytes.TrimSpace(cells.At(row))) > 0 {
			return true
		}
	}
	return false
}

func (r *Reader) remarkOnValues(i int) {
	file := r.projection.file
	field := file.format.schema.Fields[r.projection.columns[i]]
	datafile.Remark(&r.request, file.format.schemaKey+field.Name, fmt.Sprintf("column %q has values that are not of type %s, as in file %q; they are read as NULL",
		field.Name, field.Type.NameIn(types.Spark), file.Name()))
}

func (r *Reader) remarkOnRows() {
	file := r.projection.file
	datafile.Remark(&r.request, file.format.schemaKey, fmt.Sprintf("some lines do not split into the table's columns, as in file %q; "+
		"check its separator, quotes and blank lines", file.Name()))
}
