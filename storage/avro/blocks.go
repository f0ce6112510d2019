package avro

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/codec"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

const (
	// groupBytes is where a group ends, though it has lanes to spare.
	groupBytes = 2 << 20
	// copiedAtOnce is how many bytes are moved for a short string, whatever its length. So many follow a group's last row.
	copiedAtOnce = 32
)

// A group is some blocks that are read together, decompressed.
type group struct {
	data   []byte
	blocks []block
	rows   int
}

type block struct {
	// Its rows lie from start to end of the group's data. FirstRow counts those of the blocks before it.
	start, end     int
	firstRow, rows int
}

// readBlocks collects the rows of the current part.
func (r *Reader) readBlocks(root *collector) error {
	file := r.projection.file
	where, scratch := file.parts[r.part], vector.NewSparseArena(r.options.Memory)
	defer scratch.Free()
	size := int(where.end - where.start)
	stored := &input{data: vector.Make[byte](scratch, size+copiedAtOnce)[:size]}
	if err := datafile.ReadFull(&r.handle, stored.data, where.start); err != nil {
		return err
	}
	g, lanes, rows := new(group), newWalker(root), new(input)
	if file.codec != codec.None { // Growing by steps would copy most of the first group.
		g.data = vector.Make[byte](scratch, 2*min(size, groupBytes))
	}
	for stored.at < len(stored.data) {
		if err := file.nextGroup(scratch, g, stored); err != nil {
			return err
		}
		if lanes == nil || !lanes.read(scratch, g) {
			g.readRowByRow(root, rows)
		}
		if err := cmp.Or(rows.err, r.options.Memory.Err()); err != nil {
			return err
		}
	}
	if root.count != where.rows {
		return errors.New("the file changed while it was being read")
	}
	return nil
}

func (g *group) readRowByRow(root *collector, in *input) {
	for _, b := range g.blocks {
		in.data, in.at = g.data[b.start:b.end], 0
		for row := 0; row < b.rows && in.err == nil; row++ {
			root.read(in)
		}
		if in.at < len(in.data) {
			in.fail(errDamaged)
		}
	}
}

// nextGroup fills a group with the next of some stored blocks, in the memory that it had.
func (f *File) nextGroup(a *vector.Arena, g *group, stored *input) (err error) {
	*g = group{data: g.data[:0], blocks: g.blocks[:0]}
	for total := 0; stored.at < len(stored.data) && len(g.blocks) < maxLanes && total < groupBytes; {
		rows, size := stored.blockHeader()
		b := block{start: stored.at, end: stored.at + size, firstRow: g.rows, rows: rows}
		body := stored.fixed(size)
		if stored.fixed(MarkerSize); stored.err != nil {
			return stored.err
		}
		if f.codec == codec.None {
			g.data = stored.data
		} else {
			b.start = len(g.data)
			if g.data, err = f.expand(a, g.data, body); err != nil {
				return err
			}
			b.end = len(g.data)
		}
		g.blocks, g.rows, total = append(g.blocks, b), g.rows+rows, total+b.end-b.start
	}
	g.data = vector.Extend(a, g.data, len(g.data)+copiedAtOnce)
	return nil
}

// expand appends the rows of a compressed block.
func (f *File) expand(a *vector.Arena, out, body []byte) ([]byte, error) {
	if f.codec != codec.Snappy {
		return codec.Expand(a, f.codec, out, body, MaxBlockSize)
	}
	start, end := len(out), len(body)-crc32.Size
	if end < 0 {
		return nil, errDamaged
	}
	out, err := codec.Expand(a, f.codec, out, body[:end], MaxBlockSize)
	if err == nil && crc32.ChecksumIEEE(out[start:]) != binary.BigEndian.Uint32(body[end:]) {
		err = errors.New("a block does not match its checksum")
	}
	return out, err
}
