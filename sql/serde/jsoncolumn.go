package serde

import (
	"bytes"
	"slices"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A wholeReader reads cells of JSON a column at a time, or gives up if one of them does not fit.
type wholeReader func(a *vector.Arena, cells Cells) (values *vector.Vector, ok bool)

// JSONColumnReader reads cells that each hold a valid JSON value. It belongs to one goroutine.
func (o *Options) JSONColumnReader(t types.Type, spelled Spelling) (ColumnReader, error) {
	read, err := o.JSONReader(t, spelled)
	if err != nil {
		return nil, err
	}
	readWhole, err := o.wholeReader(t, spelled)
	return func(a *vector.Arena, cells Cells) (_ *vector.Vector, unfit []int32) {
		if v, ok := readWhole(a, cells); ok {
			return v, nil
		}
		out := vector.NewBuilder(a, t, len(cells.Spans))
		for row := range cells.Spans {
			if read(out, cells.At(row)) != Whole {
				unfit = append(unfit, int32(row))
			}
		}
		return out.Vector(), unfit
	}, err
}

func (o *Options) wholeReader(t types.Type, spelled Spelling) (_ wholeReader, err error) {
	parts := make([]wholeReader, len(t.Fields))
	for i, field := range t.Fields {
		if parts[i], err = o.wholeReader(field.Type, spelled.Part(i)); err != nil {
			return nil, err
		}
	}
	switch t.Kind {
	case types.KindStruct:
		return (&structColumn{t: t, parts: parts, places: placesOf(t)}).read, nil
	case types.KindArray:
		return (&arrayColumn{t: t, readElements: parts[0]}).read, nil
	case types.KindMap:
		return func(*vector.Arena, Cells) (*vector.Vector, bool) { return nil, false }, nil
	}
	parser, err := o.Parser(t, spelled)
	return func(a *vector.Arena, cells Cells) (*vector.Vector, bool) {
		bare, ok := unwrapped(a, &t, cells)
		if !ok {
			return nil, false
		}
		v, unfit := parser.Column(a, bare)
		return v, unfit == nil
	}, err
}

// unwrapped gives each value's [scalarText], unless one has none.
func unwrapped(a *vector.Arena, t *types.Type, cells Cells) (bare Cells, ok bool) {
	text, spans := cells.Text, vector.Make[vector.Span](a, len(cells.Spans))
	bare = Cells{slices.Clip(text), spans}
	// The parsers of these types refuse any other kind of value, and those of times refuse an escape.
	isBare := t.IsNumeric() || t.Kind == types.KindBool
	isString, isTime := t.Kind == types.KindString, t.Kind >= types.KindDate && t.Kind <= types.KindUUID
	for row, span := range cells.Spans {
		switch {
		case span.Len <= 0 || text[span.Offset] == 'n':
			spans[row] = Null
		case isBare && text[span.Offset] != '"':
			spans[row] = span
		case text[span.Offset] == '"' && (isTime || isString && bytes.IndexByte(text[span.Offset:span.End()], '\\') < 0):
			spans[row] = vector.Span{Offset: span.Offset + 1, Len: span.Len - 2}
		default:
			scalar, ok := scalarText(t, text[span.Offset:span.End()])
			if !ok {
				return bare, false
			}
			bare.Replace(row, append(bare.Text, scalar...))
		}
	}
	return bare, true
}

// MemberCells returns a cell for each of some objects, from the columns of the ways that one key is spelled.
// An object that has the key more than once gives its last value.
func MemberCells(a *vector.Arena, text []byte, objects int, spellings []*jsontext.Column) Cells {
	spans := NullCells(a, objects).Spans
	for _, column := range spellings {
		for _, cell := range column.Cells {
			if cell.Start >= spans[cell.Row].Offset {
				spans[cell.Row] = vector.Span{Offset: cell.Start, Len: cell.End - cell.Start}
			}
		}
	}
	return Cells{slices.Clip(text), spans}
}

// nullsAmong marks the cells that hold no value. It fails if any other does not start with the given bracket.
func nullsAmong(a *vector.Arena, cells Cells, bracket byte) (nulls []bool, ok bool) {
	nulls = vector.Make[bool](a, len(cells.Spans))
	for row, span := range cells.Spans {
		if nulls[row] = span.Len <= 0 || cells.Text[span.Offset] == 'n'; !nulls[row] && cells.Text[span.Offset] != bracket {
			return nil, false
		}
	}
	return nulls, true
}

type structColumn struct {
	t       types.Type
	parts   []wholeReader
	places  map[string]int
	members jsontext.Columns
}

func (c *structColumn) read(a *vector.Arena, cells Cells) (*vector.Vector, bool) {
	nulls, ok := nullsAmong(a, cells, '{')
	if !ok || len(c.places) < len(c.parts) { // Fields that share a name take members by their order.
		return nil, false
	}
	c.members.Reset()
	for row, span := range cells.Spans {
		if !nulls[row] {
			c.members.Take(cells.Text, int(span.Offset), int(span.End()), row)
		}
	}
	spellings, fields := make([][]*jsontext.Column, len(c.parts)), a.Vectors(len(c.parts))
	for _, column := range c.members.Filled() {
		if place, isWanted := c.places[string(column.Key.Text())]; isWanted {
			spellings[place] = append(spellings[place], column)
		}
	}
	for i, read := range c.parts {
		if fields[i], ok = read(a, MemberCells(a, cells.Text, len(nulls), spellings[i])); !ok {
			return nil, false
		}
	}
	v := vector.NewStruct(a, c.t, len(nulls), fields...)
	v.Nulls = nulls
	return v, true
}

type arrayColumn struct {
	t            types.Type
	readElements wholeReader
	elements     []jsontext.Cell
}

func (c *arrayColumn) read(a *vector.Arena, cells Cells) (*vector.Vector, bool) {
	nulls, ok := nullsAmong(a, cells, '[')
	if !ok {
		return nil, false
	}
	lists := vector.Make[vector.Span](a, len(nulls))
	c.elements = c.elements[:0]
	for row, span := range cells.Spans {
		first := len(c.elements)
		if !nulls[row] {
			c.elements = jsontext.AppendElements(c.elements, cells.Text, int(span.Offset))
		}
		lists[row] = vector.Span{Offset: int32(first), Len: int32(len(c.elements) - first)}
	}
	spans := vector.Make[vector.Span](a, len(c.elements))
	for i, element := range c.elements {
		spans[i] = vector.Span{Offset: element.Start, Len: element.End - element.Start}
	}
	elements, ok := c.readElements(a, Cells{cells.Text, spans})
	if !ok {
		return nil, false
	}
	v := vector.NewList(a, c.t, lists, elements)
	v.Nulls = nulls
	return v, true
}
