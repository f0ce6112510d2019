package serde

import (
	"strings"

	"github.com/google/uuid"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/datetime/pattern"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/serde/guess"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Parser reads the values of one scalar type. It is safe for concurrent use.
type Parser interface {
	// Fits reports whether text spells a value.
	Fits(text string) bool
	// Append appends the value that text spells. If there is none, it appends nothing and reports false.
	Append(out *vector.Builder, text string) bool
	// Column is a [ColumnReader]. A cell that does not fit is NULL.
	Column(a *vector.Arena, cells Cells) (*vector.Vector, []int32)
}

// Parser returns the parser of a type.
func (o *Options) Parser(t types.Type, spelled Spelling) (Parser, error) {
	switch {
	case t.Layout() == types.LayoutBytes:
		return bytesParser{t, bytesDecoder(t)}, nil
	case t.Kind == types.KindBool:
		return integers(t, parseBool), nil
	case t.IsNumeric():
		return o.numberParser(t, spelled.Style), nil
	case o.patterns[t.Kind] != "" && spelled.Style == guess.Plain:
		return o.patternParser(t)
	case spelled.Style != guess.Plain:
		return integers(t, guess.MomentParser(t.Kind, spelled.Style, datetime.ZoneOf(o.Zone))), nil
	}
	times := &input.Reader{Dialect: types.Spark, Zone: datetime.ZoneOf(o.Zone), Terse: true}
	switch t.Kind {
	case types.KindDate:
		return plainFirst(times.Zone, integers(t, absolute(o, t, times.Date))), nil
	case types.KindTime:
		return integers(t, absolute(o, t, times.Time)), nil
	case types.KindTimestamp:
		return plainFirst(times.Zone, integers(t, absolute(o, t, times.Timestamp))), nil
	case types.KindTimestampTZ:
		return plainFirst(times.Zone, integers(t, absolute(o, t, times.Instant))), nil
	case types.KindInterval:
		return fixedParser[types.Duration]{t: t, add: (*vector.Builder).AppendDuration, parse: func(text string) (types.Duration, bool) {
			value, err := times.Interval(text, t)
			return value, err == nil
		}}, nil
	default:
		return nil, sqlerr.Unsupported("reading a field of type %s", t).WithHint("Read it as a string and cast that.")
	}
}

// plainFirst spares most dates and timestamps the general parser. The zone is that of an instant that names none.
func plainFirst(zone *datetime.Zone, p fixedParser[int64]) Parser {
	kind := p.t.Kind
	p.readUsual = func(values []int64, _ []uint8, cells Cells) int {
		text := vector.AsString(cells.Text)
		for row, span := range cells.Spans {
			switch plain, ok := input.ReadPlain(text[span.Offset:][:max(span.Len, 0)]); {
			case !ok:
				return row
			case kind == types.KindDate:
				values[row] = int64(plain.Day)
			case kind == types.KindTimestamp:
				values[row] = int64(plain.WallClock())
			case plain.HasOffset:
				values[row] = int64(plain.WallClock()) - plain.Offset
			default:
				values[row] = int64(zone.Instant(plain.WallClock(), types.Spark))
			}
		}
		return len(cells.Spans)
	}
	return p
}

// absolute refuses text such as "today", whose value would change from one read to the next.
func absolute[T ~int32 | ~int64](o *Options, t types.Type, read func(string) (T, error)) func(string) (int64, bool) {
	kind, needsDay := t.Kind, o.WholeDates && t.Kind != types.KindTime
	return func(text string) (int64, bool) {
		if needsDay && strings.Count(strings.TrimLeft(text, " -"), "-") < 2 && strings.ContainsAny(text, "0123456789") {
			return 0, false
		}
		if startsWithYear := len(text) > 4 && text[4] == '-'; !startsWithYear && input.IsRelative(text, kind) {
			return 0, false
		}
		value, err := read(text)
		return int64(value), err == nil
	}
}

func (o *Options) patternParser(t types.Type) (Parser, error) {
	compiled, err := pattern.CompileJavaParser(o.patterns[t.Kind])
	zone, unit := o.clock(t)
	return integers(t, func(text string) (int64, bool) {
		parsed, ok := compiled.Try(text)
		if t.Kind == types.KindTimestampTZ {
			return int64(parsed.Instant(zone, types.Spark)), ok
		}
		return datetime.FloorDiv(int64(parsed.WallClock), unit), ok
	}), err
}

func parseBool(text string) (int64, bool) {
	if len(text) == len("true") {
		return 1, text == "true" || strings.EqualFold(text, "true")
	}
	return 0, text == "false" || strings.EqualFold(text, "false")
}

// fixedParser reads a type whose values are stored in place.
type fixedParser[T vector.Fixed] struct {
	t     types.Type
	add   func(*vector.Builder, T)
	parse func(string) (T, bool)
	// readUsual, if it is set, reads cells for as long as it can do so quickly, and counts them. It may use the scales.
	readUsual func(values []T, scales []uint8, cells Cells) int
}

func integers(t types.Type, parse func(string) (int64, bool)) fixedParser[int64] {
	return fixedParser[int64]{t: t, add: (*vector.Builder).AppendInt, parse: parse}
}

func (p fixedParser[T]) Fits(text string) bool {
	_, ok := p.parse(text)
	return ok
}

func (p fixedParser[T]) Append(out *vector.Builder, text string) bool {
	value, ok := p.parse(text)
	if ok {
		p.add(out, value)
	}
	return ok
}

func (p fixedParser[T]) Column(a *vector.Arena, cells Cells) (_ *vector.Vector, unfit []int32) {
	v, values := vector.New[T](a, p.t, len(cells.Spans))
	text, scales := vector.AsString(cells.Text), vector.Make[uint8](a, len(values))
	for row := 0; row < len(values); row++ {
		if p.readUsual != nil && cells.Spans[row].Len > 0 {
			if row += p.readUsual(values[row:], scales, Cells{cells.Text, cells.Spans[row:]}); row == len(values) {
				break
			}
		}
		var ok bool
		if span := cells.Spans[row]; span.Len >= 0 {
			if values[row], ok = p.parse(text[span.Offset:span.End()]); !ok {
				unfit = append(unfit, int32(row))
			}
		}
		if !ok {
			clear(values[row : row+1])
			v.SetNull(a, row)
		}
	}
	if p.t.Layout() == types.LayoutInteger {
		v = vector.Narrow(a, v)
	}
	return v, unfit
}

// bytesParser reads a type that is stored as bytes.
type bytesParser struct {
	t types.Type
	// decode is nil if the text is the value.
	decode func(text string) ([]byte, error)
}

func bytesDecoder(t types.Type) func(string) ([]byte, error) {
	switch {
	case t.Kind == types.KindUUID:
		return func(text string) ([]byte, error) {
			id, err := uuid.Parse(text)
			return id[:], err
		}
	case t.Kind == types.KindJSON:
		return func(text string) ([]byte, error) { return jsontext.Parse(vector.AsBytes(text)) }
	case t.Kind == types.KindJSONB:
		return func(text string) ([]byte, error) { return jsontext.AppendNormalized(nil, vector.AsBytes(text)) }
	case t.Flavor == types.FlavorChar:
		return func(text string) ([]byte, error) { return vector.AsBytes(strings.TrimRight(text, " ")), nil }
	}
	return nil
}

func (p bytesParser) Fits(text string) bool { return p.Append(vector.NewBuilder(nil, p.t, 1), text) }

func (p bytesParser) Append(out *vector.Builder, text string) bool {
	value, err := vector.AsBytes(text), error(nil)
	if p.decode != nil {
		value, err = p.decode(text)
	}
	if err == nil {
		out.AppendBytes(value)
	}
	return err == nil
}

func (p bytesParser) Column(a *vector.Arena, cells Cells) (*vector.Vector, []int32) {
	if p.decode != nil {
		return ByRow(p.t, p.Append)(a, cells)
	}
	v, views := vector.New[vector.View](a, p.t, len(cells.Spans))
	v.Heap = cells.Text
	text := vector.AsString(cells.Text)
	for row, span := range cells.Spans {
		if span.Len < 0 {
			views[row] = vector.View{}
			v.SetNull(a, row)
		} else {
			views[row] = vector.ViewOf(text[span.Offset:span.End()], int(span.Offset))
		}
	}
	return v, nil
}

// ByRow makes a column reader of a function that works as [Parser.Append] does.
func ByRow(t types.Type, add func(out *vector.Builder, text string) bool) ColumnReader {
	return func(a *vector.Arena, cells Cells) (_ *vector.Vector, unfit []int32) {
		out := vector.NewBuilder(a, t, len(cells.Spans))
		for row, span := range cells.Spans {
			if span.Len < 0 {
				out.AppendNull()
			} else if !add(out, vector.AsString(cells.At(row))) {
				out.AppendNull()
				unfit = append(unfit, int32(row))
			}
		}
		return out.Vector(), unfit
	}
}
