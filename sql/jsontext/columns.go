package jsontext

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// maxKeptColumns bounds what [Columns.Reset] remembers of objects that use their keys as data.
const maxKeptColumns = 40_000

// Cell locates a value in some text. Row numbers the object that has it.
type Cell struct{ Row, Start, End int32 }

// Value returns the cell's value.
func (c Cell) Value(text []byte) Value { return text[c.Start:c.End] }

// Column is the values of one key.
type Column struct {
	// Key is as it was written, with its quotes.
	Key   Value
	Cells []Cell
	// Forms has those of the cells, and perhaps of some that were taken back.
	Forms Forms
	// ways are the last two in which an object went on after this key's value, the latest first.
	ways   [2]way
	number int32
}

// A way leads from one value to the next, across text such as `, "name": `.
type way struct {
	// The text's first 16 bytes are also held as words, with masks of those that it has.
	low, lowMask, high, highMask uint64
	text                         []byte
	to                           *Column
}

func newWay(text []byte, to *Column) way {
	var start, mask [16]byte
	for i := range copy(start[:], text) {
		mask[i] = 0xFF
	}
	word := binary.LittleEndian.Uint64
	return way{word(start[:]), word(mask[:]), word(start[8:]), word(mask[8:]), bytes.Clone(text), to}
}

// Columns checks objects and sorts their members by key, in one pass. The zero value is ready for use.
//
// Objects mostly list the same keys in the same order. So the text between two values is first compared
// with what came after that key last time, and only if it differs is it checked and its key looked up.
type Columns struct {
	all   []*Column
	byKey map[string]*Column
	// before stands for the place before an object's brace.
	before Column
	// taken numbers the columns of the last object's members.
	taken []int32
	stops stops
	// last is where the last object ended.
	last int
}

// Reset forgets the values, and keeps what was learned of the keys.
func (c *Columns) Reset() {
	if len(c.all) > maxKeptColumns {
		*c = Columns{}
	}
	for _, column := range c.all {
		column.Cells, column.Forms = column.Cells[:0], 0
	}
	c.stops.length = 0
}

// Filled returns the columns that have values, in the order of their first.
func (c *Columns) Filled() (filled []*Column) {
	for _, column := range c.all {
		if len(column.Cells) > 0 {
			filled = append(filled, column)
		}
	}
	slices.SortFunc(filled, func(a, b *Column) int {
		return cmp.Or(cmp.Compare(a.Cells[0].Row, b.Cells[0].Row), cmp.Compare(a.Cells[0].Start, b.Cells[0].Start))
	})
	return filled
}

// Take adds the members of the object that is next in text[at:limit], and returns the position after it.
// If no valid one is there, it adds nothing and returns -1. It is quicker if text goes on past the limit.
// Until the next Reset, the text may change only by growing.
func (c *Columns) Take(text []byte, at, limit, row int) (end int) {
	const shortGap = 64
	isDense := uint(at-c.last) < shortGap
	c.taken = c.taken[:0]
	for column := &c.before; ; {
		c.stops.cover(text, at, limit, isDense)
		// The loop for likely members stops at any other, at the object's end, and perhaps past the limit.
		if column, at = c.takeLikely(column, text, at, int32(row)); at >= limit {
			break
		}
		if text[at] == '}' && column != &c.before {
			c.last = at + 1
			return c.last
		}
		if column, at = c.follow(column, text[:limit], at); column == nil && at >= 0 {
			c.last = at
			return at
		} else if column == nil {
			break
		}
		check, start := checker{depth: 1}, skipSpace(text[:limit], at)
		if at = check.value(text[:limit], start); at < 0 {
			break
		}
		c.add(column, Cell{int32(row), int32(start), int32(at)}, formOf(text[start:at]))
	}
	c.Undo()
	return -1
}

func (c *Columns) add(column *Column, cell Cell, form Forms) {
	column.Cells = append(column.Cells, cell)
	column.Forms |= form
	c.taken = append(c.taken, column.number)
}

// Undo takes back the last object.
func (c *Columns) Undo() {
	for _, number := range c.taken {
		column := c.all[number]
		column.Cells = column.Cells[:len(column.Cells)-1]
	}
	c.taken = c.taken[:0]
}

// starts reports whether 16 bytes agree with the way, as far as both go.
func (w *way) starts(text []byte) bool {
	return binary.LittleEndian.Uint64(text)&w.lowMask == w.low && binary.LittleEndian.Uint64(text[8:])&w.highMask == w.high
}

// follow moves from a column's value to the start of the next one. If there is none, it returns no column, and
// the position after the object or a negative one.
func (c *Columns) follow(from *Column, text []byte, start int) (_ *Column, next int) {
	for i := range from.ways {
		if known := &from.ways[i]; known.to != nil && bytes.HasPrefix(text[start:], known.text) {
			if i > 0 {
				from.ways[0], from.ways[1] = from.ways[1], from.ways[0]
			}
			return from.ways[0].to, start + len(from.ways[0].text)
		}
	}
	at := skipSpace(text, start)
	mark, keyStart, isFirst := peek(text, at), skipSpace(text, at+1), from == &c.before
	switch {
	case !isFirst && mark == '}':
		return nil, at + 1
	case isFirst && mark != '{' || !isFirst && mark != ',':
		return nil, -1
	case isFirst && peek(text, keyStart) == '}':
		return nil, keyStart + 1
	}
	keyEnd, next := checkKey(text, keyStart)
	if next < 0 {
		return nil, -1
	}
	from.ways = [2]way{newWay(text[start:next], c.column(text[keyStart:keyEnd])), from.ways[0]}
	return from.ways[0].to, next
}

func (c *Columns) column(key []byte) *Column {
	column := c.byKey[string(key)]
	if column == nil {
		if c.byKey == nil {
			c.byKey = map[string]*Column{}
		}
		column = &Column{Key: bytes.Clone(key), number: int32(len(c.all))}
		c.all, c.byKey[string(key)] = append(c.all, column), column
	}
	return column
}

// AppendElements appends the elements of the valid array that starts at a position.
func AppendElements(cells []Cell, text []byte, at int) []Cell {
	for at = skipSpace(text, at+1); text[at] != ']'; {
		var check checker
		end := check.value(text, at)
		cells, at = append(cells, Cell{Start: int32(at), End: int32(end)}), skipSeparator(text, end)
	}
	return cells
}
