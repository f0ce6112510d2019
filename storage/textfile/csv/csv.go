// Package csv is the syntax of comma-separated values: as Spark reads them, as Hive's OpenCSVSerde
// does, and as people save them, in which case the layout of each file is found by looking at it.
//
// Start reading at [Syntax.Examine].
package csv

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// Syntax implements [textfile.Syntax].
type Syntax struct {
	*textfile.Settings
	// given has the options that the user set, which are not guessed.
	given map[string]string

	header, infersTypes, enforcesSchema bool
	comment                             byte
	// point is the decimal mark, if the user gave it.
	point byte
	// skipped and footer count lines before and after the table.
	skipped, footer int
	// isOpenCSV makes an empty field a string, and a blank line a row.
	isOpenCSV bool
}

// New returns the syntax that has Spark's options, or under auto_detect finds them by itself.
func New(given map[string]string) (*Syntax, error) {
	s := &Syntax{Settings: textfile.NewSettings(".csv"), given: given, enforcesSchema: true, comment: serde.None}
	if s.Guessing, _ = strconv.ParseBool(given["auto_detect"]); s.Guessing {
		s.infersTypes, s.MultiLine, s.TrimLeading, s.TrimTrailing = true, true, true, true
		if !s.isGiven("escape") {
			s.Escape, s.Doubled = serde.None, true
		}
	}
	var isAllText bool
	err := s.Read(given, s.Targets(serde.Targets{
		"auto_detect": &s.Guessing, "header": &s.header, "inferschema": &s.infersTypes, "enforceschema": &s.enforcesSchema,
		"comment": &s.comment, "decimal_separator": &s.point, "skip": &s.skipped, "delim": &s.Separator, "nullstr": &s.NullValue, "all_varchar": &isAllText,
		"escapequotes": serde.Only("escapeQuotes", "true"), "unescapedquotehandling": serde.Only("unescapedQuoteHandling", "STOP_AT_DELIMITER"),
		"extension": s.setExtension,
		// Every row is looked at, and no field or row is too long.
		"samplingratio": new(string), "maxcolumns": new(string), "maxcharspercolumn": new(string),
	}))
	if err == nil && s.point != 0 && (!s.Guessing || s.point != '.' && s.point != ',') {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the option decimal_separator is a point or a comma, and only read_csv has it")
	}
	// Fields that are empty, or that start in a certain way, could otherwise pass for the end of a line.
	rest := strings.TrimPrefix(s.LineBreak, s.Separator)
	isClear := rest == "\n" || rest == "\r\n" || !strings.Contains(s.LineBreak, s.Separator) && !strings.Contains(s.Separator, s.LineBreak)
	if err == nil && s.LineBreak != "" && (!isClear || strings.IndexByte(s.LineBreak, s.Quote) >= 0) {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the option lineSep must not overlap with the separator or the quote")
	}
	s.infersTypes = s.infersTypes && !isAllText
	return s, err
}

// NewOpenCSV returns the syntax of Hive's OpenCSVSerde.
func NewOpenCSV(given map[string]string) (*Syntax, error) {
	s := &Syntax{Settings: textfile.NewSettings(""), enforcesSchema: true, comment: serde.None, isOpenCSV: true}
	s.FollowHive()
	s.Doubled, s.QuoteAll = true, true
	err := s.Targets(serde.Targets{
		"separatorchar": &s.Separator, "quotechar": &s.Quote, "escapechar": &s.Escape, "serialization.format": new(string),
	}).With(s.HiveTargets(&s.skipped, &s.footer)).Fill(given)
	if s.Separator == "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the separator must not be empty")
	}
	if s.Escape == s.Quote {
		s.Escape = '\\' // Hive's reader does so, and still takes a doubled quote.
	}
	return s, err
}

func (s *Syntax) setExtension(letters string) error {
	if s.Extension = "." + letters; len(letters) != 3 || strings.ContainsFunc(letters, func(c rune) bool { return !unicode.IsLetter(c) }) {
		return sqlerr.New(sqlerr.InvalidParameterValue, "the option extension must be three letters")
	}
	return nil
}

func (s *Syntax) isGiven(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := s.given[name]
		return found
	})
}

// ColumnReader implements [textfile.Syntax].
func (s *Syntax) ColumnReader(t types.Type, spelled serde.Spelling, zone *time.Location) (serde.ColumnReader, error) {
	if t.IsNested() {
		return nil, sqlerr.Unsupported("a column of type %s in CSV", t).WithHint("Use JSON or Parquet, or a string column and to_json.")
	}
	parser, err := s.In(zone).Parser(t, spelled)
	if err != nil {
		return nil, err
	}
	return parser.Column, nil
}

// Writer implements [textfile.Syntax].
func (s *Syntax) Writer(row types.Type) (header []byte, _ textfile.RowWriter, err error) {
	if s.footer > 0 {
		return nil, nil, sqlerr.Unsupported("writing to a table that has skip.footer.line.count")
	}
	options := s.In(time.UTC)
	write, err := options.CSVWriter(row)
	if err == nil && s.header {
		header, err = headerOf(options, row.Fields)
		header = append(header, s.LineEnd...)
	}
	header = append([]byte(strings.Repeat(s.LineEnd, s.skipped)), header...)
	return header, func(dst []byte, rows *vector.Vector, row int) ([]byte, error) {
		start := len(dst)
		if dst = write(dst, rows, row); len(dst) == start && s.Quote != serde.None && !s.isOpenCSV {
			dst = append(dst, s.Quote, s.Quote) // A blank line would be no row at all.
		}
		if s.isOpenCSV || s.Quote == serde.None {
			return dst, s.Break().CheckRecord(dst[start:])
		}
		if len(dst) > start && dst[start] == s.comment && s.comment != serde.None {
			return nil, sqlerr.New(sqlerr.DataException, "a row starts with %q, and would be read as a comment", s.comment).
				WithHint("Set the option quoteAll.")
		}
		return dst, nil
	}, err
}

func headerOf(options *serde.Options, fields []types.Field) ([]byte, error) {
	texts, names := slices.Clone(fields), make([]*vector.Vector, len(fields))
	for i, field := range fields {
		texts[i].Type, names[i] = types.String, vector.Of(types.String, field.Name)
	}
	write, err := options.CSVWriter(types.Struct(texts...))
	if err != nil {
		return nil, err
	}
	return write(nil, vector.NewStruct(nil, types.Struct(texts...), 1, names...), 0), nil
}
