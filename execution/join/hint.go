package join

import (
	"math/bits"

	"github.com/emberhouse/emberhouse/execution/scan"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	bitmapCost = 3
	bloomCost  = 10
	// maxBloomKeys keeps a Bloom filter small enough to be quicker than the table that it guards.
	maxBloomKeys    = 1 << 22
	bloomKeysInWord = 4
)

// Hint describes the right input's values of a key to scans of the left input. It is nil if that would not pay.
func (t *Table) Hint(key int) (hint *scan.Hint, err error) {
	if t.spilled != nil || t.index.keyValues[key].Nulls != nil {
		return nil, nil
	}
	a, values := t.arenas.Main, t.index.keyValues[key]
	hint = &scan.Hint{Cost: bitmapCost}
	if values.Type.Layout() == types.LayoutInteger && values.Len > 0 {
		if least, greatest, ok := vector.MeasureBounds(a, values); ok {
			hint.Least, hint.Greatest = expr.NewLiteral(values.Type, least), expr.NewLiteral(values.Type, greatest)
		}
	}
	bitmap := t.index.bitmap
	if bitmap == nil {
		if bitmap, err = keys.NewBitmap(a, t.runner.Team(), values); err != nil {
			return nil, err
		}
	}
	switch {
	case bitmap != nil:
		hint.Passes = bitmap.Contains
	case values.Len <= maxBloomKeys:
		filter, err := newBloom(a, t.runner.Team(), values)
		hint.Passes, hint.Cost = filter.mayContain, bloomCost
		return hint, err
	default:
		return nil, nil
	}
	return hint, nil
}

// bloom is a Bloom filter that sets three bits of one word for each value, so that a test is one load.
type bloom []uint64

func newBloom(a *vector.Arena, workers team.Team, values *vector.Vector) (bloom, error) {
	b := bloom(vector.Zeroed[uint64](a, 1<<bits.Len(uint(values.Len/bloomKeysInWord))))
	words, marks := vector.Make[int32](a, values.Len), vector.Make[uint64](a, values.Len)
	defer vector.Discard(a, words)
	defer vector.Discard(a, marks)
	err := workers.Ranges(values.Len, func(scratch *vector.Arena, start, n int) {
		for i, hash := range vector.Hash(scratch, n, values.Slice(scratch, start, n)) {
			words[start+i], marks[start+i] = int32(b.word(hash)), bloomBits(hash)
		}
	})
	if err != nil {
		return nil, err
	}
	return b, workers.Deal(words, len(b), 1, func(share team.Share) error {
		return share.Each(func(start int, rows vector.Selection, words []int32) {
			for i, row := range rows.Positions(share.Scratch, len(words)) {
				b[words[i]] |= marks[start+int(row)]
			}
		})
	})
}

func (b bloom) word(hash uint64) uint64 { return hash >> 32 & uint64(len(b)-1) }

func bloomBits(hash uint64) uint64 { return 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) }

func (b bloom) mayContain(a *vector.Arena, v *vector.Vector) []bool {
	hashes := vector.Hash(a, v.Len, v)
	found := vector.Make[bool](a, v.Len)[:len(hashes)]
	for i, hash := range hashes {
		found[i] = bloomBits(hash)&^b[b.word(hash)] == 0
	}
	return found
}
