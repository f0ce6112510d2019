package table

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
)

// maxPaths is how many paths' tables are remembered.
const maxPaths = 256

// pathListing is the table that a path made when it had certain files.
type pathListing struct {
	found []foundFile
	table *Table
	// wide takes the place of both if there were many partitions.
	wide *wideTable
}

// surveyPath lists the files at a file, a folder or a glob. It also returns the path in its usual spelling.
func (l *Library) surveyPath(ctx context.Context, formatName, path string, given map[string]string) (*survey, string, error) {
	source, err := l.survey(ctx, formatName, given)
	if err != nil {
		return nil, "", err
	}
	if path, err = vfs.Parse(path); err != nil {
		return nil, "", err
	}
	return source, path, source.addPattern(ctx, path)
}

// OpenPath returns the table at a file, a folder or a glob. It is the same pointer for as long as the files are the same.
func (l *Library) OpenPath(ctx context.Context, formatName, path string, given map[string]string) (*Table, error) {
	source, path, err := l.surveyPath(ctx, formatName, path, given)
	if err != nil {
		return nil, err
	}
	return l.tableAt(ctx, source, path, pathKey(formatName, path, given))
}

func pathKey(formatName, path string, given map[string]string) string {
	return fmt.Sprintf("%q %q %q", formatName, path, given)
}

// tableAt returns the table of all the files that a survey found.
func (l *Library) tableAt(ctx context.Context, source *survey, path, key string) (*Table, error) {
	if last := l.recallPath(key); last.table != nil && slices.Equal(last.found, source.found) {
		return last.table, nil
	}
	table, err := source.table(ctx, path)
	if err != nil {
		return nil, err
	}
	l.rememberPath(key, pathListing{found: source.found, table: table})
	return table, nil
}

func (l *Library) recallPath(key string) pathListing {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.paths[key]
}

func (l *Library) rememberPath(key string, listed pathListing) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.paths) >= maxPaths {
		clear(l.paths)
	}
	l.paths[key] = listed
}

// Discover returns the partition columns at a location and, if asked, the columns of its files.
func (l *Library) Discover(ctx context.Context, formatName, location string, given map[string]string, wantColumns bool) (columns, keys []catalog.Column, err error) {
	source, err := l.survey(ctx, formatName, given)
	if err != nil {
		return nil, nil, err
	}
	if err := source.addPattern(ctx, location); err != nil && (wantColumns || !sqlerr.Is(err, sqlerr.UndefinedFile)) {
		return nil, nil, err
	}
	if keys = inferKeys(foldersOf(source.found)); wantColumns {
		columns, err = source.columns(ctx, location, keys)
	}
	return columns, keys, err
}

// survey works out a table from its files alone.
type survey struct {
	lister
	// bare can open the files, though it knows no columns.
	bare    *shape
	notices []string
}

func (l *Library) survey(ctx context.Context, formatName string, given map[string]string) (*survey, error) {
	options, err := parseOptions(given)
	if err != nil {
		return nil, err
	}
	fileFormat, err := format.New(formatName, options.format, l.cache)
	return &survey{lister: l.newLister(ctx, options), bare: l.newShape(fileFormat, nil, nil)}, err
}

func (s *survey) table(ctx context.Context, path string) (*Table, error) {
	shape, err := s.shape(ctx, path, inferKeys(foldersOf(s.found)))
	if err != nil {
		return nil, err
	}
	files, err := shape.describe(s.found)
	table := shape.newTable(files, nil)
	table.notices = s.notices
	return table, err
}

func (s *survey) shape(ctx context.Context, path string, keys []catalog.Column) (*shape, error) {
	columns, err := s.columns(ctx, path, keys)
	if err != nil {
		return nil, err
	}
	keyColumns := make([]int, len(keys))
	for i := range keys {
		keyColumns[i] = len(columns) + i
	}
	return s.bare.library.newShape(s.bare.format, append(columns, keys...), keyColumns), nil
}

// columns returns the files' columns. A folder's key takes the place of a column of the same name.
func (s *survey) columns(ctx context.Context, path string, keys []catalog.Column) (columns []catalog.Column, err error) {
	if len(s.found) == 0 {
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
	sourceOf := func(file foundFile) format.Source {
		return s.bare.source(buffer, s.bare.library.dataFileOf(foreignFile(file, "")))
	}
	if schemaless, ok := s.bare.format.(format.Schemaless); ok {
		sources := make([]format.Source, len(s.found))
		for i, file := range s.found {
			sources[i] = sourceOf(file)
		}
		s.bare.format, fields, s.notices, err = schemaless.Infer(ctx, sources)
		return fields, err
	}
	for i := 0; i < len(s.found) && (i == 0 || s.options.mergeSchemas); i++ {
		file, err := s.bare.format.Open(sourceOf(s.found[i]))
		if err != nil {
			return nil, err
		}
		fields = mergeFields(fields, file.Fields())
	}
	return fields, nil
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
