package vector

import (
	"encoding/binary"
	"unsafe"
)

// MaxInline is the length of the longest string that lies wholly inside its view.
const MaxInline = 12

// View is a string in 16 bytes. A short one is held in Prefix and Rest, padded with zeros, so two
// short strings are equal exactly when their views are. A long one has its first four bytes in
// Prefix, and in Rest its offset in the vector's heap.
type View struct {
	Len    uint32
	Prefix uint32
	Rest   uint64
}

// ViewOf returns the view of s. If s is long it must lie at offset in the vector's heap.
func ViewOf(s string, offset int) View {
	data := unsafe.Slice(unsafe.StringData(s), len(s))
	view := View{Len: uint32(len(s))}
	switch n := len(data); {
	case n > MaxInline:
		view.Prefix, view.Rest = binary.LittleEndian.Uint32(data), uint64(offset)
	case n >= 8: // The last eight bytes overlap the prefix, which the shift drops.
		view.Prefix, view.Rest = binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint64(data[n-8:])>>(8*uint(12-n))
	case n >= 4:
		view.Prefix, view.Rest = binary.LittleEndian.Uint32(data), uint64(binary.LittleEndian.Uint32(data[n-4:]))>>(8*uint(8-n))
	case n > 0:
		view.Prefix = uint32(data[0]) | uint32(data[n/2])<<(8*uint(n/2)) | uint32(data[n-1])<<(8*uint(n-1))
	}
	return view
}

// ViewWithin returns the view of s, which if it is long must be a part of heap itself, not a copy.
func ViewWithin(heap []byte, s string) View {
	return ViewOf(s, int(uintptr(unsafe.Pointer(unsafe.StringData(s)))-uintptr(unsafe.Pointer(unsafe.SliceData(heap)))))
}

// IsInline reports whether the string lies wholly inside the view.
func (v *View) IsInline() bool { return v.Len <= MaxInline }

// String returns the text, which points into the view or the heap and dies with them.
func (v *View) String(heap []byte) string {
	if v.Len <= MaxInline {
		return unsafe.String((*byte)(unsafe.Pointer(&v.Prefix)), v.Len)
	}
	return AsString(heap[v.Rest : v.Rest+uint64(v.Len)])
}

// Slice returns the view of bytes [start, end) of the string, over the same heap.
func (v *View) Slice(heap []byte, start, end int) View {
	return ViewOf(v.String(heap)[start:end], int(v.Rest)+start)
}

// Equal reports whether two views, each over its own heap, hold the same bytes.
func (v *View) Equal(heap []byte, other *View, otherHeap []byte) bool {
	if v.Len != other.Len || v.Prefix != other.Prefix {
		return false
	}
	if v.Len <= MaxInline {
		return v.Rest == other.Rest
	}
	return v.String(heap) == other.String(otherHeap)
}

// AsString views bytes as a string without copying. They must not change while it is in use.
func AsString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// AsBytes views a string as bytes without copying. They must not be changed.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Strings reads the rows of a bytes layout.
type Strings struct {
	Views []View
	Heap  []byte
}

// ReadStrings returns a view for each row of v, whatever its form.
func ReadStrings(a *Arena, v *Vector) Strings {
	v = Flatten(a, v)
	return Strings{Stored[View](v), v.Heap}
}

// Long returns the rows whose text is in the heap. A loop over them saves a branch that is hard to predict.
func (s Strings) Long(a *Arena) []int32 {
	rows, n := Make[int32](a, len(s.Views)), 0
	for i := range s.Views {
		rows[n] = int32(i)
		n += int(uint64(MaxInline-int64(s.Views[i].Len)) >> 63)
	}
	return rows[:n]
}

// At returns a row's text, which dies with the vector.
func (s Strings) At(row int) string { return s.Views[row].String(s.Heap) }
