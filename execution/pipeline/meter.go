package pipeline

import (
	"cmp"
	"sync/atomic"
)

// follow lets the meter see how far a source has been read. The run is nil for a source without morsels.
func (r *Runner) follow(source Source, current *run) {
	if source.Node == nil || r.Meter == nil {
		return
	}
	workers := min(source.Morsels, r.Threads)
	r.Meter.Follow(source.Node, func() float64 {
		if current == nil {
			return 1
		}
		// A worker claims a morsel, or tries to, each time that it has finished one.
		finished := max(int(current.claimed.Load())-workers, 0)
		return min(float64(finished)/float64(current.morsels), 1)
	})
}

// SpillCounter returns what counts the bytes that the present operator spills. Any worker may call that.
func (r *Runner) SpillCounter() func(bytes int64) {
	meter, node := r.Meter, cmp.Or(r.clock.account, r.spiller)
	return func(bytes int64) {
		if meter.NoteSpill(bytes); node != nil {
			atomic.AddInt64(&node.Spilled, bytes)
		}
	}
}
