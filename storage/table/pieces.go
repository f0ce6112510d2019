package table

import (
	"slices"

	"github.com/emberhouse/emberhouse/storage/format"
)

// pieceRows is about the size of the pieces into which a scan's last parts are cut.
const pieceRows = 16 << 10

// cutLastMorsels makes a morsel of each piece of the parts that workers end on, so that they end together,
// and a small table keeps them all busy. Only a cached part can be entered in the middle at no cost.
func (s *scan) cutLastMorsels() {
	if s.request.Threads < 2 || !s.request.UseCache || len(s.starts) == 0 {
		return
	}
	first := max(len(s.starts)-s.request.Threads, 0)
	starts, parts := slices.Clone(s.starts[first:]), slices.Clone(s.parts)
	s.starts, s.parts = s.starts[:first], s.parts[:starts[0]]
	for i := starts[0]; i < len(parts); i++ {
		for k, piece := range s.pieces(parts[i]) {
			if k > 0 || slices.Contains(starts, i) {
				s.starts = append(s.starts, len(s.parts))
			}
			s.parts = append(s.parts, piece)
		}
	}
}

// pieces cuts a part between batches.
func (s *scan) pieces(whole part) (pieces []part) {
	if whole.file == nil || whole.found != nil {
		return []part{whole}
	}
	rows, size := whole.file.parts[whole.index].Rows, max(pieceRows/s.request.BatchSize, 1)*s.request.BatchSize
	if cached, ok := whole.file.projection.(format.Cached); rows <= size || !ok || !cached.IsCached(whole.index) {
		return []part{whole}
	}
	for start := 0; start < rows; start += size {
		whole.only = rowRange{start, min(start+size, rows)}
		pieces = append(pieces, whole)
	}
	return pieces
}
