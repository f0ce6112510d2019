package serde

import (
	"math"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/serde/guess"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// maxKeys is the most keys that a nested object has when types are guessed. One with more is a map.
const maxKeys = 1000

// Shape is what the JSON values in one place have been. The zero value has seen none.
type Shape struct {
	// kinds has a bit for each [jsontext.Kind] seen, apart from null.
	kinds  uint8
	number types.Type
	// hasWords says that some string was not a word for a float, such as NaN.
	hasWords bool
	strings  Evidence

	element *Shape
	// members are in the order in which their keys first came.
	members []*member
	places  map[string]int
}

type member struct {
	key, quoted string
	Shape
}

// Observe takes in a value.
func (s *Shape) Observe(typer *Typer, value jsontext.Value) {
	if value != nil {
		scratch := vector.NewSparseArena(nil)
		defer scratch.Free()
		s.observe(scratch, typer, value, []jsontext.Cell{{End: int32(len(value))}})
	}
}

// ObserveMembers takes in some objects of a text. Keys that are new keep the order in which the text has them.
func (s *Shape) ObserveMembers(a *vector.Arena, typer *Typer, text []byte, members *jsontext.Columns) {
	for _, column := range members.Filled() {
		// Most keys that hold text show it at once, and no later value can change that.
		const glance = 8
		member, first := s.Member(column.Key), min(glance, len(column.Cells))
		if member.observe(a, typer, text, column.Cells[:first]); first < len(column.Cells) && !member.isText(typer) && !member.holds(column.Forms) {
			member.observe(a, typer, text, column.Cells[first:])
		}
	}
}

// holds reports whether values of some forms could add nothing to those that were seen.
func (s *Shape) holds(forms jsontext.Forms) bool {
	if s.kinds&(1<<jsontext.Boolean) != 0 {
		forms &^= jsontext.BooleanForm
	}
	switch s.number.Kind {
	case types.KindFloat64:
		forms &^= jsontext.IntegerForm | jsontext.NumberForm
	case types.KindInt64:
		forms &^= jsontext.IntegerForm
	}
	return forms == 0
}

// isText reports whether some string has left the values no other type.
func (s *Shape) isText(typer *Typer) bool {
	return s.hasWords && (!typer.options.Guessing || typer.IsText(&s.strings))
}

// observe sorts some values by their kinds, and takes in all of each kind together.
func (s *Shape) observe(a *vector.Arena, typer *Typer, text []byte, cells []jsontext.Cell) {
	defer a.Rewind(a.Mark())
	// Strings fill the spans from their start, and numbers from their end.
	spans, stringCount, numberStart := vector.Make[vector.Span](a, len(cells)), 0, len(cells)
	var elements []jsontext.Cell
	var members jsontext.Columns
	for row, cell := range cells {
		switch span := (vector.Span{Offset: cell.Start, Len: cell.End - cell.Start}); text[cell.Start] {
		case '"':
			spans[stringCount], stringCount = span, stringCount+1
		case 'n':
		case 't', 'f':
			s.kinds |= 1 << jsontext.Boolean
		case '[':
			s.kinds, elements = s.kinds|1<<jsontext.Array, jsontext.AppendElements(elements, text, int(cell.Start))
		case '{':
			s.kinds |= 1 << jsontext.Object
			members.Take(text, int(cell.Start), int(cell.End), row)
		default:
			spans[numberStart-1], numberStart = span, numberStart-1
		}
	}
	s.observeStrings(typer, text, spans[:stringCount])
	s.observeNumbers(typer.options, text, spans[numberStart:])
	if s.ObserveMembers(a, typer, text, &members); elements != nil {
		s.elements().observe(a, typer, text, elements)
	}
}

func (s *Shape) observeNumbers(o *Options, text []byte, spans []vector.Span) {
	for row := 0; row < len(spans) && s.number.Kind != types.KindFloat64; row++ {
		if s.kinds |= 1 << jsontext.Number; s.number.Kind == types.KindInt64 {
			row += guess.SkipNumbers(text, spans[row:], '.', guess.Limits{Whole: types.MaxInt64Precision})
		}
		if row < len(spans) {
			s.number = Widest(s.number, o.typeOfNumber(vector.AsString(text[spans[row].Offset:spans[row].End()])))
		}
	}
}

// observeStrings takes their quotes off the spans.
func (s *Shape) observeStrings(typer *Typer, text []byte, spans []vector.Span) {
	if len(spans) == 0 {
		return
	}
	s.kinds |= 1 << jsontext.String
	value := func(bare vector.Span) []byte { return jsontext.Value(text[bare.Offset-1 : bare.End()+1]).Text() }
	for i, span := range spans {
		if spans[i] = (vector.Span{Offset: span.Offset + 1, Len: span.Len - 2}); spans[i].Len == 0 {
			s.strings.Observe("") // Unlike an empty field of CSV, this is a value.
			s.strings.unpatterned = math.MaxUint32
		}
	}
	s.hasWords = s.hasWords || slices.ContainsFunc(spans, func(bare vector.Span) bool {
		_, isFloat := nonNumbers[string(value(bare))]
		return !isFloat
	})
	if typer.options.Guessing {
		typer.Observe(&s.strings, text, spans, value)
	}
}

func (s *Shape) elements() *Shape {
	if s.element == nil {
		s.element = new(Shape)
	}
	return s.element
}

// Member returns the shape of the values that an object has under a key, which has its quotes.
func (s *Shape) Member(quoted jsontext.Value) *Shape {
	key := quoted.Text()
	place, known := s.places[string(key)]
	if !known {
		if s.places == nil {
			s.kinds, s.places = s.kinds|1<<jsontext.Object, map[string]int{}
		}
		place, s.members = len(s.members), append(s.members, &member{key: string(key), quoted: string(quoted)})
		s.places[s.members[place].key] = place
	}
	return &s.members[place].Shape
}

// Merge takes in the values that another shape has seen.
func (s *Shape) Merge(other *Shape) {
	s.kinds, s.number, s.hasWords = s.kinds|other.kinds, Widest(s.number, other.number), s.hasWords || other.hasWords
	if s.strings.Merge(other.strings); other.element != nil {
		s.elements().Merge(other.element)
	}
	for _, m := range other.members {
		s.Member(vector.AsBytes(m.quoted)).Merge(&m.Shape)
	}
}

// Keys is the number of different keys that the objects have had.
func (s *Shape) Keys() int { return len(s.members) }

// Type returns the type that holds every value seen. Values of several kinds, or of none, make a string.
func (s *Shape) Type(typer *Typer) (types.Type, Spelling) {
	switch o := typer.options; {
	case s.kinds == 1<<jsontext.Object:
		return s.structType(typer)
	case s.kinds == 1<<jsontext.Array:
		element, spelled := s.elements().nestedType(typer)
		return types.Array(element), Spelling{Parts: []Spelling{spelled}}
	case o.primitivesAsString:
	case s.kinds == 1<<jsontext.Boolean:
		return types.Bool, Spelling{}
	case s.kinds == 1<<jsontext.Number:
		return s.number, Spelling{}
	case s.kinds == 1<<jsontext.Number|1<<jsontext.String && !s.hasWords:
		return types.Float64, Spelling{}
	case s.kinds == 1<<jsontext.String && o.Guessing:
		// A writer that quotes a number or a boolean means a string, but has no other way to give a date.
		if t, spelled := typer.Guess(&s.strings, guess.Plain); t.Kind >= types.KindDate {
			return t, spelled
		}
	}
	return types.String, Spelling{}
}

func (s *Shape) nestedType(typer *Typer) (types.Type, Spelling) {
	switch {
	case !typer.options.Guessing || s.kinds != 1<<jsontext.Object:
	case len(s.members) == 0:
		return types.String, Spelling{}
	case len(s.members) > maxKeys:
		var values Shape
		for _, m := range s.members {
			values.Merge(&m.Shape)
		}
		value, spelled := values.nestedType(typer)
		return types.Map(types.String, value), Spelling{Parts: []Spelling{{}, spelled}}
	}
	return s.Type(typer)
}

// structType follows Spark, unless types are guessed, in sorting fields and dropping those that are empty structs.
func (s *Shape) structType(typer *Typer) (_ types.Type, spelled Spelling) {
	members := slices.Clone(s.members)
	if !typer.options.Guessing {
		slices.SortFunc(members, func(a, b *member) int { return strings.Compare(a.key, b.key) })
	}
	var fields []types.Field
	for _, m := range members {
		if t, part := m.nestedType(typer); !isEmptyStruct(t) && (!typer.options.dropsEmptyFields || m.hasScalars()) {
			fields, spelled.Parts = append(fields, types.Field{Name: m.key, Type: t}), append(spelled.Parts, part)
		}
	}
	return types.Struct(fields...), spelled
}

// hasScalars reports whether any value was more than null, or than arrays and objects of that.
func (s *Shape) hasScalars() bool {
	return s.kinds&^(1<<jsontext.Array|1<<jsontext.Object) != 0 || s.element != nil && s.element.hasScalars() ||
		slices.ContainsFunc(s.members, func(m *member) bool { return m.hasScalars() })
}

func isEmptyStruct(t types.Type) bool {
	for t.Kind == types.KindArray {
		t = t.Element()
	}
	return t.Kind == types.KindStruct && len(t.Fields) == 0
}
