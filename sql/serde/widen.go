package serde

import (
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/serde/guess"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Widest is the scalar type that holds the values of both.
func Widest(a, b types.Type) types.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == types.KindNull || a.Equal(b) || a.IsNumeric() && (b.IsFloat() || b.IsInteger()):
		return b
	case a.Kind == types.KindDate && b.Kind == types.KindTimestampTZ:
		return b
	case a.IsExact() && b.IsExact():
		a = cast.AsDecimal(a)
		scale := int(max(a.Scale, b.Scale))
		if precision := int(max(a.Precision-a.Scale, b.Precision-b.Scale)) + scale; precision <= types.MaxPrecision {
			return types.Decimal(precision, scale)
		}
		return types.Float64
	}
	return types.String
}

func (o *Options) typeOfNumber(number string) types.Type {
	isWhole := !strings.ContainsAny(number, ".eE")
	if isWhole {
		if _, err := strconv.ParseInt(number, 10, 64); err == nil {
			return types.Int64
		}
	}
	if isWhole || o.prefersDecimal {
		if value, scale, err := decimal.ParseExact(number); err == nil {
			return types.Decimal(max(value.Digits(), scale, 1), scale)
		}
	}
	return types.Float64
}

// Typer infers types from text: by Spark's rules with [Typer.Widen], or with [Typer.Guess].
type Typer struct {
	options     *Options
	parsers     [types.KindInterval]Parser
	hasPatterns bool
}

var fieldTypes = []types.Type{types.Int32, types.Int64, types.Float64, types.Date, types.TimestampTZ, types.Bool}

// NewTyper fails if one of the patterns is not valid.
func (o *Options) NewTyper() (_ *Typer, err error) {
	typer := &Typer{options: o, hasPatterns: o.patterns[types.KindDate]+o.patterns[types.KindTimestampTZ] != ""}
	for i := 0; i < len(fieldTypes) && err == nil; i++ {
		typer.parsers[fieldTypes[i].Kind], err = o.Parser(fieldTypes[i], Spelling{})
	}
	return typer, err
}

// Widen returns the type that holds a field as well as the values of a known type.
func (f *Typer) Widen(known types.Type, field string) types.Type {
	if f.Fits(known.Kind, field) {
		return known
	}
	for _, t := range fieldTypes {
		if !f.Fits(t.Kind, field) {
			continue
		}
		if t.IsFloat() {
			t = f.options.typeOfNumber(field)
		}
		return Widest(known, t)
	}
	return types.String
}

// Fits reports whether a field is sure to need no wider type than one of the given kind.
func (f *Typer) Fits(kind types.Kind, field string) bool {
	if kind == types.KindDate || kind == types.KindTimestampTZ {
		// The lenient parsers would take a year alone, and a date from the start of a timestamp.
		const shortest, longestDate = len("2024-01"), len("2024-01-31")
		isLenient := f.options.patterns[kind] == ""
		if isLenient && len(field) < shortest || kind == types.KindDate && (!f.options.prefersDate || isLenient && len(field) > longestDate) {
			return false
		}
	}
	return kind == types.KindString || f.parsers[kind] != nil && f.parsers[kind].Fits(field)
}

// Evidence is what the strings of a column have shown, when types are guessed.
type Evidence struct {
	guess.Column
	// unpatterned marks the kinds whose given pattern some string did not follow.
	unpatterned uint32
}

var patternedTypes = [...]types.Type{types.Date, types.TimestampTZ}

// Observe takes in those of some cells that are not empty, and stops as soon as they can be only text.
// It asks for the value of a cell that is unusual, for that may have escapes.
func (f *Typer) Observe(e *Evidence, text []byte, spans []vector.Span, value func(vector.Span) []byte) {
	for row := 0; row < len(spans); row++ {
		if !f.hasPatterns {
			row += e.SkipUsual(text, spans[row:])
		}
		if row == len(spans) || spans[row].Len <= 0 {
			continue
		}
		cell := vector.AsString(value(spans[row]))
		if isPatterned := f.hasPatterns && f.observePatterns(e, cell); !e.Observe(cell) && !isPatterned {
			return
		}
	}
}

// IsText reports whether some string has left a column no other type, whatever follows.
func (f *Typer) IsText(e *Evidence) bool { return !f.hasPatterns && e.IsRuledOut() }

func (f *Typer) observePatterns(e *Evidence, text string) (isOpen bool) {
	for i := range patternedTypes {
		if kind := patternedTypes[i].Kind; f.isPatterned(e, kind) && f.parsers[kind].Fits(text) {
			isOpen = true
		} else {
			e.unpatterned |= 1 << kind
		}
	}
	return isOpen
}

func (f *Typer) isPatterned(e *Evidence, kind types.Kind) bool {
	return f.options.patterns[kind] != "" && e.unpatterned&(1<<kind) == 0
}

// Merge adds what other strings of the column have shown.
func (e *Evidence) Merge(other Evidence) {
	e.Column.Merge(other.Column)
	e.unpatterned |= other.unpatterned
}

// Guess returns a column's type. The user's patterns come first. For usual, see [guess.Column.Decide].
func (f *Typer) Guess(e *Evidence, usual guess.Style) (types.Type, Spelling) {
	for _, t := range patternedTypes {
		if f.isPatterned(e, t.Kind) && !e.IsEmpty() {
			return t, Spelling{}
		}
	}
	t, style := e.Decide(usual)
	return t, Spelling{Style: style}
}
