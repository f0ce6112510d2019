// Package sorting puts rows in order.
//
// Each key is turned into one or more 64-bit words that compare as the key does, and keys with small
// ranges share a word. Rows are radix-sorted by their first word, and each run of ties by the next.
package sorting

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
)

// Key is one column to sort by.
type Key struct {
	Values     *vector.Vector
	Descending bool
	NullsFirst bool
}

// NullOrder is where NULL stands among the key's values, and inside nested ones.
func (k Key) NullOrder() vector.NullOrder {
	if k.NullsFirst != k.Descending {
		return vector.NullsLeast
	}
	return vector.NullsGreatest
}

// Parallel runs task(0) to task(n-1), perhaps at the same time. It reports false if it gave up, and then the sort does too.
type Parallel func(n int, task func(i int)) bool

// Serial is the [Parallel] that uses only the caller's goroutine.
func Serial(n int, task func(i int)) bool {
	for i := range n {
		task(i)
	}
	return true
}

// SerialUntil is [Serial], except that it gives up once ctx is done.
func SerialUntil(ctx context.Context) Parallel {
	return func(n int, task func(i int)) bool {
		for i := 0; i < n && ctx.Err() == nil; i++ {
			task(i)
		}
		return ctx.Err() == nil
	}
}

// entry is a row with the word that it is being sorted by.
type entry struct {
	word uint64
	row  int32
}

const entriesInPage = 4096 / 16

// Rows returns the numbers of n rows in sorted order, or nil if parallel gives up. Rows with equal keys keep their order.
func Rows(a *vector.Arena, n int, keys []Key, parallel Parallel) []int32 {
	c := &crew{parallel: parallel}
	levels := levelsOf(a, c, n, keys)
	if (n < 2 || len(levels) == 0) && !c.gaveUp {
		return vector.Sequence(a, 0, n)
	}
	entries, scratch, rows := vector.Make[entry](a, n), vector.Make[entry](a, n), vector.Make[int32](a, n)
	defer vector.Discard(a, entries)
	defer vector.Discard(a, scratch)
	c.inChunks(n, func(_, start, end int) {
		for i := start; i < end; i++ {
			entries[i].row = int32(i)
		}
		for i := start; i < end; i += entriesInPage { // Otherwise the first scatter faults in every new page at once, and cannot be given up.
			scratch[i].row = 0
		}
	})
	jobs := c.divide(job{levels: levels, entries: entries, scratch: scratch}, min(max(n/maxJobShare, minJobRows), maxJobRows), nil)
	c.do(len(jobs), func(i int) { jobs[i].run() })
	c.inChunks(n, func(_, start, end int) {
		for i := start; i < end; i++ {
			rows[i] = entries[i].row
		}
	})
	if c.gaveUp {
		return nil
	}
	return rows
}

// job sorts entries that tie on all that comes before word number depth of its first level.
type job struct {
	levels           []level
	depth            int
	entries, scratch []entry
	// loaded says that the entries have that word.
	loaded bool
}

func (j job) part(start, end int) job {
	j.entries, j.scratch = j.entries[start:end], j.scratch[start:end]
	return j
}

// next returns the job that is left when all entries have the same word.
func (j job) next() job {
	if continues := j.levels[0].continues; continues != nil && continues(j.entries[0].word) {
		return job{levels: j.levels, depth: j.depth + 1, entries: j.entries, scratch: j.scratch}
	}
	return job{levels: j.levels[1:], entries: j.entries, scratch: j.scratch}
}

func (j job) run() {
	if len(j.levels) == 0 || len(j.entries) < 2 {
		return
	}
	first := &j.levels[0]
	if first.compare != nil {
		slices.SortStableFunc(j.entries, func(a, b entry) int { return first.compare(a.row, b.row) })
		j.numberRuns(first.compare)
	} else {
		if !j.loaded {
			first.load(j.entries, j.depth)
		}
		sortWords(j.entries, j.scratch)
	}
	if len(j.levels) == 1 && first.continues == nil {
		return
	}
	for start, end := 0, 0; start < len(j.entries); start = end {
		for end = start + 1; end < len(j.entries) && j.entries[end].word == j.entries[start].word; {
			end++
		}
		if end-start > 1 {
			j.part(start, end).next().run()
		}
	}
}

// numberRuns gives sorted entries words that are equal where they tie.
func (j job) numberRuns(compare func(a, b int32) int) {
	for i := 1; i < len(j.entries); i++ {
		j.entries[i].word = j.entries[i-1].word + uint64(compare(j.entries[i-1].row, j.entries[i].row)&1)
	}
}
