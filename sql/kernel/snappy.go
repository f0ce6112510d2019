package kernel

// The kinds of Snappy's elements, which are the low two bits of each one's first byte.
const (
	snappyLiteral = iota
	snappyCopy1
	snappyCopy2
	snappyCopy4
)

// HasFastSnappy reports whether [DecodeSnappy] has assembly here. Without it, libraries are faster.
func HasFastSnappy() bool { return active.snappyByElement != nil }

// DecodeSnappy decodes the elements of a Snappy block, which follow its length. It reports whether
// they were valid and filled out exactly, which must be shorter than 2 GiB.
func DecodeSnappy(out, elements []byte) bool {
	// A block that hardly shrank is mostly literals, of which few fit the window that the wider routine takes at once.
	written, decode := 0, active.snappy
	if decode == nil || 3*len(elements) > 2*len(out) {
		decode = active.snappyByElement
	}
	for len(elements) > 0 {
		// The assembly stops at an element that is rare or invalid, and near the ends of the slices.
		if decode != nil && written >= 64 {
			in := &operands{out: start(out), a: start(elements), x: int64(written), y: int64(len(out))}
			reached, read := decode(len(elements), hide(in))
			written, elements = int(reached), elements[read:]
		}
		length, size := decodeElement(out, written, elements)
		if size == 0 {
			return false
		}
		written, elements = written+length, elements[size:]
	}
	return written == len(out)
}

// decodeElement returns how many bytes the first element wrote and read, which are zero if it is invalid.
func decodeElement(out []byte, written int, elements []byte) (length, size int) {
	const longestShortLiteral = 60
	tag := int(elements[0])
	kind, length := tag&3, tag>>2+1
	size = 1 + [...]int{snappyLiteral: max(length-longestShortLiteral, 0), snappyCopy1: 1, snappyCopy2: 2, snappyCopy4: 4}[kind]
	if size > len(elements) {
		return 0, 0
	}
	argument := 0
	for i, b := range elements[1:size] {
		argument |= int(b) << (8 * i)
	}
	if kind == snappyLiteral {
		if size > 1 {
			length = argument + 1
		}
		if length > len(elements)-size || length > len(out)-written {
			return 0, 0
		}
		return length, size + copy(out[written:], elements[size:size+length])
	}
	offset := argument
	if kind == snappyCopy1 {
		length, offset = tag>>2&7+4, tag>>5<<8|argument
	}
	if offset == 0 || offset > written || length > len(out)-written {
		return 0, 0
	}
	for done := 0; done < length; { // A copy that overlaps its own output repeats it.
		done += copy(out[written+done:written+length], out[written-offset:written+done])
	}
	return length, size
}
