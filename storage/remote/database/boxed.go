package database

import (
	"context"
	"database/sql/driver"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Boxed is a connection of a driver for database/sql, which hands over each value in an interface.
type Boxed struct {
	Conn driver.Conn
	// Translate gives the database's errors their SQLSTATEs.
	Translate func(error) error
	// TextIsString says that the driver tells text from bytes, so that bytes in a column of text are a mistake.
	TextIsString bool
	// MaxParameters is the most that a statement may have.
	MaxParameters int
}

// Exec implements [Conn].
func (b *Boxed) Exec(ctx context.Context, statement string) error {
	_, err := b.Conn.(driver.ExecerContext).ExecContext(ctx, statement, nil)
	return b.Translate(err)
}

// BoxedRows are the rows of a [Boxed] connection.
type BoxedRows struct {
	driver.Rows
	conn      *Boxed
	statement driver.Stmt
	types     []types.Type
	values    []driver.Value
	ended     bool
	// BeforeClose may be set.
	BeforeClose func()
}

// Open runs a query as a prepared statement, which is one statement only, and whose floats are not sent as text.
func (b *Boxed) Open(ctx context.Context, query string, columns []types.Type) (*BoxedRows, error) {
	statement, err := b.Conn.(driver.ConnPrepareContext).PrepareContext(ctx, query)
	if err != nil {
		return nil, b.Translate(err)
	}
	rows, err := statement.(driver.StmtQueryContext).QueryContext(ctx, nil)
	if err != nil {
		_ = statement.Close() // The first error is the one to report.
		return nil, b.Translate(err)
	}
	return &BoxedRows{Rows: rows, conn: b, statement: statement, types: columns, values: make([]driver.Value, len(rows.Columns()))}, nil
}

// TypeName is what the database calls a column's type.
func (r *BoxedRows) TypeName(i int) string {
	return r.Rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
}

// Close implements [Rows].
func (r *BoxedRows) Close() {
	if r.BeforeClose != nil {
		r.BeforeClose()
	}
	_, _ = r.Rows.Close(), r.statement.Close() // Next has reported what went wrong with the rows that were wanted.
}

// Next implements [Rows].
func (r *BoxedRows) Next(scope eval.Scope, most int) (batch vector.Batch, err error) {
	columns := make([]unboxer, len(r.types))
	for i, t := range r.types {
		carrier := carrierOf(t)
		columns[i] = unboxer{Builder: vector.NewBuilder(scope.Arena, carrier, most), carrier: carrier, textIsString: r.conn.TextIsString}
	}
	for size := 0; batch.Len < most && size < MaxBatchBytes && !r.ended; batch.Len++ {
		if err := r.Rows.Next(r.values); err == io.EOF { //nolint:errorlint // One that wraps it is a cut connection.
			r.ended = true
			break
		} else if err != nil {
			return batch, r.conn.Translate(err)
		}
		for i := range columns {
			bytes, fits := columns[i].add(r.values[i])
			if size += bytes; !fits {
				return batch, r.misfit(r.types[i])
			}
		}
	}
	for i := 0; i < len(columns) && batch.Len > 0 && err == nil; i++ {
		batch.Columns = append(batch.Columns, nil)
		batch.Columns[i], err = Convert(scope, columns[i].Vector(), r.types[i])
	}
	return batch, err
}

// misfit is the error for a value that a column cannot hold. Where columns keep to their types, such an integer is a sum.
func (r *BoxedRows) misfit(t types.Type) error {
	if t.IsInteger() && !r.conn.TextIsString {
		return sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", t)
	}
	return sqlerr.New(sqlerr.InvalidTextRepresentation, "a column of type %s has a value of another type", t)
}

// carrierOf returns the type in which values are gathered. Those of most types come as text.
func carrierOf(t types.Type) types.Type {
	switch {
	case t.IsInteger():
		return types.Int64
	case t.IsFloat() || t.Kind == types.KindBinary:
		return t
	case t.Kind == types.KindString:
		return types.String
	}
	return types.Unknown
}

// unboxer gathers the values of one column.
type unboxer struct {
	*vector.Builder
	carrier      types.Type
	textIsString bool
	digits       [20]byte
}

// add returns the value's size. It is false for a value that the column cannot hold.
func (u *unboxer) add(value driver.Value) (bytes int, fits bool) {
	switch value := value.(type) {
	case nil:
		u.AppendNull()
		return 0, true
	case int64:
		return 0, u.addInteger(value)
	case float32:
		return 0, u.addFloat(float64(value))
	case float64:
		return 0, u.addFloat(value)
	case uint64:
		return 0, u.addText(strconv.FormatUint(value, 10))
	case string:
		return len(value), u.addText(value)
	case []byte:
		return len(value), (!u.textIsString || u.carrier.Kind == types.KindBinary) && u.addText(vector.AsString(value))
	}
	return 0, false
}

func (u *unboxer) addInteger(value int64) bool {
	switch {
	case u.carrier.IsInteger():
		u.AppendInt(value)
	case u.carrier.IsFloat():
		u.AppendFloat(float64(value))
	case u.carrier.Flavor == types.FlavorUnknown:
		u.AppendBytes(strconv.AppendInt(u.digits[:0], value, 10))
	default:
		return false
	}
	return true
}

func (u *unboxer) addFloat(value float64) bool {
	if u.carrier.IsFloat() {
		u.AppendFloat(value)
	}
	return u.carrier.IsFloat()
}

func (u *unboxer) addText(value string) bool {
	switch {
	case u.carrier.IsInteger() && !u.textIsString: // A sum is a decimal, which comes as text.
		number, err := strconv.ParseInt(value, 10, 64)
		u.AppendInt(number)
		return err == nil
	case u.carrier.IsNumeric():
		return false
	}
	u.AppendString(value)
	return u.carrier.Kind == types.KindBinary || utf8.ValidString(value)
}
