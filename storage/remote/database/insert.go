package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Insert implements [Conn]. The values go as parameters, many rows to a statement.
func (b *Boxed) Insert(ctx context.Context, into string, rows vector.Batch) error {
	const mostRows, mostBytes = 1000, 1 << 20
	boxers := make([]boxer, len(rows.Columns))
	for i, column := range rows.Columns {
		boxers[i] = boxerOf(column)
	}
	tuple := "(?" + strings.Repeat(",?", len(boxers)-1) + ")"
	for row := 0; row < rows.Len; {
		var arguments []driver.NamedValue
		start, end := row, min(rows.Len, row+mostRows, row+max(1, b.MaxParameters/len(boxers)))
		for size := 0; row < end && size < mostBytes; row++ {
			for i, box := range boxers {
				var value driver.Value
				if !rows.Columns[i].IsNull(row) {
					var bytes int
					if value, bytes = box(row); value == nil {
						return sqlerr.New(sqlerr.NumericValueOutOfRange, "NaN cannot be stored")
					}
					size += bytes
				}
				arguments = append(arguments, driver.NamedValue{Ordinal: len(arguments) + 1, Value: value})
			}
		}
		text := "INSERT INTO " + into + " VALUES " + strings.Join(slices.Repeat([]string{tuple}, row-start), ",")
		if err := b.execWith(ctx, text, arguments); err != nil {
			return b.Translate(err)
		}
	}
	return nil
}

func (b *Boxed) execWith(ctx context.Context, text string, arguments []driver.NamedValue) error {
	statement, err := b.Conn.(driver.ConnPrepareContext).PrepareContext(ctx, text)
	if err != nil {
		return err
	}
	_, err = statement.(driver.StmtExecContext).ExecContext(ctx, arguments)
	return errors.Join(err, statement.Close())
}

// A boxer returns a row that is not NULL, and its size. For NaN it returns nil.
type boxer func(row int) (driver.Value, int)

func boxerOf(v *vector.Vector) boxer {
	switch t := v.Type; {
	case t.IsInteger() || t.Kind == types.KindBool:
		return func(row int) (driver.Value, int) { return v.IntAt(row), 0 }
	case t.IsFloat():
		return func(row int) (driver.Value, int) {
			if math.IsNaN(v.FloatAt(row)) {
				return nil, 0
			}
			return v.FloatAt(row), 0
		}
	case t.Kind == types.KindBinary:
		return func(row int) (driver.Value, int) { return append([]byte{}, v.StringAt(row)...), len(v.StringAt(row)) }
	}
	appendText := Printer(v.Type)
	return func(row int) (driver.Value, int) {
		text := appendText(nil, v, row)
		return vector.AsString(text), len(text)
	}
}
