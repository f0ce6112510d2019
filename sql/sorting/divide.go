package sorting

import (
	"math/rand/v2"
	"slices"
)

const (
	// A job is divided until it has no more than one row in maxJobShare, or is not worth dividing. However
	// large the sort, no task has more than maxJobRows, so that one that is given up ends soon.
	maxJobShare = 32
	minJobRows  = 1 << 12
	maxJobRows  = 1 << 16
	// chunkRows are worth waking a worker for in a single pass.
	chunkRows = 1 << 14
)

// crew does work through a [Parallel], until that first gives up.
type crew struct {
	parallel Parallel
	gaveUp   bool
}

func (c *crew) do(n int, task func(i int)) {
	if n == 1 && !c.gaveUp {
		task(0)
		return
	}
	c.gaveUp = c.gaveUp || !c.parallel(n, task)
}

func chunksOf(rows int) int { return (rows + chunkRows - 1) / chunkRows }

// inChunks makes one pass over some rows. Chunks are numbered from zero.
func (c *crew) inChunks(rows int, task func(chunk, start, end int)) {
	c.do(chunksOf(rows), func(i int) { task(i, i*chunkRows, min((i+1)*chunkRows, rows)) })
}

// divide appends jobs of at most size entries that together do the given one.
func (c *crew) divide(j job, size int, jobs []job) []job {
	switch {
	case c.gaveUp || len(j.levels) == 0 || len(j.entries) < 2:
		return jobs
	case j.levels[0].compare != nil && len(j.entries) > minJobRows:
		return c.divideAtPivot(j, size, jobs)
	case len(j.entries) <= size:
		return append(jobs, j)
	}
	least, greatest := make([]uint64, chunksOf(len(j.entries))), make([]uint64, chunksOf(len(j.entries)))
	c.inChunks(len(j.entries), func(chunk, start, end int) {
		if !j.loaded {
			j.levels[0].load(j.entries[start:end], j.depth)
		}
		least[chunk], greatest[chunk] = wordRange(j.entries[start:end])
	})
	if j.loaded = true; slices.Min(least) == slices.Max(greatest) {
		return c.divide(j.next(), size, jobs)
	}
	start := 0
	for _, end := range c.distribute(j, leadingDigit(slices.Min(least), slices.Max(greatest), len(j.entries))) {
		jobs, start = c.divide(j.part(start, end), size, jobs), end
	}
	return jobs
}

// divideAtPivot splits entries that have no words into those before a random one, those that tie with it, and the rest.
func (c *crew) divideAtPivot(j job, size int, jobs []job) []job {
	pivot, compare := j.entries[rand.IntN(len(j.entries))].row, j.levels[0].compare
	c.inChunks(len(j.entries), func(_, start, end int) {
		for i := start; i < end; i++ {
			j.entries[i].word = uint64(min(max(compare(j.entries[i].row, pivot), -1), 1) + 1)
		}
	})
	ends := c.distribute(j, digit{buckets: 3})
	jobs = c.divide(j.part(0, ends[0]), size, jobs)
	jobs = c.divide(j.part(ends[0], ends[1]).next(), size, jobs)
	return c.divide(j.part(ends[1], ends[2]), size, jobs)
}

// distribute is [distribute] with the work shared.
func (c *crew) distribute(j job, d digit) (ends []int) {
	places := make([]counts, chunksOf(len(j.entries)))
	c.inChunks(len(j.entries), func(chunk, start, end int) { d.count(j.entries[start:end], &places[chunk]) })
	total := int32(0)
	for bucket := range d.buckets {
		for chunk := range places {
			places[chunk][bucket], total = total, total+places[chunk][bucket]
		}
		ends = append(ends, int(total))
	}
	c.inChunks(len(j.entries), func(chunk, start, end int) { d.scatter(j.entries[start:end], j.scratch, &places[chunk]) })
	c.inChunks(len(j.entries), func(_, start, end int) { copy(j.entries[start:end], j.scratch[start:end]) })
	return ends
}
