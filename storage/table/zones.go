package table

import (
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// rowRange is some rows of a part.
type rowRange struct{ start, end int }

// skippedRows returns, in order, the rows of a part that the file's index shows to fail the scan's filters.
func (s *scan) skippedRows(p part) (skipped []rowRange) {
	index, hasIndex := p.file.projection.(format.Index)
	if !hasIndex || len(s.request.Filters) == 0 || p.found != nil {
		return nil
	}
	cursors := make([]zoneCursor, len(s.slots))
	for start, rows := 0, p.file.parts[p.index].Rows; start < rows; {
		// The verdict holds until one of the zones that it looked at ends.
		end := rows
		passes := s.mayPass(s.request.Filters, func(i int) summary.Column {
			c := &cursors[i]
			if !c.isLoaded && s.slots[i] >= 0 {
				c.zones, c.isLoaded = index.Zones(s.slots[i], p.index), true
			}
			if !c.moveTo(start) {
				return summary.Column{}
			}
			end = min(end, c.start+int(c.zones[0].Rows))
			return c.zones[0]
		})
		if last := len(skipped) - 1; !passes && last >= 0 && skipped[last].end == start {
			skipped[last].end = end
		} else if !passes {
			skipped = append(skipped, rowRange{start, end})
		}
		start = end
	}
	return skipped
}

// A zoneCursor holds a column's zones from the one that begins at start.
type zoneCursor struct {
	isLoaded bool
	zones    []summary.Column
	start    int
}

// moveTo drops the zones before a row, and reports whether one is left.
func (c *zoneCursor) moveTo(row int) bool {
	for len(c.zones) > 0 && c.start+int(c.zones[0].Rows) <= row {
		c.start, c.zones = c.start+int(c.zones[0].Rows), c.zones[1:]
	}
	return len(c.zones) > 0
}

// isSkipped reports whether the current batch is another piece's, or has no row that can pass the filters.
func (r *reader) isSkipped() bool {
	if only := r.current.only; only.end > 0 && (r.start < only.start || r.start >= only.end) {
		return true
	}
	for len(r.skipped) > 0 && r.skipped[0].end < r.end {
		r.skipped = r.skipped[1:]
	}
	return len(r.skipped) > 0 && r.skipped[0].start <= r.start
}
