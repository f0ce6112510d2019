package grid

import (
	"bytes"
	"slices"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Width returns the number of fields in a row.
func (g *Grid) Width(row int) int { return int(g.firsts[row+1] - g.firsts[row]) }

// raw returns a field as it was written, or [serde.Null] if the row is too short to have it.
func raw(ends []int32, start int32, column int, separatorWidth int32) vector.Span {
	if uint(column) >= uint(len(ends)) {
		return serde.Null
	}
	if column > 0 {
		start = ends[column-1] + separatorWidth
	}
	return vector.Span{Offset: start, Len: ends[column] - start}
}

// Column returns one field of every record, without its quotes.
func (g *Grid) Column(a *vector.Arena, column int) serde.Cells {
	cells := serde.Cells{Text: slices.Clip(g.Text), Spans: vector.Make[vector.Span](a, len(g.Records))}
	if column < g.tidyWidth {
		if g.tidyColumn(cells.Spans, column); g.hasQuotes {
			dropQuotes(cells, g.rules.Quote)
		}
		return cells
	}
	for row, record := range g.Records {
		cells.Spans[row] = raw(g.ends[g.firsts[row]:g.firsts[row+1]], record.Offset, column, int32(len(g.rules.Separator)))
	}
	g.rules.unwrapAll(&cells)
	return cells
}

func dropQuotes(cells serde.Cells, quote byte) {
	for row, span := range cells.Spans {
		if span.Len > 0 && cells.Text[span.Offset] == quote {
			cells.Spans[row] = vector.Span{Offset: span.Offset + 1, Len: span.Len - 2}
		}
	}
}

// tidyColumn steps through the ends of rows that all have one width.
func (g *Grid) tidyColumn(spans []vector.Span, column int) {
	ends, width := g.ends, g.tidyWidth
	if column == 0 {
		for row, record := range g.Records[:len(spans)] {
			spans[row] = vector.Span{Offset: record.Offset, Len: ends[row*width] - record.Offset}
		}
	} else {
		for row := range spans {
			start := ends[column-1] + 1
			spans[row], column = vector.Span{Offset: start, Len: ends[column] - start}, column+width
		}
	}
}

func (r *Rules) unwrapAll(cells *serde.Cells) {
	text := cells.Text
	for row, span := range cells.Spans {
		if span.Len > 0 && (text[span.Offset] == r.Quote || text[span.Offset] <= ' ' || r.TrimTrailing && text[span.End()-1] <= ' ') {
			r.unwrap(cells, row)
		}
	}
}

// Row returns the fields of one record, without their quotes.
func (g *Grid) Row(row int) []string {
	fields := make([]string, g.Width(row))
	for column := range fields {
		span := raw(g.ends[g.firsts[row]:], g.Records[row].Offset, column, int32(len(g.rules.Separator)))
		cell := serde.Cells{Text: slices.Clip(g.Text[span.Offset:span.End()]), Spans: []vector.Span{{Len: span.Len}}}
		g.rules.unwrap(&cell, 0)
		fields[column] = string(cell.At(0))
	}
	return fields
}

// unwrap trims a cell and takes off its quotes. One whose quotes are out of place is taken as it stands.
func (r *Rules) unwrap(cells *serde.Cells, row int) {
	span := &cells.Spans[row]
	for r.TrimLeading && span.Len > 0 && isBlank(cells.Text[span.Offset:][:1]) {
		span.Offset, span.Len = span.Offset+1, span.Len-1
	}
	if field := cells.At(row); len(field) > 0 && field[0] == r.Quote {
		body := field[1:]
		length := r.Closing(body)
		if length < 0 {
			length = len(body)
		}
		if length == len(body) || isBlank(body[length+1:]) {
			*span, body = vector.Span{Offset: span.Offset + 1, Len: int32(length)}, body[:length]
			if bytes.IndexByte(body, r.Quote) >= 0 || r.Escape != serde.None && bytes.IndexByte(body, r.Escape) >= 0 {
				cells.Replace(row, r.AppendUnescaped(cells.Text, body))
			}
			return
		}
	}
	for r.TrimTrailing && span.Len > 0 && isBlank(cells.Text[span.End()-1:][:1]) {
		span.Len--
	}
}

// DropEmptyRows removes the records that have nothing but separators, as spreadsheets write empty rows.
func (g *Grid) DropEmptyRows() {
	kept, unclosed := 0, g.Unclosed
	for row, record := range g.Records {
		first, last := g.firsts[row], g.firsts[row+1]
		if g.ends[first]-record.Offset <= 2 && g.isEmpty(record) {
			continue
		}
		if len(unclosed) > 0 && unclosed[0] == row {
			unclosed[0], unclosed = kept, unclosed[1:]
		}
		if kept < row {
			// Row kept+1 has been read, unless it is this one, whose bounds are held above.
			g.Records[kept], g.firsts[kept+1] = record, g.firsts[kept]+int32(copy(g.ends[g.firsts[kept]:], g.ends[first:last]))
		}
		kept++
	}
	g.Records = g.Records[:kept]
}

func (g *Grid) isEmpty(record vector.Span) bool {
	for line := g.Text[record.Offset:record.End()]; len(line) > 0; {
		rest, found := bytes.CutPrefix(line, vector.AsBytes(g.rules.Separator))
		if !found && len(line) > 1 && line[0] == g.rules.Quote && line[1] == line[0] && g.rules.endsField(line[2:]) {
			rest = line[2:]
		} else if !found && line[0] == ' ' {
			rest = line[1:]
		} else if !found {
			return false
		}
		line = rest
	}
	return true
}
