package orc

import (
	"io"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
	"github.com/emberhouse/emberhouse/storage/orc/stream"
)

// A stripe opens the decoders of one column of a file.
type stripe struct {
	tail      *layout.Tail
	directory *layout.Directory
	file      io.ReaderAt
	arena     *vector.Arena
}

// A decoder reads a node's rows in one stripe. A child has a row for each value of its parent that
// is not NULL, or for each entry of its lists.
type decoder struct {
	*stripe
	node *layout.Node
	// present is nil when there is no NULL.
	present *stream.Booleans
	values  source
	// streams are in the order of their positions in the row index.
	streams    []stream.Seeker
	children   []*decoder
	dictionary datafile.Dictionary
}

// A source returns the next n of some values.
type source func(a *vector.Arena, n int) (*vector.Vector, error)

// openColumn reads through the root, whose NULLs would leave gaps in every column.
func (s *stripe) openColumn(b *drift.Binding) (root *decoder, err error) {
	root = s.newDecoder(s.tail.Root)
	root.values, err = root.openChild(b.Position, b)
	root.dictionary = root.children[0].dictionary
	return root, err
}

func (s *stripe) newDecoder(node *layout.Node) *decoder {
	d := &decoder{stripe: s, node: node}
	if s.directory.Find(node, layout.Present).Length > 0 {
		d.present = indexed(d, stream.NewBooleans(d.open(layout.Present)))
	}
	return d
}

// openChild returns the source of a child's rows, as the type that is wanted.
func (d *decoder) openChild(position int, b *drift.Binding) (source, error) {
	if b.IsMissing() {
		return func(a *vector.Arena, n int) (*vector.Vector, error) { return vector.NewNulls(a, b.Want, n), nil }, nil
	}
	child := d.newDecoder(d.node.Children[position])
	d.children = append(d.children, child)
	var err error
	switch child.node.Kind {
	case layout.Struct:
		child.values, err = child.openStruct(b)
	case layout.List, layout.Map:
		child.values, err = child.openList(b)
	case layout.Union:
		child.values, err = child.openUnion(b)
	default:
		child.values, err = child.openLeaf(b)
	}
	return child.next, err
}

func (d *decoder) open(kind layout.StreamKind) *stream.Reader {
	return stream.NewReader(d.arena, d.file, d.tail.Compression, d.directory.Find(d.node, kind))
}

func (d *decoder) usesVersion2() bool {
	return d.directory.Encodings[d.node.Column].Flags&layout.UsesVersion2 != 0
}

func (d *decoder) openIntegers(kind layout.StreamKind, sign stream.Sign) *stream.Runs[int64] {
	if d.usesVersion2() {
		return stream.NewIntegersV2(d.open(kind), sign)
	}
	return stream.NewIntegersV1(d.open(kind), sign)
}

// indexed notes that a stream is the next to have positions in the row index.
func indexed[S stream.Seeker](d *decoder, s S) S {
	d.streams = append(d.streams, s)
	return s
}

// next returns the next n rows.
func (d *decoder) next(a *vector.Arena, n int) (*vector.Vector, error) {
	if d.present == nil {
		return d.values(a, n)
	}
	present, err := d.present.Next(a, n)
	if err != nil {
		return nil, err
	}
	v, err := d.values(a, kernel.Count(present))
	if err != nil {
		return nil, err
	}
	return d.dictionary.Spread(a, v, present), nil
}

// moveTo goes to the start of a row group. It stays, and reports false, unless the index has the positions of every stream.
func (d *decoder) moveTo(group int, index func(*layout.Node) ([]layout.RowGroup, error)) (bool, error) {
	var moves []func()
	for pending := []*decoder{d}; len(pending) > 0; pending = append(pending[1:], pending[0].children...) {
		if len(pending[0].streams) == 0 {
			continue
		}
		groups, err := index(pending[0].node)
		if err != nil || group >= len(groups) {
			return false, err
		}
		rest := groups[group].Positions
		for _, s := range pending[0].streams {
			if len(rest) < s.Positions() {
				return false, nil
			}
			positions := rest
			moves, rest = append(moves, func() { s.MoveTo(positions) }), rest[s.Positions():]
		}
		if len(rest) > 0 {
			return false, nil
		}
	}
	for _, move := range moves {
		move()
	}
	return true, nil
}
