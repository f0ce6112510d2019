package dataframe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
)

// Reader says how to read files, or another source. Each method returns a changed copy.
type Reader struct {
	session *Session
	format  string
	options []ast.Option
	schema  string
}

// Read starts to read, Parquet unless [Reader.Format] says otherwise.
func (s *Session) Read() Reader { return Reader{session: s, format: "parquet"} }

// Format is "parquet", "orc", "avro", "json", "csv" or "text", or a data source such as "jdbc" or one from [RegisterSource].
func (r Reader) Format(format string) Reader {
	r.format = strings.ToLower(format)
	return r
}

// Option sets one of the format's options, such as "header".
func (r Reader) Option(key string, value any) Reader {
	r.options = withOption(r.options, key, value)
	return r
}

func withOption(options []ast.Option, key string, value any) []ast.Option {
	others := slices.DeleteFunc(slices.Clone(options), func(option ast.Option) bool { return strings.EqualFold(option.Key, key) })
	return append(others, ast.Option{Key: strings.ToLower(key), Value: fmt.Sprint(value)})
}

// Schema gives the columns, as in "name STRING, age INT", in place of those that would be inferred.
// The frame then reads the files that were there at its first action.
func (r Reader) Schema(columns string) Reader {
	r.schema = columns
	return r
}

// Load reads a file, a folder or a glob. It is short for [Reader.Format], the option "path" and [Reader.Frame].
func (r Reader) Load(format, path string) *Frame {
	return r.Format(format).Option("path", path).frame("Load")
}

// Frame reads what the format and the options describe.
func (r Reader) Frame() *Frame { return r.frame("Frame") }

func (r Reader) frame(step string) *Frame {
	return r.session.newFrame(step, func(ctx context.Context) (ast.Relation, error) {
		definition, err := r.definition()
		if err != nil {
			return nil, err
		}
		if table, known, err := r.session.engine.OpenSource(ctx, definition); known {
			return &ast.Provided{Name: r.format, Table: table}, err
		}
		return r.files(ctx, definition)
	})
}

func definitionOf(format string, options []ast.Option) catalog.Definition {
	definition := catalog.Definition{Connector: format, Options: map[string]string{}}
	for _, option := range options {
		definition.Options[option.Key] = option.Value
	}
	return definition
}

func (r Reader) definition() (catalog.Definition, error) {
	definition := definitionOf(r.format, r.options)
	if r.schema == "" {
		return definition, nil
	}
	schema, err := parseSchema(r.schema)
	definition.Columns = schema.columns()
	return definition, err
}

func (r Reader) files(ctx context.Context, definition catalog.Definition) (ast.Relation, error) {
	path, ok := definition.Options["path"]
	if !ok {
		return nil, errors.New(r.format + ` is no data source, and files need the option "path"`)
	}
	if delete(definition.Options, "path"); definition.Columns != nil {
		files, err := r.session.engine.OpenFiles(ctx, r.format, path, definition.Options, definition.Columns)
		return &ast.Provided{Name: path, Table: files}, err
	}
	return r.readingCall(), nil
}

// readingCall returns read_format('path', option => value, ...).
func (r Reader) readingCall() ast.Relation {
	call := &ast.Call{Name: ast.NewName(0, "read_"+r.format)}
	for _, option := range r.options {
		if value := Lit(option.Value).syntax; option.Key == "path" {
			call.Arguments = slices.Insert(call.Arguments, 0, value)
		} else {
			call.Arguments = append(call.Arguments, &ast.NamedArgument{Name: identifier(option.Key), Value: value})
		}
	}
	return &ast.TableFunction{Calls: []*ast.Call{call}}
}
