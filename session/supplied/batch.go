package supplied

import (
	"slices"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// BatchRows returns the table that a [BatchForm] reads, which has a column for each parameter.
func BatchRows(scope eval.Scope, parameters []types.Type, rows [][]Value) (catalog.Table, error) {
	table, batch := &catalog.Rows{}, vector.Batch{Len: len(rows)}
	for i, parameter := range parameters {
		column, err := decodeColumn(scope, parameter, rows, i)
		if err != nil {
			return nil, err
		}
		table.Schema = append(table.Schema, catalog.Column{Name: strconv.Itoa(i + 1), Type: parameter})
		batch.Columns = append(batch.Columns, column)
	}
	table.Batches = []vector.Batch{batch}
	return table, nil
}

func decodeColumn(scope eval.Scope, t types.Type, rows [][]Value, i int) (*vector.Vector, error) {
	// A driver may give NULL any format, so it is the first value that decides.
	binary := rows[max(slices.IndexFunc(rows, func(row []Value) bool { return row[i].Data != nil }), 0)][i].Binary
	decoder, err := pgtypes.NewDecoder(scope, t, binary)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row[i].Data != nil && row[i].Binary != binary {
			return nil, sqlerr.Unsupported("a batch of mixed formats")
		}
		if err := decoder.Append(row[i].Data); err != nil {
			return nil, err
		}
	}
	column, _, err := decoder.Finish()
	return column, err
}
