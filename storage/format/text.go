package format

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/summary"
	"github.com/emberhouse/emberhouse/storage/textfile"
	"github.com/emberhouse/emberhouse/storage/textfile/csv"
	"github.com/emberhouse/emberhouse/storage/textfile/hivetext"
	"github.com/emberhouse/emberhouse/storage/textfile/jsonfile"
)

// Schemaless is a format whose files do not say what columns they have. It reads none until it has been told.
type Schemaless interface {
	// Infer returns the format of some files, with their columns and with notices of what was assumed.
	Infer(ctx context.Context, sources []Source) (inferred Format, fields []types.Field, notices []string, err error)
	// InfersFromAll is false if the first file that has columns decides.
	InfersFromAll() bool
	// Declare returns the format of files that have the given columns.
	Declare(fields []types.Field) (Format, error)
}

// SerDes has the class by which Hive knows each text format.
var SerDes = map[string]string{
	"textfile": "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
	"opencsv":  "org.apache.hadoop.hive.serde2.OpenCSVSerde",
	"regex":    "org.apache.hadoop.hive.serde2.RegexSerDe",
	"json":     "org.apache.hive.hcatalog.data.JsonSerDe",
}

// IsPositional reports whether a format tells columns apart by their order alone.
func IsPositional(name string) bool {
	return slices.Contains([]string{"csv", "textfile", "opencsv", "regex", "sequencefile"}, name)
}

// TableOptions adds to a table's options those of its properties that Hive reads as options. If only we
// write its files, it adds what makes every value read back as it was written.
func TableOptions(name string, options, properties map[string]string, isManaged bool) map[string]string {
	all := map[string]string{}
	if isManaged && name == "csv" {
		all["multiline"] = "true"
	}
	maps.Copy(all, options)
	for key, value := range properties {
		if IsPositional(name) && name != "csv" && hivetext.IsProperty(key) || isBinaryProperty(name, key) {
			all[key] = value
		}
	}
	return all
}

// newText returns nil for a name that is no text format's.
func newText(name string, options map[string]string, columnCache *cache.Cache) (Format, error) {
	var syntax textfile.Syntax
	var err error
	switch name {
	case "csv":
		syntax, err = csv.New(options)
	case "opencsv":
		syntax, err = csv.NewOpenCSV(options)
	case "json":
		syntax, err = jsonfile.New(options)
	case "textfile":
		syntax, err = hivetext.New(options)
	case "sequencefile":
		syntax, err = hivetext.NewSequence(options)
	case "regex":
		syntax, err = hivetext.NewRegex(options)
	case "text":
		syntax, err = hivetext.NewLines(options)
	}
	if syntax == nil || err != nil {
		return nil, err
	}
	return textFormat{textfile.New(syntax, fmt.Sprintf("%q %q", name, options), columnCache)}, nil
}

type textFormat struct{ *textfile.Format }

func (f textFormat) Infer(ctx context.Context, sources []Source) (Format, []types.Field, []string, error) {
	schema, err := f.Format.Infer(ctx, sources)
	if err != nil {
		return nil, nil, nil, err
	}
	inferred, err := f.With(schema)
	return textFormat{inferred}, schema.Fields, schema.Notices, err
}

func (f textFormat) Declare(fields []types.Field) (Format, error) {
	declared, err := f.With(textfile.Schema{Fields: fields})
	return textFormat{declared}, err
}

// SpellingOf returns how a format was found to write its values. It is zero unless they are text.
func SpellingOf(f Format) serde.Spelling {
	if text, ok := f.(textFormat); ok {
		return text.Spelling()
	}
	return serde.Spelling{}
}

// Respelled returns a format whose columns are declared, for files that write their values in some way.
func Respelled(f Format, spelling serde.Spelling) (Format, error) {
	text, ok := f.(textFormat)
	if !ok {
		return f, nil
	}
	if spelling.Parts != nil {
		spelling.Parts = slices.Concat(spelling.Parts, make([]serde.Spelling, max(0, len(text.Fields())-len(spelling.Parts))))
	}
	respelled, err := text.With(textfile.Schema{Fields: text.Fields(), Spelling: spelling})
	return textFormat{respelled}, err
}

func (f textFormat) Open(source Source) (File, error) {
	file, err := f.Format.Open(source)
	if err != nil {
		return nil, err
	}
	starts, err := file.Parts()
	return textFile{file, f.Format, starts}, err
}

func (textFormat) NewReader(request catalog.ScanRequest) Reader {
	return textReader{textfile.NewReader(request)}
}

func (f textFormat) NewEncoder(output io.Writer, columns []Column, _ Resources) (Encoder, error) {
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		fields[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return f.Format.NewEncoder(output, fields)
}

type textFile struct {
	*textfile.File
	*textfile.Format
	starts []int64
}

// Parts numbers rows by bytes, for a part has at most one row more than it has bytes.
func (f textFile) Parts() []Part {
	parts := make([]Part, len(f.starts)-1)
	for i := range parts {
		parts[i] = Part{Rows: f.EstimateRows(f.starts[i+1] - f.starts[i]), FirstRow: f.starts[i] - f.starts[0] + int64(i)}
	}
	return parts
}

func (f textFile) Project(columns []Column) (Projection, error) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return textProjection{f.File.Project(f.starts, names)}, nil
}

type textProjection struct{ *textfile.Projection }

func (textProjection) Summary(*vector.Arena, int, int) summary.Column { return summary.Column{} }

type textReader struct{ *textfile.Reader }

func (r textReader) Open(projection Projection, part int) {
	r.Reader.Open(projection.(textProjection).Projection, part)
}
