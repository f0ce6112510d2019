package analyzer

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/filename"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var fileFormats = []string{"parquet", "orc", "avro", "json", "csv", "text"}

// fileFormatOf recognizes Spark's format.`path`.
func fileFormatOf(name ast.Name) (string, bool) {
	format := name[0].Lower()
	isPath := len(name) == 2 && (name[1].Quoting == ast.Backticks || strings.ContainsAny(name[1].Text, "/."))
	return format, isPath && slices.Contains(fileFormats, format)
}

// readerFormatOf recognizes read_parquet and its kin.
func readerFormatOf(name ast.Name) (string, bool) {
	format, found := strings.CutPrefix(name.Last().Lower(), "read_")
	return format, found && len(name) == 1 && (slices.Contains(fileFormats, format) || format == "files" || format == "kafka")
}

func optionMap(options []ast.Option) map[string]string {
	byKey := make(map[string]string, len(options))
	for _, option := range options {
		byKey[strings.ToLower(option.Key)] = option.Value
	}
	return byKey
}

// readFiles analyzes read_format('path', option => value, ...). With read_files the format is an option, and read_kafka takes no path.
func (b *binder) readFiles(format string, call *ast.Call) rowset.Rows {
	var paths []string
	options := map[string]string{}
	for _, argument := range call.Arguments {
		if named, ok := asOption(argument); ok {
			options[strings.ToLower(named.Name.Text)] = b.constantText(named.Value)
		} else {
			paths = append(paths, b.constantText(argument))
		}
	}
	switch {
	case format == "kafka" && len(paths) == 0:
		paths = []string{""}
	case format == "kafka":
		b.Fail(sqlerr.New(sqlerr.UndefinedFunction, "read_kafka takes only named options").
			WithHint("Write read_kafka(bootstrapServers => 'host:9092', subscribe => 'topic')."))
	case len(paths) != 1:
		b.Fail(sqlerr.New(sqlerr.UndefinedFunction, "read_%s takes one path", format).
			WithHint("Write read_%s('path', option => value). A path may be a folder or a glob.", format))
	case format == "files":
		if format = strings.ToLower(options["format"]); !slices.Contains(fileFormats, format) {
			b.Fail(sqlerr.New(sqlerr.InvalidParameterValue, "read_files needs a format").WithHint("Add format => one of '%s'.", strings.Join(fileFormats, "', '")))
		}
		delete(options, "format")
	}
	if b.Failed() {
		return rowset.None()
	}
	if _, given := options["auto_detect"]; !given && (format == "csv" || format == "json") {
		options["auto_detect"] = "true"
	}
	return b.files(format, paths[0], options)
}

// asOption recognizes name => value, and name = value as DuckDB writes it, which could mean nothing else here.
func asOption(argument ast.Expr) (*ast.NamedArgument, bool) {
	if equality, ok := argument.(*ast.Operator); ok && equality.Symbol == "=" {
		if name, ok := equality.Left.(*ast.Column); ok && len(name.Name) == 1 {
			return &ast.NamedArgument{Name: name.Name[0], Value: equality.Right}, true
		}
	}
	named, ok := argument.(*ast.NamedArgument)
	return named, ok
}

func (b *binder) constantText(e ast.Expr) string {
	literal, ok := b.Cast(b.expr(e), types.String).(*expr.Literal)
	if !ok || literal.IsNull() {
		b.FailAt(e, sqlerr.InvalidParameterValue, "a path or an option must be a constant that is not NULL")
		return ""
	}
	return literal.Value.StringAt(0)
}

func (b *binder) files(format, path string, options map[string]string) rowset.Rows {
	var reading catalog.Reading
	if schema, isGiven := options["schema"]; isGiven {
		columns, err := typename.Parse(schema, b.Dialect)
		if err != nil || columns.Kind != types.KindStruct {
			b.Fail(sqlerr.New(sqlerr.InvalidParameterValue, "%q is not a list of columns", schema).WithHint("Write schema => 'id int, name string'."))
			return rowset.None()
		}
		reading.Columns = rowset.ColumnsOf(columns)
		delete(options, "schema")
	}
	table, err := b.catalog.Files(reading.In(b.Context), format, path, options)
	if err != nil {
		b.Fail(err)
		return rowset.None()
	}
	return rowset.Scan(b.Builder, table, path, 0)
}

// withFileHint says how to read a file, if the name of a missing table looks like a file's.
func withFileHint(err error, name ast.Name) error {
	path := name.String()
	ending := filename.EndingOf(path)
	if ending.Format() == "" || !sqlerr.Is(err, sqlerr.UndefinedTable) {
		return err
	}
	return sqlerr.From(err).WithHint("To read a file, write read_%s(%s).", ending.Format(), lex.Quote(path, "'"))
}
