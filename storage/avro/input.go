package avro

import (
	"cmp"
	"encoding/binary"
	"errors"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

var errDamaged = errors.New("a block does not match its schema")

// input is encoded values. Its first error stays, and it returns zeros from then on.
type input struct {
	data []byte
	at   int
	// listed counts the entries of lists, which may take no bytes at all.
	listed int64
	err    error
}

func (in *input) fail(err error) { in.err, in.at = cmp.Or(in.err, err), len(in.data) }

// long reads a zigzag varint. Most are lengths or choices, which have one byte.
func (in *input) long() int64 {
	if in.at < len(in.data) {
		if first := int64(in.data[in.at]); first < 0x80 {
			in.at++
			return first>>1 ^ -(first & 1)
		}
	}
	return in.longer()
}

func (in *input) longer() int64 {
	value, size := binary.Varint(in.data[in.at:])
	if size <= 0 {
		in.fail(datafile.ErrEndsEarly)
		return 0
	}
	in.at += size
	return value
}

// fixed returns nil if there are not that many bytes.
func (in *input) fixed(size int) []byte {
	if uint(size) > uint(len(in.data)-in.at) {
		in.fail(datafile.ErrEndsEarly)
		return nil
	}
	in.at += size
	return in.data[in.at-size : in.at]
}

func (in *input) bytes() []byte { return in.fixed(int(in.long())) }

// entries starts the next run of a list's entries, of which there are none at its end. The size is negative unless it is given.
func (in *input) entries() (count, size int) {
	claimed, size := in.long(), -1
	if claimed < 0 {
		claimed, size = -claimed, int(in.long())
	}
	if in.listed += claimed; uint64(claimed) > datafile.MaxEntries || in.listed > datafile.MaxEntries {
		in.fail(datafile.TooManyEntries())
	}
	if in.err != nil {
		return 0, 0
	}
	return int(claimed), size
}

func (in *input) blockHeader() (rows, size int) {
	rows, size = int(in.long()), int(in.long())
	if rows < 0 || size < 0 {
		in.fail(errDamaged)
	} else if rows > datafile.MaxEntries || size > MaxBlockSize {
		in.fail(sqlerr.New(sqlerr.ProgramLimitExceeded, "a block is past the limit of %d MiB or %d rows", MaxBlockSize>>20, datafile.MaxEntries))
	}
	return rows, size
}

// branch reads which of a union's choices follows.
func (in *input) branch(n *schema.Node) schema.Branch {
	if choice := uint64(in.long()); choice < uint64(len(n.Branches)) {
		return n.Branches[choice]
	}
	in.fail(errDamaged)
	return schema.Branch{}
}

// skip steps over a value.
func (in *input) skip(n *schema.Node) {
	branch := schema.Branch{Encoding: n.Encoding}
	if n.Branches != nil {
		branch = in.branch(n)
	}
	switch branch.Encoding {
	case schema.Boolean:
		in.fixed(1)
	case schema.Varint:
		in.long()
	case schema.Float, schema.WidenedFloat:
		in.fixed(4)
	case schema.Double:
		in.fixed(8)
	case schema.Bytes:
		in.bytes()
	case schema.Fixed:
		in.fixed(n.Size)
	case schema.Array, schema.Map:
		in.skipList(n)
	case schema.Record:
		in.readEach(n.Children, nil)
	case schema.Member:
		in.skip(n.Children[branch.Member])
	}
}

func (in *input) skipList(n *schema.Node) {
	for count, size := in.entries(); count > 0; count, size = in.entries() {
		if size >= 0 {
			in.fixed(size)
			continue
		}
		for ; count > 0 && in.err == nil; count-- {
			in.readEach(n.Children, nil)
		}
	}
}
