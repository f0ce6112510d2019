package postgres

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

type syntax struct{}

func (syntax) Features() database.Features {
	return database.Features{ExactSums: true, AggregateFilters: true, TransactionalDDL: true}
}

func (syntax) Quote(name string) string { return database.Enclose(name, `"`) }

func (syntax) Fold(name string) string {
	return strings.Map(func(letter rune) rune {
		if letter >= 'A' && letter <= 'Z' {
			return letter - 'A' + 'a'
		}
		return letter
	}, name)
}

func (syntax) Literal(value *vector.Vector) (string, bool) {
	switch t := value.Type; {
	case t.IsFloat(): // A real compares as the double that it equals.
		return "'" + strconv.FormatFloat(value.FloatAt(0), 'g', -1, 64) + "'::float8", true
	case !database.IsPortable(value):
	case t.Kind == types.KindString:
		return stringLiteral(value.StringAt(0)), true
	case t.Kind == types.KindDecimal:
		return "(" + database.Text(value) + ")", true
	case t.Kind == types.KindBinary:
		return stringLiteral(`\x`+hex.EncodeToString(vector.AsBytes(value.StringAt(0)))) + "::bytea", true
	case t.Kind == types.KindTimestampTZ:
		return "'" + database.Text(value) + "+00'::timestamptz", true
	case t.Kind == types.KindDate || t.Kind == types.KindTime || t.Kind == types.KindTimestamp || t.Kind == types.KindUUID:
		return "'" + database.Text(value) + "'::" + baseName(t), true
	}
	return "", false
}

// Null has a type, without which the server would take it for text.
func (s syntax) Null(t types.Type) (string, bool) {
	name, ok := s.TypeName(t)
	return "NULL::" + name, ok && !t.IsNested()
}

// TextKey tests equality under the database's own collation, which is the likeliest to have an index.
// That one is always deterministic: strings are equal only if their bytes are.
func (syntax) TextKey(value string, ordered bool) string {
	if ordered {
		return "(" + value + ` COLLATE "C")`
	}
	return "(" + value + ` COLLATE "default")`
}

func (s syntax) Like(value, pattern string) (string, bool) {
	return "(" + s.TextKey(value, false) + " LIKE " + pattern + ")", true
}

func (syntax) NotDistinct(left, right string) string {
	return "(" + left + " IS NOT DISTINCT FROM " + right + ")"
}

func (syntax) SortKey(key string, descending, nullsFirst bool) string {
	return printer.StandardSortKey(key, descending, nullsFirst)
}

// TypeName gives the type that our own clients see.
func (s syntax) TypeName(t types.Type) (string, bool) {
	switch {
	case t.Kind == types.KindArray && !t.Element().IsNested():
		element, ok := s.TypeName(t.Element())
		return element + "[]", ok
	case t.Kind == types.KindDecimal && t.Flavor == types.Plain:
		return fmt.Sprintf("numeric(%d,%d)", t.Precision, t.Scale), true
	case t.Kind == types.KindString && t.Length > 0:
		return fmt.Sprintf("%s(%d)", baseName(t), t.Length), true
	}
	return baseName(t), !t.NamesObjects()
}

func baseName(t types.Type) string {
	oid := pgtypes.Of(t).OID
	for _, known := range pgtypes.All {
		if known.OID == oid {
			return known.Name
		}
	}
	return "text"
}
