package function

import (
	"cmp"
	"strings"
)

// Memo remembers what was compiled from recent arguments, such as patterns. Keep one in [Local].
type Memo[T any] struct {
	// Capacity may be set to keep more than usual, of values that are small.
	Capacity int
	last     memoEntry[T]
	known    map[[2]string]memoEntry[T]
}

type memoEntry[T any] struct {
	key   [2]string
	value *T
}

// Get returns what compile makes of a source and its options. The strings that compile gets are its to keep.
func (m *Memo[T]) Get(source, options string, compile func(source, options string) (*T, error)) (*T, error) {
	if m.last.value != nil && m.last.key[0] == source && m.last.key[1] == options {
		return m.last.value, nil
	}
	const usualCapacity = 128
	entry, ok := m.known[[2]string{source, options}]
	if !ok {
		var err error
		entry.key = [2]string{strings.Clone(source), strings.Clone(options)}
		if entry.value, err = compile(entry.key[0], entry.key[1]); err != nil {
			return nil, err
		}
		if m.known == nil {
			m.known = map[[2]string]memoEntry[T]{}
		}
		if len(m.known) >= cmp.Or(m.Capacity, usualCapacity) {
			m.forgetAny()
		}
		m.known[entry.key] = entry
	}
	m.last = entry
	return entry.value, nil
}

// forgetAny drops an entry at random. A join takes its patterns in a cycle, so the oldest is the next one wanted.
func (m *Memo[T]) forgetAny() {
	for key := range m.known {
		delete(m.known, key)
		return
	}
}
