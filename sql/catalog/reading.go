package catalog

import "context"

// Reading is what a query says of how a table or a path is to be read. It travels with the context of
// the lookup, past the catalogs that only check or rename.
type Reading struct {
	// AsStream asks for the rows as they arrive. Options are then those written after a table's name.
	AsStream bool
	Options  map[string]string
	// Columns, if not nil, are those of a path, in place of what its files would give.
	Columns []Column
}

type readingKey struct{}

// In returns the context for a lookup that reads in this way.
func (r Reading) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, readingKey{}, r)
}

// ReadingOf returns how a lookup is to read. The zero value is the usual way.
func ReadingOf(ctx context.Context) Reading {
	reading, _ := ctx.Value(readingKey{}).(Reading)
	return reading
}
