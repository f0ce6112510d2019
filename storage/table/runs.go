package table

import "github.com/emberhouse/emberhouse/storage/format"

// joinMorsels gives one worker a run of parts where each is cheaper to read right after the last. Runs shorten toward
// the scan's end, so that workers end together.
func (s *scan) joinMorsels() {
	const (
		// mostRunValues is about what a worker may hold back while it waits for its turn in an ordered result.
		mostRunValues = 2 << 20
		runsPerWorker = 4
	)
	if s.request.Threads < 2 {
		return
	}
	joined, length := s.starts[:0], 0
	for i, start := range s.starts {
		p := s.parts[start]
		if length++; i > 0 && s.continues(s.parts[start-1], p) && length*runsPerWorker*s.request.Threads <= len(s.starts)-i &&
			length*p.file.parts[p.index].Rows*len(s.wanted) <= mostRunValues {
			continue
		}
		joined, length = append(joined, start), 1
	}
	s.starts = joined
}

func (s *scan) continues(before, p part) bool {
	if p.file == nil || p.file != before.file || p.index != before.index+1 {
		return false
	}
	if overlapping, ok := p.file.projection.(format.Overlapping); !ok || !overlapping.Overlaps(p.index) {
		return false
	}
	cached, ok := p.file.projection.(format.Cached)
	return !ok || !s.request.UseCache || !cached.IsCached(p.index)
}
