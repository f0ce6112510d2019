package stream

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/storage/codec"
)

// Writer encodes a stream, one row group after another. No run crosses from one to the next.
// The zero value is empty.
type Writer struct {
	data  []byte
	marks []mark
}

// A mark is the start of a row group: an offset before compression, and the positions that follow it.
type mark struct {
	offset int
	more   []uint64
}

// Reset empties the writer, and keeps its buffers.
func (w *Writer) Reset() { w.data, w.marks = w.data[:0], w.marks[:0] }

// Mark starts a row group of plain bytes or varints.
func (w *Writer) Mark() { w.marks = append(w.marks, mark{offset: len(w.data)}) }

// Append adds plain bytes.
func (w *Writer) Append(data []byte) { w.data = append(w.data, data...) }

// Bytes adds a row group as runs of bytes.
func (w *Writer) Bytes(values []byte) {
	w.marks = append(w.marks, mark{len(w.data), []uint64{0}})
	for len(values) > 0 {
		n := repeats(values, maxHeaderRepeat)
		if n >= minRepeat {
			w.data = append(w.data, byte(n-minRepeat), values[0])
		} else {
			n = beforeRepeat(values, minRepeat, maxHeaderLiterals)
			w.data = append(append(w.data, byte(-n)), values[:n]...)
		}
		values = values[n:]
	}
}

// Booleans adds a whole stream of bits, whose row groups start at the given values.
func (w *Writer) Booleans(values []bool, starts []int) {
	packed := make([]byte, (len(values)+7)/8)
	for i, value := range kernel.Bytes(values) {
		packed[i/8] |= byte(value) << (7 - i%8)
	}
	for i, start := range starts {
		end := len(packed)
		if i+1 < len(starts) {
			end = starts[i+1] / 8
		}
		w.Bytes(packed[start/8 : end])
		w.marks[i].more = append(w.marks[i].more, uint64(start%8))
	}
}

// Integers adds a row group as runs of version 2.
func (w *Writer) Integers(values []int64, sign Sign) {
	// A shorter repeat saves little, and costs the reader two more runs.
	const worthwhileRepeat = 32
	w.marks = append(w.marks, mark{len(w.data), []uint64{0}})
	for len(values) > 0 {
		n := repeats(values, maxRun)
		if n < worthwhileRepeat {
			n = beforeRepeat(values, worthwhileRepeat, maxRun)
		}
		if !w.deltas(values[:n], sign) {
			w.direct(values[:n], sign)
		}
		values = values[n:]
	}
}

// repeats counts how many values at the start are the same, up to a limit.
func repeats[T comparable](values []T, limit int) int {
	n := 1
	for n < min(len(values), limit) && values[n] == values[0] {
		n++
	}
	return n
}

// beforeRepeat counts the values before the first repeat of some length, up to a limit.
func beforeRepeat[T comparable](values []T, length, limit int) int {
	values = values[:min(len(values), limit)]
	for i := length - 1; i < len(values); i++ {
		if values[i] == values[i+1-length] && repeats(values[i+1-length:], length) == length {
			return i + 1 - length
		}
	}
	return len(values)
}

func (s Sign) encode(value int64) uint64 {
	if s == Signed {
		return uint64(value<<1 ^ value>>63)
	}
	return uint64(value)
}

func (w *Writer) header(kind, code, n int) {
	w.data = append(w.data, byte(kind<<6|code<<1|(n-1)>>8), byte(n-1))
}

func (w *Writer) direct(values []int64, sign Sign) {
	var stored [maxRun]uint64
	var all uint64
	for i, value := range values {
		stored[i] = sign.encode(value)
		all |= stored[i]
	}
	code := widthCode(bits.Len64(all))
	w.header(directRun, code, len(values))
	w.pack(stored[:len(values)], widths[code])
}

// deltas adds values that only rise or only fall, and reports whether these do.
func (w *Writer) deltas(values []int64, sign Sign) bool {
	// The first step gives the direction, and readers differ on that of zero. They also expect no overflow.
	if least, greatest := kernel.MinMax(values); len(values) < minRepeat || greatest-least < 0 {
		return false
	}
	first, isSteady := values[1]-values[0], true
	var sizes [maxRun]uint64
	var all uint64
	for i := range values[2:] {
		step := values[i+2] - values[i+1]
		if isSteady = isSteady && step == first; first < 0 {
			step = -step
		}
		if step < 0 || first == 0 && !isSteady {
			return false
		}
		sizes[i], all = uint64(step), all|uint64(step)
	}
	code := 0
	if !isSteady {
		code = max(widthCode(bits.Len64(all)), 1) // Zero means that all steps are the same.
	}
	w.header(deltaRun, code, len(values))
	w.data = binary.AppendVarint(binary.AppendUvarint(w.data, sign.encode(values[0])), first)
	if !isSteady {
		w.pack(sizes[:len(values)-2], widths[code])
	}
	return true
}

func (w *Writer) pack(values []uint64, width int) {
	var word uint64
	free, end := 64, len(w.data)+(len(values)*width+7)/8
	for _, value := range values {
		if free -= width; free < 0 {
			w.data = binary.BigEndian.AppendUint64(w.data, word|value>>-free)
			word, free = 0, free+64
		}
		word |= value << free
	}
	w.data = binary.BigEndian.AppendUint64(w.data, word)[:end]
}

// Finish appends the stream to out in its stored form, and the positions of each row group to its entry of index.
func (w *Writer) Finish(compression Compression, out []byte, index [][]uint64) ([]byte, error) {
	out, chunks, err := compression.appendChunks(out, w.data)
	for i, m := range w.marks[:min(len(w.marks), len(index))] {
		if compression.Codec == codec.None {
			index[i] = append(index[i], uint64(m.offset))
		} else if err == nil {
			index[i] = append(index[i], chunks[m.offset/compression.BlockSize], uint64(m.offset%compression.BlockSize))
		}
		index[i] = append(index[i], m.more...)
	}
	return out, err
}

// Append adds data to out in its stored form.
func (c Compression) Append(out, data []byte) ([]byte, error) {
	out, _, err := c.appendChunks(out, data)
	return out, err
}

// appendChunks also returns the offset of each chunk, and of their end.
func (c Compression) appendChunks(out, data []byte) (_ []byte, offsets []uint64, err error) {
	// A chunk is worth decompressing only if compression leaves no more than this share of it.
	const worthwhilePercent = 70
	if c.Codec == codec.None {
		return append(out, data...), nil, nil
	}
	scratch := memory.Get(min(len(data), c.BlockSize)*9/8 + 64)
	defer memory.Put(scratch)
	start := len(out)
	for chunk := range slices.Chunk(data, c.BlockSize) {
		stored, err := codec.Compress(c.Codec, scratch, chunk)
		if err != nil {
			return nil, nil, err
		}
		header := len(stored) << 1
		if len(stored)*100 > len(chunk)*worthwhilePercent {
			stored, header = chunk, len(chunk)<<1|1
		}
		offsets = append(offsets, uint64(len(out)-start))
		out = append(append(out, byte(header), byte(header>>8), byte(header>>16)), stored...)
	}
	return out, append(offsets, uint64(len(out)-start)), nil
}
