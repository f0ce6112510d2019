package textfile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// Format is a syntax and the columns that its files have. It is safe for concurrent use.
type Format struct {
	syntax   Syntax
	settings *Settings
	cache    *cache.Cache
	// syntaxKey and schemaKey stand, in the cache's keys, for all that changes how a file is read.
	syntaxKey, schemaKey string

	schema Schema
	// corrupt is the position of the column that takes the text of bad records, or -1.
	corrupt int
}

// New returns a format that has no columns yet. The description tells the syntax from every other.
func New(syntax Syntax, description string, columnCache *cache.Cache) *Format {
	return &Format{syntax: syntax, settings: syntax.Common(), cache: columnCache, syntaxKey: digest(description), corrupt: -1}
}

func digest(text string) string {
	sum := xxh3.HashString128(text).Bytes()
	return string(sum[:])
}

// Extension ends the names of new files.
func (f *Format) Extension() string {
	if f.settings.compression == nil {
		return f.settings.Extension
	}
	return f.settings.Extension + f.settings.compression.extension
}

// Infer works out the columns of some files.
func (f *Format) Infer(ctx context.Context, sources []datafile.Source) (schema Schema, err error) {
	files := make([]*File, len(sources))
	for i, source := range sources {
		if files[i], err = f.Open(source); err != nil || ctx.Err() != nil {
			return schema, cmp.Or(err, ctx.Err())
		}
	}
	schema, err = f.syntax.Infer(ctx, files)
	const mostNotices = 10
	if more := len(schema.Notices) - mostNotices; more > 0 {
		schema.Notices = append(schema.Notices[:mostNotices], fmt.Sprint(more, " more notices about these files are left out"))
	}
	return schema, err
}

// InfersFromAll reports whether [Format.Infer] needs every file, and not only the first that has columns.
func (f *Format) InfersFromAll() bool {
	uniform, ok := f.syntax.(Uniform)
	return !ok || !uniform.IsUniform()
}

// With returns the format of files that have the given columns, or refuses a type that they cannot hold.
func (f Format) With(schema Schema) (*Format, error) {
	f.schema, f.schemaKey = schema, digest(fmt.Sprintf("%s %#v %v", f.syntaxKey, schema.Fields, schema.Spelling))
	f.corrupt = slices.IndexFunc(schema.Fields, func(field types.Field) bool {
		return field.Name == f.settings.CorruptColumn && field.Type.Kind == types.KindString
	})
	for i := range schema.Fields {
		if _, err := f.columnReader(i, time.UTC); err != nil {
			return nil, err
		}
	}
	return &f, nil
}

// Fields returns the columns.
func (f *Format) Fields() []types.Field { return f.schema.Fields }

// Spelling returns how the columns write their values.
func (f *Format) Spelling() serde.Spelling { return f.schema.Spelling }

func (f *Format) columnReader(column int, zone *time.Location) (serde.ColumnReader, error) {
	return f.syntax.ColumnReader(f.schema.Fields[column].Type, f.schema.Spelling.Part(column), zone)
}

// mode takes a column for bad records as the choice to keep them.
func (f *Format) mode() serde.Mode {
	if f.corrupt >= 0 {
		return cmp.Or(f.settings.Mode, serde.Permissive)
	}
	return cmp.Or(f.settings.Mode, serde.FailFast)
}
