package orc

import (
	"cmp"
	"math"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// The first versions of Java's writer whose statistics can be trusted.
const (
	fixedMaximums = 1
	fixedDecimals = 7
)

// clockSlack widens the bounds of timestamps. Writers round them to milliseconds, and some take the
// offset from the wrong side of a change to daylight saving.
const clockSlack = 2 * types.MicrosPerHour

// Summary describes the projection's column i in the stripe of a part.
func (p *Projection) Summary(_ *vector.Arena, i, part int) summary.Column {
	b, tail, stripe := p.columns[i], p.file.tail, p.file.Parts[part].Group
	rows := int64(tail.Stripes[stripe].Rows)
	if b.IsMissing() {
		return summary.Column{Rows: rows, Nulls: rows}
	}
	var encoded layout.Encoded[layout.Statistics]
	if column := tail.Root.Children[b.Position].Column; tail.Summaries != nil && column < len(tail.Summaries[stripe].Columns) {
		encoded = tail.Summaries[stripe].Columns[column]
	}
	return p.file.summarize(b, encoded, rows)
}

// Zones describes the projection's column i in each row group of a part, if it has several.
// A damaged index gives none: it is reported if reading needs it.
func (p *Projection) Zones(i, part int) []summary.Column {
	b, f, where := p.columns[i], p.file, p.file.Parts[part]
	groupRows := f.groupRows(where.Group)
	if b.IsMissing() || groupRows == 0 || where.Rows <= groupRows {
		return nil
	}
	key := f.Key(zonesPart, strconv.Itoa(part)+" "+b.Key)
	zones, _ := cache.Load(f.Cache, key, func() (zones []summary.Column, size int, err error) {
		handle := datafile.NewHandle(f.Source)
		defer handle.Close()
		groups, err := f.rowGroups(handle, where.Group, f.tail.Root.Children[b.Position])
		if (where.Start+where.Rows-1)/groupRows >= len(groups) {
			return nil, 0, err
		}
		for start := 0; start < where.Rows; start += groupRows {
			zones = append(zones, f.summarize(b, groups[(where.Start+start)/groupRows].Statistics, int64(min(groupRows, where.Rows-start))))
		}
		return zones, summary.SizeOf(zones), nil
	})
	return zones
}

// summarize says nothing where the statistics are missing, damaged or not to be trusted.
func (f *File) summarize(b *drift.Binding, encoded layout.Encoded[layout.Statistics], rows int64) summary.Column {
	leaf, described := f.tail.Root.Children[b.Position], summary.Column{Rows: rows, Nulls: -1}
	given, err := encoded.Decode()
	if err != nil || given.Values == nil || *given.Values > uint64(rows) || f.isBefore(fixedMaximums) || leaf.Type.IsNested() {
		return described
	}
	described.Nulls = rows - int64(*given.Values)
	bounds := f.storedBounds(leaf, given)
	if bounds == nil || *given.Values == 0 || b.Unpads || leaf.StandIn != nil && leaf.Type.Layout() != types.LayoutInteger {
		return described
	}
	if bounds, err = toWanted(nil, f.tail, leaf, b, bounds); err == nil && vector.Compare(bounds, 0, bounds, 1, vector.NullsGreatest) <= 0 {
		described.Min, described.Max = bounds.Slice(nil, 0, 1), bounds.Slice(nil, 1, 1)
	}
	return described
}

func (f *File) isBefore(javaVersion uint64) bool {
	return f.tail.Writer == layout.JavaWriter && f.tail.WriterVersion < javaVersion
}

// storedBounds returns two rows, or nil.
func (f *File) storedBounds(leaf *layout.Node, s *layout.Statistics) *vector.Vector {
	switch t := leaf.StoredType(); {
	case t.IsInteger() && s.Integers != nil:
		return pair(t, s.Integers.Min, s.Integers.Max)
	case t.Kind == types.KindDate && s.Dates != nil:
		return pair(t, s.Dates.Min, s.Dates.Max)
	case t.Kind == types.KindBool && s.Booleans != nil && len(s.Booleans.Trues) == 1:
		return vector.Of(t, s.Booleans.Trues[0] == *s.Values, s.Booleans.Trues[0] > 0)
	case t.IsFloat() && s.Floats != nil && s.Floats.Sum != nil && !math.IsNaN(*s.Floats.Sum):
		return pair(t, s.Floats.Min, s.Floats.Max)
	case t.Kind == types.KindString && s.Strings != nil && leaf.Kind != layout.Char: // Those of a char(n) are padded.
		return pair(t, cmp.Or(s.Strings.Min, s.Strings.LowerBound), cmp.Or(s.Strings.Max, s.Strings.UpperBound))
	case t.Kind == types.KindDecimal && s.Decimals != nil && !f.isBefore(fixedDecimals):
		return pair(t, parseDecimal(s.Decimals.Min, t), parseDecimal(s.Decimals.Max, t))
	case t.Kind == types.KindTimestampTZ && s.Timestamps != nil:
		return pair(t, widen(s.Timestamps.Min, -clockSlack), widen(s.Timestamps.Max, clockSlack))
	}
	return nil
}

func pair[T any](t types.Type, least, greatest *T) *vector.Vector {
	if least == nil || greatest == nil {
		return nil
	}
	return vector.Of(t, *least, *greatest)
}

func parseDecimal(text *string, t types.Type) *decimal.Int128 {
	value, err := decimal.Parse(*cmp.Or(text, new("")), int(t.Scale))
	if err != nil {
		return nil
	}
	return &value
}

// widen gives up on the years in which calendars and the histories of time zones differ.
func widen(millis *int64, slack int64) *int64 {
	if millis == nil || *millis < datafile.FirstZonedInstant/1000 || *millis > (math.MaxInt64-clockSlack)/1000 {
		return nil
	}
	return new(*millis*1000 + slack)
}
