package hivetext

import (
	"context"
	"time"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// Lines is Spark's text format: one string column, with a row for each line. It implements [textfile.Syntax].
type Lines struct {
	*textfile.Settings
	// isWhole makes one row of each file.
	isWhole bool
}

var errOneString = sqlerr.Unsupported("a text file with other than one string column").WithHint("Use CSV, or STORED AS TEXTFILE.")

// NewLines returns the syntax that has Spark's options.
func NewLines(given map[string]string) (*Lines, error) {
	l := &Lines{Settings: textfile.NewSettings(".txt")}
	return l, l.Targets(serde.Targets{"wholetext": &l.isWhole}).Fill(given)
}

// Infer implements [textfile.Syntax].
func (l *Lines) Infer(context.Context, []*textfile.File) (textfile.Schema, error) {
	return textfile.Schema{Fields: []types.Field{{Name: "value", Type: types.String}}}, nil
}

// IsUniform implements [textfile.Uniform].
func (l *Lines) IsUniform() bool { return true }

// Examine implements [textfile.Syntax].
func (l *Lines) Examine(textfile.Head) (textfile.Layout, error) {
	lines := layout{newSplitter: func(fields []types.Field) (textfile.Splitter, error) {
		return &lineSplitter{Lines: l}, checkOneString(fields)
	}}
	if l.isWhole {
		lines.frame.Cut = func(*vector.Arena, []byte) int { return 0 }
	}
	return lines, nil
}

func checkOneString(fields []types.Field) error {
	if len(fields) != 1 || fields[0].Type.Kind != types.KindString {
		return errOneString
	}
	return nil
}

// ColumnReader implements [textfile.Syntax].
func (l *Lines) ColumnReader(t types.Type, _ serde.Spelling, _ *time.Location) (serde.ColumnReader, error) {
	if t.Kind != types.KindString {
		return nil, errOneString
	}
	parser, err := l.Parser(t, serde.Spelling{})
	return parser.Column, err
}

// Writer implements [textfile.Syntax].
func (l *Lines) Writer(row types.Type) ([]byte, textfile.RowWriter, error) {
	return nil, func(dst []byte, rows *vector.Vector, row int) ([]byte, error) {
		if line := rows.Children[0]; !line.IsNull(row) {
			dst = append(dst, line.StringAt(row)...)
		}
		return dst, nil
	}, checkOneString(row.Fields)
}

type lineSplitter struct {
	*Lines
	lines serde.Cells
}

func (s *lineSplitter) Split(a *vector.Arena, block textfile.Block) ([]vector.Span, []textfile.Fault) {
	if s.lines.Text = block.Text; s.isWhole {
		s.lines.Spans = []vector.Span{{Len: int32(len(block.Text))}}
	} else {
		rules := lineRules(serde.None, serde.None)
		rules.LineBreak = s.LineBreak
		s.lines.Spans = rules.Split(a, block.Text).Records
	}
	return s.lines.Spans, nil
}

func (s *lineSplitter) Cells(*vector.Arena, int) serde.Cells { return s.lines }
