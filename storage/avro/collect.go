package avro

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
)

// A collector gathers a node's values from one row after another. It keeps none for a NULL.
type collector struct {
	node  *schema.Node
	arena *vector.Arena
	// children follow the node's. One that is not wanted is nil.
	children []*collector
	// present has an entry for each value of a union, NULL or not.
	present []bool
	count   int

	// The node's encoding says which of these is used. Numbers are also the choices among a union's members.
	numbers []int64
	plain   []byte
	views   []vector.View
	spans   []vector.Span
	listed  int32
	// isShortDecimal says that values which are stored as bytes go to numbers.
	isShortDecimal bool
}

// newCollector makes room for the values that are expected. Any more go to the Go heap.
func newCollector(a *vector.Arena, node *schema.Node, expected int) *collector {
	c := &collector{node: node, arena: a, children: make([]*collector, len(node.Children))}
	if node.Branches != nil {
		c.present = vector.Make[bool](a, expected)[:0]
	}
	c.isShortDecimal = node.Type.Kind == types.KindDecimal && node.Type.Precision <= types.MaxInt64Precision
	switch encoding := node.Encoding; {
	case encoding == schema.Varint, c.isShortDecimal:
		c.numbers = vector.Make[int64](a, expected)[:0]
	case encoding == schema.Bytes, encoding == schema.Fixed:
		c.views = vector.Make[vector.View](a, expected)[:0]
	case encoding == schema.Array, encoding == schema.Map:
		c.spans = vector.Make[vector.Span](a, expected)[:0]
	case plainSizes[encoding] > 0:
		c.plain = vector.Make[byte](a, 8*expected)[:0]
	}
	return c
}

// want has the collector gather what a binding of one of its children needs.
func (c *collector) want(b *drift.Binding, expected int) {
	if b.IsMissing() {
		return
	}
	if c.children[b.Position] == nil {
		c.children[b.Position] = newCollector(c.arena, c.node.Children[b.Position], expected)
	}
	for _, field := range b.Fields {
		c.children[b.Position].want(field, expected)
	}
}

// read takes the next value.
func (c *collector) read(in *input) {
	branch := schema.Branch{Encoding: c.node.Encoding}
	if c.node.Branches != nil {
		branch = in.branch(c.node)
		if c.present = append(c.present, branch.Encoding != schema.Null); branch.Encoding == schema.Null {
			return
		}
	}
	switch c.count++; branch.Encoding {
	case schema.Varint:
		c.numbers = append(c.numbers, in.long())
	case schema.Bytes:
		c.addString(in.bytes())
	case schema.Fixed:
		c.addString(in.fixed(c.node.Size))
	case schema.Boolean:
		c.plain = append(c.plain, in.fixed(1)...)
	case schema.Float:
		c.plain = append(c.plain, in.fixed(4)...)
	case schema.Double:
		c.plain = append(c.plain, in.fixed(8)...)
	case schema.WidenedFloat:
		if single := in.fixed(4); single != nil {
			c.plain = binary.LittleEndian.AppendUint64(c.plain, math.Float64bits(float64(math.Float32frombits(binary.LittleEndian.Uint32(single)))))
		}
	case schema.Array, schema.Map:
		c.readList(in)
	case schema.Record:
		in.readEach(c.node.Children, c.children)
	case schema.Member:
		c.numbers = append(c.numbers, int64(branch.Member))
		in.readEach(c.node.Children[branch.Member:][:1], c.children[branch.Member:])
	}
}

// readEach takes a value of each node, and gives it to the collector at that position if there is one.
// It deals itself with the scalars whose first eight bytes show their size, for most of a scan's time goes here.
func (in *input) readEach(nodes []*schema.Node, collectors []*collector) {
	const longest = 2 + 63 // A choice, and a string whose length has one byte.
	data, at := in.data, in.at
	for i, n := range nodes {
		var c *collector
		if i < len(collectors) {
			c = collectors[i]
		}
		start, size, encoding := at, -1, n.Encoding
		if at+longest <= len(data) {
			word := binary.LittleEndian.Uint64(data[at : at+8])
			if choice := int(byte(word)) >> 1; word&0x81 == 0 && choice < len(n.Branches) {
				start, word, encoding = at+1, word>>8|0x80<<56, n.Branches[choice].Encoding
			} else if n.Branches != nil {
				encoding = schema.Member
			}
			size = quickSize(encoding, word)
		}
		switch {
		case size < 0 && c == nil:
			in.at = at
			in.skip(n)
			at = in.at
		case size < 0:
			in.at = at
			c.read(in)
			at = in.at
		default:
			if at = start + size; c != nil {
				c.add(encoding, data[start:at])
			}
		}
	}
	in.at = at
}

// quickSize returns the size of a value that starts with a word, or -1 if that does not show it.
func quickSize(encoding schema.Encoding, word uint64) int {
	switch ends := ^word & 0x8080808080808080; {
	case encoding == schema.Varint && ends != 0:
		return bits.TrailingZeros64(ends)/8 + 1
	case encoding == schema.Bytes && word&0x81 == 0:
		return 1 + int(byte(word))>>1
	}
	return int(plainSizes[encoding])
}

// plainSizes has -1 for the encodings whose values are not simply copied.
var plainSizes = [...]int8{schema.Null: 0, schema.Boolean: 1, schema.Float: 4, schema.Double: 8,
	schema.Varint: -1, schema.WidenedFloat: -1, schema.Bytes: -1, schema.Fixed: -1, schema.Array: -1, schema.Map: -1, schema.Record: -1, schema.Member: -1}

// add takes a value that [quickSize] measured.
func (c *collector) add(encoding schema.Encoding, value []byte) {
	if c.node.Branches != nil {
		if c.present = append(c.present, encoding != schema.Null); encoding == schema.Null {
			return
		}
	}
	switch c.count++; encoding {
	case schema.Varint:
		number, _ := binary.Varint(value)
		c.numbers = append(c.numbers, number)
	case schema.Bytes:
		c.addString(value[1:])
	default:
		c.plain = append(c.plain, value...)
	}
}

func (c *collector) readList(in *input) {
	start := c.listed
	for count, _ := in.entries(); count > 0; count, _ = in.entries() {
		for c.listed += int32(count); count > 0 && in.err == nil; count-- {
			in.readEach(c.node.Children, c.children)
		}
	}
	c.spans = append(c.spans, vector.Span{Offset: start, Len: c.listed - start})
}

// shortDecimal reads two's complement, most significant byte first. What does not fit 64 bits comes out too large for 18 digits.
func shortDecimal(digits []byte) (value int64) {
	if len(digits) > 0 {
		value = int64(int8(digits[0]) >> 7)
	}
	for _, digit := range digits {
		if value<<8>>8 != value {
			return math.MaxInt64
		}
		value = value<<8 | int64(digit)
	}
	return value
}

// addString copies a long string to plain, which is the views' heap.
func (c *collector) addString(text []byte) {
	if c.isShortDecimal {
		c.numbers = append(c.numbers, shortDecimal(text))
		return
	}
	c.views = append(c.views, vector.View{})
	if view := &c.views[len(c.views)-1]; cap(text) >= vector.MaxInline {
		datafile.FillView(view, (*[vector.MaxInline]byte)(text[:vector.MaxInline]), len(c.plain), len(text))
	} else {
		*view = vector.ViewOf(vector.AsString(text), 0)
	}
	if start := len(c.plain); len(text) > vector.MaxInline {
		c.plain = vector.Extend(c.arena, c.plain, start+len(text))
		copy(c.plain[start:], text)
	}
}
