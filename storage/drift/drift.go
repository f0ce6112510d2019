// Package drift reads a file's columns as those of a table whose schema has since changed.
//
// Columns and struct fields are matched by ID or name, one that the file lacks is NULL, and values
// are converted where no information is lost. An [Index] of the file's columns gives a [Binding]
// for each wanted one, and a format's reader follows it to decode only what is wanted.
package drift

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Column is a column to read or write.
type Column struct {
	// Name matches exactly, or else without regard to case. So do the fields of a struct.
	Name string
	// ID, if it is not zero, is matched to the file's field IDs in place of the name.
	// A file without field IDs is still matched by name.
	ID int32
	// Position is its place among the columns that the table's files hold, for files that do not name theirs.
	Position int
	// Type may differ from the file's, if it holds the same values.
	Type types.Type
}

// Fields returns the names and types of columns.
func Fields(columns []Column) []types.Field {
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		fields[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return fields
}

// Binding says how to get values of a wanted type from a column of a file, or from a field of one. Scans share it.
type Binding struct {
	Want types.Type
	// Position is the place of what to read among its siblings in the file.
	Position int
	// Fields follow Want.Fields, when the file has a nested type too.
	Fields []*Binding
	// Key names a column's binding in the cache.
	Key string
	// Unpads says that the padding is taken off a char(n), so that the file's bounds and Bloom filters are not of the values.
	Unpads  bool
	isOurs  bool
	convert conversion
}

// IsMissing reports that the file has nothing to read, so that all values are NULL.
func (b *Binding) IsMissing() bool { return b.Position < 0 }

// Convert turns values of the file's type, which is not nested, into the wanted one. It keeps their order, unless it unpads.
func (b *Binding) Convert(a *vector.Arena, v *vector.Vector) (*vector.Vector, error) {
	return b.convert(a, v, b.Want)
}

// Index finds fields among their siblings. The first of several matches wins. It is safe for concurrent use.
type Index struct {
	fields        []types.Field
	exact, folded map[string]int
	ids           map[int32]int
	byPosition    bool
	// last has each field's latest binding, since every scan of a table asks for the same ones.
	last []atomic.Pointer[Binding]
}

// NewIndex indexes fields by their names, and by those of their IDs that are given and not zero.
func NewIndex(fields []types.Field, ids []int32) *Index {
	index := &Index{fields: fields, exact: map[string]int{}, folded: map[string]int{}, ids: map[int32]int{},
		last: make([]atomic.Pointer[Binding], len(fields))}
	for i := len(fields) - 1; i >= 0; i-- {
		index.exact[fields[i].Name], index.folded[strings.ToLower(fields[i].Name)] = i, i
		if i < len(ids) && ids[i] != 0 {
			index.ids[ids[i]] = i
		}
	}
	return index
}

// ByPosition returns an index that ignores the names of the columns, though not those of their fields.
func (x *Index) ByPosition() *Index {
	positional := *x
	positional.byPosition = true
	return &positional
}

// Bind matches columns to the file's. It fails if one is stored as a type that cannot be read as the wanted one.
func (x *Index) Bind(columns []Column) ([]*Binding, error) {
	bindings := make([]*Binding, len(columns))
	for i, column := range columns {
		var err error
		if bindings[i], err = x.bindColumn(column); err != nil {
			return nil, fmt.Errorf("column %q: %w", column.Name, err)
		}
	}
	return bindings, nil
}

func (x *Index) bindColumn(column Column) (*Binding, error) {
	position, isOurs := x.find(column), x.hasID(column)
	key := appendTypeKey(strconv.AppendInt(make([]byte, 0, 64), int64(position), 10), column.Type)
	if position >= 0 {
		if last := x.last[position].Load(); last != nil && last.Key == string(key) && last.isOurs == isOurs {
			return last, nil
		}
	}
	b, err := bind(x.fields, position, column.Type, isOurs)
	if err != nil {
		return nil, err
	}
	if b.Key, b.isOurs = string(key), isOurs; position >= 0 {
		x.last[position].Store(b)
	}
	return b, nil
}

// hasID reports whether a column is found by its ID, as it is only in the files that we wrote for its table.
func (x *Index) hasID(column Column) bool { return column.ID != 0 && len(x.ids) > 0 }

// find returns a negative position for a column that is not there.
func (x *Index) find(column Column) int {
	position, found := x.exact[column.Name]
	switch {
	case x.hasID(column):
		position, found = x.ids[column.ID]
	case x.byPosition:
		position, found = column.Position, column.Position < len(x.fields)
	case !found:
		position, found = x.folded[strings.ToLower(column.Name)]
	}
	if !found {
		return -1
	}
	return position
}

func bind(siblings []types.Field, position int, want types.Type, isOurs bool) (b *Binding, err error) {
	if b = (&Binding{Want: want, Position: position}); b.IsMissing() {
		return b, nil
	}
	have := siblings[position].Type
	if !have.IsNested() || have.Kind != want.Kind {
		b.convert, err = findConversion(have, want)
		if b.Unpads = want.Flavor == types.FlavorChar && have.Layout() == types.LayoutBytes && !isOurs; b.Unpads {
			b.convert = unpad
		}
		return b, err
	}
	names := NewIndex(have.Fields, nil)
	b.Fields = make([]*Binding, len(want.Fields))
	for i, field := range want.Fields {
		position := i
		// Fields that share a name can only be told apart by their places.
		if want.Kind == types.KindStruct && (i >= len(have.Fields) || have.Fields[i].Name != field.Name) {
			position = names.find(Column{Name: field.Name})
		}
		if b.Fields[i], err = bind(have.Fields, position, field.Type, isOurs); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// appendTypeKey spells out everything that tells one type from another.
func appendTypeKey(key []byte, t types.Type) []byte {
	key = append(key, '(', byte(t.Kind), t.Precision, t.Scale, byte(t.From), byte(t.To))
	key = append(strconv.AppendInt(key, int64(t.Length), 10), t.Flavor...)
	for _, field := range t.Fields {
		key = appendTypeKey(strconv.AppendQuote(key, field.Name), field.Type)
	}
	return append(key, ')')
}
