package orc

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
)

// firstGregorianDay is 15 October 1582. Spark takes the days before it for those of the Julian calendar.
const firstGregorianDay = -141_427

// Stored returns the file's own name and type for column i. It is plain if Spark finds it by that name, and
// reads the same values. Timestamps never are, since they depend on the time zone of its JVMs.
func (p *Projection) Stored(i int) (field types.Field, isMissing, isPlain bool) {
	b, fields := p.columns[i], p.file.Fields()
	if b.IsMissing() {
		return field, true, true
	}
	field, node := fields[b.Position], p.file.tail.Root.Children[b.Position]
	isFirst := slices.IndexFunc(fields, func(other types.Field) bool { return other.Name == field.Name }) == b.Position
	isPlain = hasPlainValues(node) || node.Kind == layout.Date && p.isGregorian(i)
	return field, false, isPlain && isFirst && !strings.HasPrefix(field.Name, "_col")
}

func hasPlainValues(node *layout.Node) bool {
	switch node.Kind {
	case layout.Char, layout.Date, layout.Timestamp, layout.Instant, layout.Union:
		return false
	}
	return node.StandIn == nil && !slices.ContainsFunc(node.Children, func(child *layout.Node) bool { return !hasPlainValues(child) })
}

func (p *Projection) isGregorian(i int) bool {
	for part := range p.file.Parts {
		described := p.Summary(nil, i, part)
		if described.Nulls != described.Rows && (described.Min == nil || described.Min.Type.Kind != types.KindDate || described.Min.IntAt(0) < firstGregorianDay) {
			return false
		}
	}
	return true
}
