package stream

import (
	"encoding/binary"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// The lengths of runs. Bytes and version 1 integers share a header.
const (
	minRepeat         = 3
	maxHeaderRepeat   = 127 + minRepeat
	maxHeaderLiterals = 128
	maxRun            = 512
)

// Runs reads values that are stored in runs.
type Runs[T int8 | int64] struct {
	source *Reader
	// decode fills the start of out with the next run or runs, and returns their length.
	decode  func(out []T) int
	run     [maxRun]T
	pending []T
}

// Read fills out with the next values.
func (r *Runs[T]) Read(out []T) error {
	for len(out) > 0 && r.source.err == nil {
		if len(r.pending) == 0 && len(out) >= maxRun {
			out = out[r.decode(out):]
			continue
		}
		if len(r.pending) == 0 {
			r.pending = r.run[:r.decode(r.run[:])]
		}
		n := copy(out, r.pending)
		out, r.pending = out[n:], r.pending[n:]
	}
	return r.source.err
}

// Next returns the next n values.
func (r *Runs[T]) Next(a *vector.Arena, n int) ([]T, error) {
	values := vector.Make[T](a, n)
	return values, r.Read(values)
}

// Positions implements [Seeker]: those of a run, and then a number of values to skip.
func (r *Runs[T]) Positions() int { return r.source.Positions() + 1 }

// MoveTo implements [Seeker].
func (r *Runs[T]) MoveTo(positions []uint64) {
	r.source.MoveTo(positions)
	r.pending = nil
	for skip := positions[r.source.Positions()]; skip > 0 && r.source.err == nil; {
		run := r.run[:r.decode(r.run[:])]
		n := min(skip, uint64(len(run)))
		r.pending, skip = run[n:], skip-n
	}
}

// NewBytes reads runs of bytes.
func NewBytes(source *Reader) *Runs[int8] {
	return &Runs[int8]{source: source, decode: func(out []int8) int {
		header := int(int8(source.byte()))
		if header < 0 {
			return copy(out, memory.Cast[int8](source.take(-header)))
		}
		kernel.Fill(out[:header+minRepeat], int8(source.byte()))
		return header + minRepeat
	}}
}

// Booleans reads runs of bytes as bits, the most significant first.
type Booleans struct {
	bytes *Runs[int8]
	// pending is the rest of last, a byte that was partly read.
	last    [8]bool
	pending []bool
}

// NewBooleans reads runs of bits.
func NewBooleans(source *Reader) *Booleans { return &Booleans{bytes: NewBytes(source)} }

// Next returns the next n values.
func (b *Booleans) Next(a *vector.Arena, n int) ([]bool, error) {
	out := vector.Make[bool](a, n+8)
	done := copy(out[:n], b.pending)
	b.pending = b.pending[done:]
	packed, err := b.bytes.Next(a, (n-done+7)/8)
	for i, eight := range packed {
		binary.LittleEndian.PutUint64(memory.Cast[byte](out[done+8*i:]), spreadBits(eight))
	}
	if len(packed) > 0 {
		b.pending = b.last[:copy(b.last[:], out[n:done+8*len(packed)])]
	}
	return out[:n], err
}

// spreadBits gives each bit a byte. The product holds eight copies, nine bits apart.
func spreadBits(eight int8) uint64 {
	return uint64(uint8(eight)) * 0x8040201008040201 >> 7 & 0x0101010101010101
}

// Positions implements [Seeker]: those of a byte, and then a number of bits to skip.
func (b *Booleans) Positions() int { return b.bytes.Positions() + 1 }

// MoveTo implements [Seeker].
func (b *Booleans) MoveTo(positions []uint64) {
	b.bytes.MoveTo(positions)
	b.pending = nil
	if skip := positions[b.bytes.Positions()]; skip > 8 {
		b.bytes.source.fail(ErrDamaged)
	} else {
		_, _ = b.Next(nil, int(skip)) // The error stays for the next read.
	}
}
