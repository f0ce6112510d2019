package mysql

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// syntax means the same under every sql_mode.
type syntax struct{}

func (syntax) Features() database.Features { return database.Features{ExactSums: true} }

func (syntax) Quote(name string) string { return database.Enclose(name, "`") }

func (syntax) Fold(name string) string { return name }

// stringLiteral spells in hexadecimal what some sql_mode would read in another way.
func stringLiteral(text string) string {
	if text == "" || strings.Contains(text, `\`) {
		return fmt.Sprintf("_utf8mb4 X'%x'", text)
	}
	return database.Enclose(text, "'")
}

func (syntax) Literal(value *vector.Vector) (string, bool) {
	switch t := value.Type; {
	case !database.IsPortable(value):
	case t.IsFloat():
		return "(" + strconv.FormatFloat(value.FloatAt(0), 'e', -1, 64) + ")", true
	case t.Kind == types.KindString:
		return stringLiteral(value.StringAt(0)), true
	case t.Kind == types.KindDecimal:
		return "(" + database.Text(value) + ")", true
	case t.Kind == types.KindBinary:
		return fmt.Sprintf("_binary X'%x'", value.StringAt(0)), true
	case t.Kind == types.KindDate:
		return "DATE '" + database.Text(value) + "'", true
	case t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ:
		return "TIMESTAMP '" + database.Text(value) + "'", true
	}
	return "", false
}

func (syntax) Null(t types.Type) (string, bool) { return "NULL", !t.IsNested() }

// TextKey does not use utf8mb4_bin, which ignores trailing spaces.
func (syntax) TextKey(value string, _ bool) string { return "CAST(" + value + " AS BINARY)" }

// Like converts the value, which is bytes if it comes from a key.
func (syntax) Like(value, pattern string) (string, bool) {
	return "(CONVERT(" + value + " USING utf8mb4) COLLATE utf8mb4_bin LIKE " + pattern + ")", true
}

func (syntax) NotDistinct(left, right string) string { return "(" + left + " <=> " + right + ")" }

// SortKey relies on NULL being the least value.
func (syntax) SortKey(key string, descending, nullsFirst bool) string {
	direction := ""
	if descending {
		direction = " DESC"
	}
	if nullsFirst != descending {
		return key + direction
	}
	return "(" + key + " IS NULL)" + direction + ", " + key + direction
}

// typeNames gives an instant a DATETIME in UTC, because a TIMESTAMP holds only the years from 1970 to 2038.
var typeNames = map[types.Kind]string{
	types.KindBool: "BOOLEAN", types.KindInt8: "TINYINT", types.KindInt16: "SMALLINT", types.KindInt32: "INT", types.KindInt64: "BIGINT",
	types.KindFloat32: "FLOAT", types.KindFloat64: "DOUBLE", types.KindBinary: "LONGBLOB", types.KindDate: "DATE", types.KindTime: "TIME(6)",
	types.KindTimestamp: "DATETIME(6)", types.KindTimestampTZ: "DATETIME(6)", types.KindUUID: "CHAR(36)",
	types.KindString: "LONGTEXT CHARACTER SET utf8mb4", types.KindJSON: "JSON", types.KindJSONB: "JSON",
}

func (syntax) TypeName(t types.Type) (string, bool) {
	switch {
	case t.Kind == types.KindDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale), true
	case t.Kind == types.KindString && t.Length > 0:
		return fmt.Sprintf("VARCHAR(%d) CHARACTER SET utf8mb4", t.Length), true
	}
	name, ok := typeNames[t.Kind]
	return name, ok
}
