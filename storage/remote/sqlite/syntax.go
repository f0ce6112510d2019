package sqlite

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

type syntax struct{}

// Features has no exact sums, because SQLite's overflow at 64 bits.
func (syntax) Features() database.Features {
	return database.Features{AggregateFilters: true, TransactionalDDL: true}
}

// Quote uses backticks, because SQLite takes an unknown name in double quotes for a string.
func (syntax) Quote(name string) string { return database.Enclose(name, "`") }

func (syntax) Fold(name string) string { return name }

// Literal writes a date as the text that it is stored as, which orders as the dates do.
func (syntax) Literal(value *vector.Vector) (string, bool) {
	switch value.Type.Kind {
	case types.KindString:
		return database.Enclose(value.StringAt(0), "'"), database.IsPortable(value)
	case types.KindDate, types.KindTimestamp, types.KindTimestampTZ:
		return "'" + database.Text(value) + "'", database.IsPortable(value)
	}
	return "", false
}

func (syntax) Null(t types.Type) (string, bool) { return "NULL", !t.IsNested() }

func (syntax) TextKey(value string, _ bool) string { return "(" + value + " COLLATE BINARY)" }

// Like has no form: SQLite's ignores letter case, and both it and GLOB stop at a zero byte.
func (syntax) Like(string, string) (string, bool) { return "", false }

func (syntax) NotDistinct(left, right string) string { return "(" + left + " IS " + right + ")" }

func (syntax) SortKey(key string, descending, nullsFirst bool) string {
	return printer.StandardSortKey(key, descending, nullsFirst)
}

var typeNames = map[types.Kind]string{
	types.KindBool: "BOOLEAN", types.KindString: "TEXT", types.KindBinary: "BLOB", types.KindDate: "DATE", types.KindTime: "TEXT",
	types.KindTimestamp: "TIMESTAMP", types.KindTimestampTZ: "TIMESTAMPTZ", types.KindUUID: "TEXT", types.KindJSON: "TEXT", types.KindJSONB: "TEXT",
}

func (syntax) TypeName(t types.Type) (string, bool) {
	const digitsOfReal = 15
	switch {
	case t.IsInteger():
		return "INTEGER", true
	case t.IsFloat():
		return "REAL", true
	case t.Kind == types.KindDecimal && t.Precision <= digitsOfReal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale), true
	case t.Kind == types.KindDecimal: // With TEXT in its type's name, a value is not rounded to a real.
		return fmt.Sprintf("DECIMAL_TEXT(%d,%d)", t.Precision, t.Scale), true
	}
	name, ok := typeNames[t.Kind]
	return name, ok
}
