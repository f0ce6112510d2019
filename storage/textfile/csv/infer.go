package csv

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/serde/guess"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// observed is what a column's values have shown: evidence if types are guessed, and else the type by Spark's rules.
type observed struct {
	evidence serde.Evidence
	widest   types.Type
}

// findings are what one block shows.
type findings struct {
	columns []observed
	notices []string
}

// isTotal reports whether a record starts as a spreadsheet's row of totals does.
func isTotal(record []byte) bool {
	words := strings.FieldsFunc(strings.ToLower(string(record[:min(len(record), 64)])), func(c rune) bool { return strings.ContainsRune(",;:|\t\"", c) })
	return len(words) > 0 && slices.Contains([]string{"total", "totals", "grand total", "sum", "summe", "gesamt"}, strings.TrimSpace(words[0]))
}

// Infer implements [textfile.Syntax]. It reads every row, so that the last one counts as much as the first.
func (s *Syntax) Infer(ctx context.Context, files []*textfile.File) (schema textfile.Schema, err error) {
	if schema.Fields, schema.Notices, err = s.columnsOf(files); err != nil || !s.infersTypes {
		return schema, err
	}
	typer, err := s.In(time.UTC).NewTyper()
	if err != nil {
		return schema, err
	}
	columns, areText := make([]observed, len(schema.Fields)), make([]atomic.Bool, len(schema.Fields))
	schema.Rows, err = textfile.Survey(ctx, files, func(a *vector.Arena, file *textfile.File, block textfile.Block) (findings, int, error) {
		return s.observe(a, typer, file, block, schema.Fields, areText)
	}, func(seen findings) {
		for i := range columns {
			columns[i].evidence.Merge(seen.columns[i].evidence)
			columns[i].widest = serde.Widest(columns[i].widest, seen.columns[i].widest)
		}
		schema.Notices = append(schema.Notices, seen.notices...)
	})
	if s.Guessing {
		return guessTypes(typer, schema, columns, files[0].Layout().(*layout)), err
	}
	for i, column := range columns {
		if column.widest.Kind != types.KindNull {
			schema.Fields[i].Type = column.widest
		}
	}
	return schema, err
}

// IsUniform implements [textfile.Uniform].
func (s *Syntax) IsUniform() bool { return !s.Guessing && !s.infersTypes }

// columnsOf returns string columns: those of the first file as Spark has it, or else of all files, matched by name.
func (s *Syntax) columnsOf(files []*textfile.File) (fields []types.Field, notices []string, err error) {
	isKnown, hasHeader := map[string]bool{}, false
	for _, file := range files {
		l := file.Layout().(*layout)
		if len(l.titles) > 0 {
			notices = append(notices, fmt.Sprintf("skipped the title rows of file %q: %.60q", file.Name(), l.titles))
		}
		if l.hasSubheader {
			notices = append(notices, fmt.Sprintf("the row below the header of file %q looks like units or more names, and is read as data", file.Name()))
		}
		if l.width == 0 || len(fields) > 0 && !s.Guessing {
			continue
		}
		if len(fields) > 0 && hasHeader != (l.header != nil) {
			return nil, nil, sqlerr.New(sqlerr.BadCopyFileFormat, "some files seem to have a header and some not, as file %q shows", file.Name()).
				WithHint("Set the option header.")
		}
		hasHeader = l.header != nil
		for _, name := range l.names() {
			if !isKnown[strings.ToLower(name)] {
				fields, isKnown[strings.ToLower(name)] = append(fields, types.Field{Name: name, Type: types.String}), true
			}
		}
	}
	return fields, notices, nil
}

// observe passes over the columns that any block has shown to be text.
func (s *Syntax) observe(a *vector.Arena, typer *serde.Typer, file *textfile.File, block textfile.Block, fields []types.Field,
	areText []atomic.Bool) (seen findings, rows int, err error) {
	splitter, err := file.Layout().NewSplitter(fields)
	if err != nil {
		return seen, 0, err
	}
	records, faults := splitter.Split(a, block)
	if len(faults) > 0 && !s.Mode.IsLenient() {
		return seen, 0, file.FaultError(block, records[faults[0].Row], faults[0].Problem)
	}
	if last := len(records) - 1; s.Guessing && block.IsLast && last >= 0 && isTotal(block.Text[records[last].Offset:records[last].End()]) {
		seen.notices = []string{fmt.Sprintf("the last row of file %q looks like a total of the others, and is read as data", file.Name())}
	}
	seen.columns = make([]observed, len(fields))
	for i := range seen.columns {
		if areText[i].Load() {
			continue
		}
		mark, cells := a.Mark(), splitter.Cells(a, i)
		for _, fault := range faults {
			if s.Mode == serde.DropMalformed {
				cells.Spans[fault.Row] = serde.Null
			}
		}
		if seen.columns[i].add(typer, cells, s.Guessing) {
			areText[i].Store(true)
		}
		a.Rewind(mark)
	}
	return seen, len(records), nil
}

// add stops as soon as the column can be only text, and reports that.
func (o *observed) add(typer *serde.Typer, cells serde.Cells, isGuessing bool) (isText bool) {
	if isGuessing {
		typer.Observe(&o.evidence, cells.Text, cells.Spans, func(span vector.Span) []byte { return cells.Text[span.Offset:span.End()] })
		return typer.IsText(&o.evidence)
	}
	for row := 0; row < len(cells.Spans) && o.widest.Kind != types.KindString; row++ {
		if text := vector.AsString(cells.At(row)); text != "" && !typer.Fits(o.widest.Kind, text) {
			o.widest = typer.Widen(o.widest, text)
		}
	}
	return o.widest.Kind == types.KindString
}

func guessTypes(typer *serde.Typer, schema textfile.Schema, columns []observed, first *layout) textfile.Schema {
	// A separator at the end of each line makes no column.
	for last := len(columns) - 1; last > 0 && columns[last].evidence.IsEmpty() && schema.Fields[last].Name == serde.FieldName(last); last-- {
		columns, schema.Fields = columns[:last], schema.Fields[:last]
	}
	usual := guess.Plain
	for _, column := range columns {
		usual |= column.evidence.NumberStyle()
	}
	// Semicolons are used where the comma is the decimal mark, but not only there. Commas never are.
	if usual == guess.Plain && first.rules.Separator == ";" || usual == guess.DecimalComma && first.rules.Separator == "," {
		usual = guess.DecimalPoint | guess.DecimalComma
	}
	if point := first.syntax.point; point != 0 {
		usual = map[byte]guess.Style{'.': guess.DecimalPoint, ',': guess.DecimalComma}[point]
	}
	schema.Spelling.Parts = make([]serde.Spelling, len(columns))
	for i := range columns {
		schema.Fields[i].Type, schema.Spelling.Parts[i] = typer.Guess(&columns[i].evidence, usual)
		if evidence := &columns[i].evidence; schema.Fields[i].Type.Kind == types.KindString && !evidence.IsEmpty() && !evidence.IsText() {
			schema.Notices = append(schema.Notices, fmt.Sprintf("column %q stays text, for its values could be read in more than one way; "+
				"see the options dateFormat and decimal_separator", schema.Fields[i].Name))
		}
	}
	return schema
}
