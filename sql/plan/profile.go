package plan

import "time"

// Profile is what each node did in one run, for EXPLAIN ANALYZE. A node that never ran has no entry.
type Profile map[Node]*Measurement

// Measurement is what one node did.
type Measurement struct {
	// Rows is the number that it gave.
	Rows int64
	// Time is what it took itself, without its inputs, summed over the workers.
	Time time.Duration
	// Spilled is the number of bytes that it wrote to disk for lack of memory.
	Spilled int64
}
