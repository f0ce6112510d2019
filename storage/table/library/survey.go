package library

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/table/partition"
)

// survey works out a table from its files alone.
type survey struct {
	*listing.Lister
	library *Library
	options options
	// bare can open the files, though it knows no columns.
	bare    *table.Shape
	notices []string
}

func (l *Library) survey(ctx context.Context, formatName string, given map[string]string) (*survey, error) {
	options, err := parseOptions(given)
	if err != nil {
		return nil, err
	}
	fileFormat, err := format.New(formatName, options.format, l.Cache())
	return &survey{Lister: l.NewLister(ctx, options.Options), library: l, options: options, bare: l.NewShape(fileFormat, nil, nil)}, err
}

func (s *survey) table(ctx context.Context, path string) (*table.Table, error) {
	shape, err := s.shape(ctx, path, partition.InferColumns(listing.Folders(s.Found)))
	if err != nil {
		return nil, err
	}
	listed, err := shape.TableOf(s.Found)
	listed.Notices = s.notices
	return listed, err
}

func (s *survey) shape(ctx context.Context, path string, keys []catalog.Column) (*table.Shape, error) {
	columns, err := s.columns(ctx, path, keys)
	if err != nil {
		return nil, err
	}
	keyColumns := make([]int, len(keys))
	for i := range keys {
		keyColumns[i] = len(columns) + i
	}
	return s.newShape(append(columns, keys...), keyColumns), nil
}

func (s *survey) newShape(columns []catalog.Column, keyColumns []int) *table.Shape {
	shape := s.library.NewShape(s.bare.Format, columns, keyColumns)
	shape.Skips = s.options.skips
	return shape
}

// tableAs returns the files as a table that has the given columns.
func (s *survey) tableAs(ctx context.Context, columns []catalog.Column) (*table.Table, error) {
	shape, err := s.shapeAs(columns)
	if err != nil {
		return nil, err
	}
	return openWhole(ctx, shape, s.Found)
}

func (s *survey) shapeAs(columns []catalog.Column) (*table.Shape, error) {
	shape := s.newShape(columns, keysAmong(columns, s.Found))
	return shape, shape.Declare()
}

// keysAmong returns the positions of the columns that the folders of some files give values to.
func keysAmong(columns []catalog.Column, found []listing.File) (keyColumns []int) {
	for _, key := range partition.InferColumns(listing.Folders(found)) {
		if at := slices.IndexFunc(columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, key.Name) }); at >= 0 {
			keyColumns = append(keyColumns, at)
		}
	}
	return keyColumns
}

// columns returns the files' columns. A folder's key takes the place of a column of the same name.
func (s *survey) columns(ctx context.Context, path string, keys []catalog.Column) (columns []catalog.Column, err error) {
	if len(s.Found) == 0 {
		return nil, sqlerr.New(sqlerr.UndefinedFile, "there are no data files at %q to take columns from", path).
			WithHint("Empty files are passed over, and only folders named key=value are entered. Use a glob such as 'folder/**' to read others.")
	}
	fields, err := s.fields(ctx)
	for _, field := range fields {
		if !slices.ContainsFunc(keys, func(key catalog.Column) bool { return strings.EqualFold(key.Name, field.Name) }) {
			columns = append(columns, catalog.Column{Name: field.Name, Type: field.Type})
		}
	}
	return columns, err
}

// fields returns those of the first file or, if schemas are merged or must be inferred, of them all.
func (s *survey) fields(ctx context.Context) (fields []types.Field, err error) {
	buffer := fetch.NewBuffer(ctx, nil)
	defer buffer.Close()
	if schemaless, ok := s.bare.Format.(format.Schemaless); ok {
		if fields, err = s.infer(ctx, schemaless, buffer); s.options.skips.Covers(err) {
			return s.inferWithoutSkipped(ctx, schemaless, buffer)
		}
		return fields, err
	}
	var skipped error
	for i, opened := 0, 0; opened == 0 || s.options.mergeSchemas && i < len(s.Found); i++ {
		if i == len(s.Found) {
			return nil, skipped
		}
		file, err := s.bare.Format.Open(s.bare.SourceOf(buffer, s.Found[i]))
		if s.options.skips.Covers(err) {
			skipped = err // The scan gives the notice.
			continue
		} else if err != nil {
			return nil, err
		}
		fields, opened = mergeFields(fields, file.Fields()), opened+1
	}
	return fields, nil
}

func (s *survey) infer(ctx context.Context, schemaless format.Schemaless, buffer *fetch.Buffer) (fields []types.Field, err error) {
	sources := make([]format.Source, len(s.Found))
	for i, file := range s.Found {
		sources[i] = s.bare.SourceOf(buffer, file)
	}
	s.bare.Format, fields, s.notices, err = schemaless.Infer(ctx, sources)
	return fields, err
}

// inferWithoutSkipped tries each file alone, and forgets those that are to be skipped: their rows have no say in the types.
func (s *survey) inferWithoutSkipped(ctx context.Context, schemaless format.Schemaless, buffer *fetch.Buffer) (fields []types.Field, err error) {
	var skipped []string
	s.Found = slices.DeleteFunc(slices.Clone(s.Found), func(file listing.File) bool {
		if _, _, _, err = schemaless.Infer(ctx, []format.Source{s.bare.SourceOf(buffer, file)}); !s.options.skips.Covers(err) {
			return false
		}
		skipped = append(skipped, table.SkipNotice(err))
		return true
	})
	if len(s.Found) > 0 {
		fields, err = s.infer(ctx, schemaless, buffer)
		s.notices = append(skipped, s.notices...)
	}
	return fields, err
}

// mergeFields matches fields by name, at any depth. Types that cannot be merged are left as the
// first file had them, so that reading the other file fails and names it.
func mergeFields(known, more []types.Field) []types.Field {
	merged := slices.Clone(known)
	for _, field := range more {
		at := slices.IndexFunc(known, func(f types.Field) bool { return f.Name == field.Name })
		if at < 0 {
			at = slices.IndexFunc(known, func(f types.Field) bool { return strings.EqualFold(f.Name, field.Name) })
		}
		if at < 0 {
			merged = append(merged, field)
			continue
		}
		t, other := &merged[at].Type, field.Type
		isWider := other.Kind > t.Kind && (t.IsInteger() && other.IsInteger() || t.IsFloat() && other.IsFloat())
		if t.Kind == types.KindNull || isWider {
			*t = other
		} else if t.IsNested() && t.Kind == other.Kind {
			t.Fields = mergeFields(t.Fields, other.Fields)
		}
	}
	return merged
}
