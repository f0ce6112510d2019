package textfile

// Quoting follows the quotes of some text, through a bitmap of them. The zero value is at the text's start.
type Quoting struct {
	// open has every bit set if the last word ended within quotes.
	open uint64
}

// Inside takes the next word of the bitmap, and marks each opening quote and the bytes up to its closing one.
func (q *Quoting) Inside(quotes uint64) uint64 {
	// Each bit becomes the parity of those up to it.
	quotes ^= quotes << 1
	quotes ^= quotes << 2
	quotes ^= quotes << 4
	quotes ^= quotes << 8
	quotes ^= quotes << 16
	inside := quotes ^ quotes<<32 ^ q.open
	q.open = -(inside >> 63)
	return inside
}

// IsOpen reports whether the text so far ends within quotes.
func (q *Quoting) IsOpen() bool { return q.open != 0 }
