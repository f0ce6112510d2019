package avro

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
)

// A randomField is a type, and a way to append one of its values.
type randomField struct {
	declared string
	add      func([]byte) []byte
}

func randomFields(random *rand.Rand) (fields []randomField) {
	filler := func(out []byte, n int) []byte {
		for range n {
			out = append(out, byte(random.Uint32()))
		}
		return out
	}
	plain := func(n int) func([]byte) []byte { return func(out []byte) []byte { return filler(out, n) } }
	long := func(out []byte) []byte { return binary.AppendVarint(out, int64(random.Uint64())>>random.IntN(64)) }
	text := func(out []byte) []byte {
		n := random.IntN(1 << random.IntN(9))
		return filler(binary.AppendVarint(out, int64(n)), n)
	}
	kinds := []randomField{
		{`"long"`, long}, {`"long"`, long}, {`"bytes"`, text}, {`"bytes"`, text}, {`"boolean"`, plain(1)}, {`"float"`, plain(4)}, {`"double"`, plain(8)},
		{`{"type": "fixed", "name": "f", "size": 3}`, plain(3)}, {`{"type": "fixed", "name": "g", "size": 40}`, plain(40)},
		{`{"type": "bytes", "logicalType": "decimal", "precision": 18}`, text},
		{`{"type": "fixed", "name": "d", "size": 5, "logicalType": "decimal", "precision": 9}`, plain(5)},
		{`{"type": "array", "items": "long"}`, func(out []byte) []byte { return append(long(append(out, 2)), 0) }},
	}
	for range 1 + random.IntN(6) {
		field, null := kinds[random.IntN(len(kinds))], random.IntN(3)
		if add := field.add; null < 2 {
			field.declared = fmt.Sprintf([]string{`["null", %s]`, `[%s, "null"]`}[null], field.declared)
			field.add = func(out []byte) []byte {
				if random.IntN(4) == 0 {
					return append(out, byte(2*null))
				}
				return add(append(out, byte(2-2*null)))
			}
		}
		fields = append(fields, field)
	}
	return fields
}

func randomGroup(random *rand.Rand) (*schema.Node, *group) {
	fields, g := randomFields(random), new(group)
	for range 1 + random.IntN(maxLanes) {
		b := block{start: len(g.data), firstRow: g.rows, rows: random.IntN(1 << random.IntN(8))}
		for i := range b.rows * len(fields) {
			g.data = fields[i%len(fields)].add(g.data)
		}
		b.end = len(g.data)
		g.blocks, g.rows = append(g.blocks, b), g.rows+b.rows
	}
	g.data = append(g.data, make([]byte, copiedAtOnce)...)
	declared := make([]string, len(fields))
	for i, field := range fields {
		declared[i] = fmt.Sprintf(`{"name": "c%d", "type": %s}`, i, field.declared)
	}
	root, err := schema.Parse([]byte(`{"type": "record", "name": "row", "fields": [` + strings.Join(declared, ",") + `]}`))
	if err != nil {
		panic(err)
	}
	return root, g
}

// collecting wants the scalar fields that have a bit in a mask.
func collecting(root *schema.Node, mask uint32) *collector {
	c := newCollector(nil, root, 0)
	for i, child := range root.Children {
		if mask>>i&1 != 0 && child.Encoding != schema.Array {
			c.children[i] = newCollector(nil, child, 0)
		}
	}
	return c
}

func (c *collector) String() string {
	return fmt.Sprint(c.count, c.present, c.numbers, c.views, string(c.plain), c.children)
}

func TestLanesAgreeWithReadingRowByRow(t *testing.T) {
	random, scratch := rand.New(rand.NewPCG(1, 2)), vector.NewArena(nil)
	defer scratch.Free()
	for trial := range 3000 {
		root, g := randomGroup(random)
		mask, isDamaged := random.Uint32(), trial%2 == 1
		if isDamaged {
			g.data[random.IntN(len(g.data))] = byte(random.Uint32())
		}
		got, want, in := collecting(root, mask), collecting(root, mask), new(input)
		g.readRowByRow(want, in)
		switch ok := newWalker(got).read(scratch, g); {
		case ok && (in.err != nil || got.String() != want.String()):
			t.Fatalf("%s: %v\n got %.500s\nwant %.500s", root.Type, in.err, got, want)
		case !ok && (!isDamaged || got.String() != collecting(root, mask).String()):
			t.Fatalf("%s was given up, with %.500s", root.Type, got)
		}
	}
}
