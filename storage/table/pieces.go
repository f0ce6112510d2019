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
	starts, parts := slices.Clone(s.starts[first:]), s.parts
	size, pieces := max(pieceRows/s.request.BatchSize, 1)*s.request.BatchSize, 0
	for _, whole := range parts[starts[0]:] {
		pieces += s.piecesIn(whole, size)
	}
	if pieces == len(parts)-starts[0] {
		return
	}
	s.starts, s.parts = slices.Grow(s.starts[:first], pieces), append(make([]part, 0, starts[0]+pieces), parts[:starts[0]]...)
	for i := starts[0]; i < len(parts); i++ {
		piece, count := parts[i], s.piecesIn(parts[i], size)
		for k := range count {
			if k > 0 || slices.Contains(starts, i) {
				s.starts = append(s.starts, len(s.parts))
			}
			if count > 1 {
				piece.only = rowRange{k * size, min((k+1)*size, piece.file.parts[piece.index].Rows)}
			}
			s.parts = append(s.parts, piece)
		}
	}
}

// piecesIn is how many pieces of a size a part can be cut into.
func (s *scan) piecesIn(whole part, size int) int {
	if whole.file == nil || whole.found != nil {
		return 1
	}
	rows := whole.file.parts[whole.index].Rows
	if cached, ok := whole.file.projection.(format.Cached); rows <= size || !ok || !cached.IsCached(whole.index) {
		return 1
	}
	return (rows + size - 1) / size
}

// isPieceWith reports whether two parts were cut from the same part of a file.
func (p part) isPieceWith(other part) bool { return p.file == other.file && p.index == other.index }
