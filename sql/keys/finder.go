package keys

import "github.com/emberhouse/emberhouse/sql/vector"

// A Finder is one worker's way into a [Table] that no longer changes. It looks up each entry of a shared dictionary
// only once, as soon as it has been asked for as many rows of it as there are entries.
type Finder struct {
	Table *Table

	dictionary uint64
	rows       int
	// byCode is empty until then.
	byCode []int32
}

// Find is [Table.Find].
func (f *Finder) Find(a *vector.Arena, columns ...*vector.Vector) []int32 {
	v := columns[0]
	if len(columns) > 1 || v.Form != vector.Dictionary || v.Dict.ID == 0 {
		return f.Table.Find(a, columns...)
	}
	if f.dictionary != v.Dict.ID {
		f.dictionary, f.rows, f.byCode = v.Dict.ID, 0, f.byCode[:0]
	}
	if f.rows += v.Len; f.rows < v.Dict.Len {
		return f.Table.Find(a, v)
	}
	if len(f.byCode) == 0 {
		f.byCode = append(f.byCode, f.Table.Find(a, v.Dict)...)
	}
	numbers := vector.Make[int32](a, v.Len)
	vector.Lookup(numbers, f.byCode, v)
	return numbers
}
