package csv

import (
	"fmt"
	"strings"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
	"github.com/emberhouse/emberhouse/storage/textfile/grid"
)

// layout is how one file holds its table.
type layout struct {
	syntax *Syntax
	rules  grid.Rules
	// start is where the first row of data is.
	start int
	// header is nil if the file has none.
	header []string
	// width is the number of fields that every row should have.
	width int
	// titles are the rows above the table that were passed over unasked.
	titles []string
	// hasSubheader says that the first row of data looks like more of the header.
	hasSubheader bool
}

// Examine implements [textfile.Syntax].
func (s *Syntax) Examine(head textfile.Head) (textfile.Layout, error) {
	start, err := head.Skip(s.skipped)
	if err != nil {
		return nil, err
	}
	l := &layout{syntax: s, start: start,
		rules: grid.Rules{Punctuation: s.Punctuation, BareEscape: serde.None, Comment: s.comment, KeepsBlankLines: s.isOpenCSV}}
	scratch := vector.NewArena(nil)
	defer scratch.Free()
	if s.Guessing {
		l.sniff(scratch, head)
	} else if g := l.rules.Split(scratch, head.Text[start:]); len(g.Records) > 0 {
		if l.width = g.Width(0); s.header {
			l.takeHeader(g, 0)
		}
	}
	return l, nil
}

// takeHeader moves the start, at which the grid starts too, past one of its rows.
func (l *layout) takeHeader(g *grid.Grid, row int) {
	end := int(g.Records[row].End())
	_, next := l.syntax.Break().End(g.Text[end:])
	l.header, l.start = g.Row(row), l.start+end+next
}

func (l *layout) Frame() textfile.Frame {
	frame := textfile.Frame{Start: l.start, Footer: l.syntax.footer}
	if l.rules.MultiLine {
		frame.Cut = l.rules.Cut
	}
	return frame
}

// names returns a different name for each field. Spark numbers every repeated name, and otherwise the first keeps it.
func (l *layout) names() []string {
	names, counts := make([]string, max(l.width, len(l.header))), map[string]int{}
	for i := range names {
		if names[i] = serde.FieldName(i); i < len(l.header) && l.header[i] != "" {
			names[i] = l.header[i]
		}
		counts[strings.ToLower(names[i])]++
	}
	isTaken := map[string]bool{}
	for i, name := range names {
		if key := strings.ToLower(name); !l.syntax.Guessing && counts[key] > 1 {
			names[i] = fmt.Sprint(name, i)
		}
		for number := 2; isTaken[strings.ToLower(names[i])] || names[i] != name && counts[strings.ToLower(names[i])] > 0; number++ {
			names[i] = fmt.Sprint(name, "_", number)
		}
		isTaken[strings.ToLower(names[i])] = true
	}
	return names
}

// NewSplitter matches columns to fields by position, as Spark does, or by name if the layout was found by looking.
func (l *layout) NewSplitter(fields []types.Field) (textfile.Splitter, error) {
	s := &splitter{layout: l, places: make([]int, len(fields)), width: l.width}
	if l.syntax.Mode != "" && !l.syntax.Guessing {
		s.width = len(fields)
	}
	places := map[string]int{}
	for place, name := range l.names() {
		places[strings.ToLower(name)] = place + 1
	}
	for i, field := range fields {
		if s.places[i] = i; l.syntax.Guessing && (l.header != nil || strings.HasPrefix(field.Name, "_c")) {
			s.places[i] = places[strings.ToLower(field.Name)] - 1
		}
		if !l.syntax.enforcesSchema && l.header != nil && places[strings.ToLower(field.Name)] != i+1 {
			return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "field %d of its header is not %q", i+1, field.Name)
		}
	}
	return s, nil
}

type splitter struct {
	*layout
	// places has each column's position in the file, or -1.
	places []int
	width  int
	grid   *grid.Grid
}

func (s *splitter) Split(a *vector.Arena, block textfile.Block) (_ []vector.Span, faults []textfile.Fault) {
	if s.grid = s.rules.Split(a, block.Text); s.syntax.Guessing && s.width > 1 {
		s.grid.DropEmptyRows()
	}
	unclosed := s.grid.Unclosed
	for row := range s.grid.Records {
		if len(unclosed) > 0 && unclosed[0] == row {
			unclosed = unclosed[1:]
			faults = append(faults, textfile.Fault{Row: row, Problem: s.quoteProblem()})
		} else if width := s.grid.Width(row); width != s.width {
			faults = append(faults, textfile.Fault{Row: row, Problem: fmt.Sprintf("the row has %d fields where %d are expected", width, s.width)})
		}
	}
	return s.grid.Records, faults
}

func (s *splitter) quoteProblem() string {
	if s.rules.MultiLine {
		return "a quote is not closed where its field ends; see the options quote and escape"
	}
	return "a quote is not closed on its line; see the options multiLine, quote and escape"
}

func (s *splitter) Cells(a *vector.Arena, column int) serde.Cells {
	if s.places[column] < 0 {
		return serde.NullCells(a, len(s.grid.Records))
	}
	cells, null := s.grid.Column(a, s.places[column]), s.syntax.NullValue
	if s.syntax.isOpenCSV {
		return cells
	}
	// A quoted empty field is a string once NULL has a spelling of its own.
	keepsQuoted := null != "" && !s.syntax.Guessing
	for row, span := range cells.Spans {
		switch {
		case int(span.Len) > len(null):
		case span.Len == 0 && keepsQuoted && span.Offset > 0 && cells.Text[span.Offset-1] == s.rules.Quote:
		case span.Len == 0 || int(span.Len) == len(null) && string(cells.At(row)) == null:
			cells.Spans[row] = serde.Null
		}
	}
	return cells
}
