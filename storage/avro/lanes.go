package avro

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
)

// A value starts where the one before it ends, so a processor that goes through one block waits on a load for
// each. Blocks are independent, though. A walker gives each a lane, takes the same field in every lane in turn,
// and only notes where the wanted values start. Those are then decoded a column at a time.
const (
	maxLanes = 8
	// lookAhead holds a union's choice and the longest varint.
	lookAhead = 16
	// continued has the bit of each byte that says that a varint goes on.
	continued = 0x8080808080808080
)

// A walker reads rows whose wanted fields are all scalars. It checks them as [collector.read] does, but leaves
// it to that to say what is wrong.
type walker struct {
	root   *collector
	steps  []step
	wanted int
	// nested steps over the fields that are not scalars.
	nested input
}

// A step is one field of a row.
type step struct {
	node *schema.Node
	// encoding is Varint, Bytes, Fixed for any other scalar, or Record for all else.
	encoding schema.Encoding
	size     uint32
	choice
	// collector is nil unless the field is wanted. Then starts has its position in each row.
	collector *collector
	starts    []uint32
}

// choice is the byte before a value that may be NULL. It is zero for a field that has none.
type choice struct{ mask, ofValue, ofNull byte }

func (c choice) size() int { return int(c.mask & 1) }

// newWalker returns nil if a wanted field is not a scalar.
func newWalker(root *collector) *walker {
	w := &walker{root: root, steps: make([]step, len(root.children))}
	for i, c := range root.children {
		if w.steps[i] = stepOf(root.node.Children[i]); c == nil {
			continue
		}
		if w.steps[i].encoding == schema.Record {
			return nil
		}
		w.steps[i].collector = c
		w.wanted++
	}
	return w
}

func stepOf(n *schema.Node) step {
	s := step{node: n, encoding: schema.Record}
	if n.Branches != nil {
		null := slices.IndexFunc(n.Branches, func(b schema.Branch) bool { return b.Encoding == schema.Null })
		if len(n.Branches) != 2 || null < 0 {
			return s
		}
		s.choice = choice{mask: 0xFF, ofValue: byte(2 - 2*null), ofNull: byte(2 * null)}
	}
	switch n.Encoding {
	case schema.Varint, schema.Bytes:
		s.encoding = n.Encoding
	case schema.Fixed:
		s.encoding, s.size = schema.Fixed, uint32(n.Size)
	case schema.Boolean, schema.Float, schema.Double:
		s.encoding, s.size = schema.Fixed, uint32(plainSizes[n.Encoding])
	}
	return s
}

// read collects the rows of a group. If they are damaged, or spell a choice in several bytes, it collects none and reports false.
func (w *walker) read(scratch *vector.Arena, g *group) bool {
	if g.rows*w.wanted > len(g.data) { // Rows that a header only claims must not take memory.
		return false
	}
	defer scratch.Rewind(scratch.Mark())
	for i := range w.steps {
		if s := &w.steps[i]; s.collector != nil {
			s.starts = vector.Make[uint32](scratch, g.rows)
		}
	}
	if !w.walk(g) {
		return false
	}
	const stretch = 256 // The bytes of so many rows stay in the fastest cache from one column to the next.
	for row := 0; row < g.rows; row += stretch {
		for i := range w.steps {
			if s := &w.steps[i]; s.collector != nil {
				s.gather(g.data, s.starts[row:min(row+stretch, g.rows)])
			}
		}
	}
	w.root.count += g.rows
	return true
}

// walk puts the blocks with the fewest rows in the last lanes, which drop out first.
func (w *walker) walk(g *group) bool {
	blocks := slices.SortedFunc(slices.Values(g.blocks), func(a, b block) int { return cmp.Compare(b.rows, a.rows) })
	var at, firstRows [maxLanes]uint32
	for lane, b := range blocks {
		at[lane], firstRows[lane] = uint32(b.start), uint32(b.firstRow)
	}
	w.nested.data = g.data
	for row, last := 0, len(blocks)-1; last >= 0; last-- {
		for ; row < blocks[last].rows; row++ {
			if !w.passRow(g.data, at[:last+1], &firstRows, row) {
				return false
			}
		}
		if int(at[last]) != blocks[last].end {
			return false
		}
	}
	return true
}

// passRow moves each lane past one row.
func (w *walker) passRow(data []byte, at []uint32, firstRows *[maxLanes]uint32, row int) (ok bool) {
	for i := range w.steps {
		s := &w.steps[i]
		if s.starts != nil {
			starts := s.starts[row:]
			for lane, first := range firstRows[:len(at)] {
				starts[first] = at[lane]
			}
		}
		switch s.encoding {
		case schema.Varint:
			ok = s.passVarints(data, at)
		case schema.Bytes:
			ok = s.passStrings(data, at)
		case schema.Fixed:
			ok = s.passFixed(data, at)
		default:
			ok = w.passNested(s.node, at)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (s *step) passVarints(data []byte, at []uint32) bool {
	c, skip := s.choice, s.choice.size()
	for lane, start := range at {
		if int(start)+lookAhead > len(data) {
			return false
		}
		ahead := (*[lookAhead]byte)(data[start : int(start)+lookAhead])
		switch ends := ^binary.LittleEndian.Uint64(ahead[skip:]) & continued; {
		case ahead[0]&c.mask != c.ofValue:
			if at[lane]++; ahead[0] != c.ofNull {
				return false
			}
		case ends != 0:
			at[lane] = start + uint32(skip+1+bits.TrailingZeros64(ends)>>3)
		default: // A tenth byte has room for only one bit.
			hasTenth := ahead[skip+8] >> 7
			if at[lane] = start + uint32(skip+9+int(hasTenth)); ahead[skip+9]*hasTenth > 1 {
				return false
			}
		}
	}
	return true
}

func (s *step) passStrings(data []byte, at []uint32) bool {
	c, skip := s.choice, s.choice.size()
	for lane, start := range at {
		if int(start)+lookAhead > len(data) {
			return false
		}
		ahead := (*[lookAhead]byte)(data[start : int(start)+lookAhead])
		switch first := ahead[skip]; {
		case ahead[0]&c.mask != c.ofValue:
			if at[lane]++; ahead[0] != c.ofNull {
				return false
			}
		case first&0x81 == 0:
			at[lane] = start + uint32(skip+1) + uint32(first>>1)
		default:
			length, size := binary.Varint(ahead[skip:])
			if at[lane] = start + uint32(skip+size) + uint32(length); size <= 0 || uint64(length) > MaxBlockSize {
				return false
			}
		}
	}
	return true
}

func (s *step) passFixed(data []byte, at []uint32) bool {
	c, size := s.choice, s.size+uint32(s.choice.size())
	for lane, start := range at {
		switch {
		case int(start) >= len(data):
			return false
		case data[start]&c.mask == c.ofValue:
			at[lane] = start + size
		case data[start] == c.ofNull:
			at[lane]++
		default:
			return false
		}
	}
	return true
}

func (w *walker) passNested(n *schema.Node, at []uint32) bool {
	for lane, start := range at {
		w.nested.at = min(int(start), len(w.nested.data))
		w.nested.skip(n)
		at[lane] = uint32(w.nested.at)
	}
	return w.nested.err == nil
}
