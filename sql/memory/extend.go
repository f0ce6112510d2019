package memory

const (
	// slowToMove is the size from which a cancel must not wait for values to be copied.
	slowToMove = 16 << 20
	// spareBytes lie hidden past the capacity of such values. They hold what a cancelled statement adds before it notices.
	spareBytes = 1 << 20
)

// Extend returns values lengthened to n, with arbitrary new contents. When it has to move them it
// may recycle the old memory, so nothing else may still point there.
func Extend[T any](a *Arena, values []T, n int) []T {
	if n <= cap(values) {
		return values[:n]
	}
	capacity := max(n, 2*cap(values))
	if a != nil && len(values) > 0 && capacity*SizeOf[T]() >= slowToMove {
		return extendSlowly(a, values, n)
	}
	grown := Make[T](a, capacity)
	copy(grown, values)
	Discard(a, values)
	return grown[:n]
}

// extendSlowly moves values a piece at a time. After a cancel it leaves them where they are, if their spare bytes will do.
func extendSlowly[T any](a *Arena, values []T, n int) []T {
	spare := spareBytes / SizeOf[T]()
	grown := Make[T](a, max(n+spare, 2*cap(values)))
	var whole []T
	if buffer := a.bufferOf(Cast[byte](values)); buffer != nil {
		whole = Cast[T](*buffer)
	}
	for start := 0; start < len(values); start += spare {
		if n <= len(whole) && a.account.isCancelled() {
			Discard(a, grown)
			return whole[:n]
		}
		copy(grown[start:], values[start:min(start+spare, len(values))])
	}
	Discard(a, values)
	return grown[: n : len(grown)-spare]
}

// Grow is [Extend] with the new values zero. It never shortens.
func Grow[T any](a *Arena, values []T, n int) []T {
	old := len(values)
	if n <= old {
		return values
	}
	values = Extend(a, values, n)
	clear(values[old:])
	return values
}
