package stream

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/optimizer/incremental"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/feed"
	"github.com/emberhouse/emberhouse/storage/kafka"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// source is what follows a STREAM. As a table, it is the slot for the rows that a micro-batch takes from there.
type source struct {
	incremental.Slot
	options
	// table is nil for a path, or a topic that has no table.
	table *warehouse.Entry
	// open makes its feed. It reaches nothing outside until that is asked to look.
	open func(ctx context.Context, notify func()) (feed.Source, error)
}

// addSource returns a source, and the offset that is stored for it, if any.
func (in *inputs) addSource(given map[string]string) (added *source, stored *metastore.Offset, err error) {
	var properties map[string]string
	if in.entry != nil {
		if properties = in.entry.Properties; in.entry.Progress != nil && len(in.sources) < len(in.entry.Progress.Sources) {
			stored = &in.entry.Progress.Sources[len(in.sources)]
		}
	}
	added = &source{}
	added.options, err = parseOptions(given, properties)
	in.sources = append(in.sources, added)
	return added, stored, err
}

func orZero(offset *metastore.Offset) metastore.Offset {
	if offset == nil {
		return metastore.Offset{}
	}
	return *offset
}

func (in *inputs) tableSource(entry *warehouse.Entry, found *catalog.Relation, given map[string]string) (catalog.Table, error) {
	if entry == nil || found.View != nil || entry.IsConnected() && entry.Table.Format != kafka.Name {
		return nil, sqlerr.Unsupported("reading %q as a stream", found.Name).
			WithHint("A stream reads files, a table in the warehouse or Kafka. For a view, write its query out, with STREAM before the table.")
	}
	if in.driver != 0 && len(in.sources) > 0 {
		return in.sources[0], nil
	}
	s, stored, err := in.addSource(given)
	s.table, s.Schema = entry, found.Table.Columns()
	switch {
	case err != nil:
		return nil, err
	case entry.IsConnected():
		options, err := kafka.WithReadersOptions(entry.Table.Options, s.others)
		if err != nil {
			return nil, err
		}
		describeDefinition(in.definitions, entry)
		return s, in.followTopic(s, options, stored)
	case len(s.others) > 0:
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "a stream of a table has no option %q", slices.Min(slices.Collect(maps.Keys(s.others))))
	case entry.IsExternal():
		describeDefinition(in.definitions, entry)
		files, err := in.session.Tables().FolderOf(entry)
		in.followFolder(s, feed.FolderOptions{Files: files, IsTable: true})
		return s, err
	}
	s.open = func(context.Context, func()) (feed.Source, error) { return feed.NewTable(orZero(stored)), nil }
	return s, nil
}

func (in *inputs) followTopic(s *source, given map[string]string, stored *metastore.Offset) error {
	if _, hasEnd := given["endingoffsets"]; hasEnd {
		return sqlerr.New(sqlerr.InvalidParameterValue, "a stream has no endingOffsets")
	}
	if in.entry != nil {
		for key, value := range in.entry.Properties {
			if strings.EqualFold(key, dataLossKey) {
				given[dataLossKey] = value
			}
		}
	}
	topic, err := kafka.ParseOptions(given)
	if err != nil {
		return err
	}
	in.session.Analysis.Env.RejectsMalformed = true
	s.Schema = topic.Columns()
	offset, isNew := orZero(stored), stored == nil
	if s.table != nil { // It may have taken the place of a table of another kind.
		offset.Table, isNew = s.table.ID, isNew || offset.Table != s.table.ID && len(offset.Partitions) == 0
	}
	s.open = func(context.Context, func()) (feed.Source, error) {
		return feed.NewTopic(topic, offset, isNew, s.maxOffsets)
	}
	return nil
}

func (in *inputs) followFolder(s *source, folder feed.FolderOptions) {
	folder.Position, folder.Limit = len(in.sources)-1, s.maxFiles
	s.open = func(ctx context.Context, notify func()) (feed.Source, error) {
		record, err := in.session.Store.ReadFiles(ctx, in.entry.ID)
		if folder.Notify = notify; err != nil {
			return nil, err
		}
		return feed.NewFolder(folder, record), nil
	}
}

func (in *inputs) pathSource(ctx context.Context, format, path string, given map[string]string, columns []catalog.Column) (catalog.Table, error) {
	s, stored, err := in.addSource(given)
	if err != nil {
		return nil, err
	}
	if format == kafka.Name {
		return s, in.followTopic(s, s.others, stored)
	}
	if stored == nil {
		if stored, err = in.settlePath(ctx, format, path, s.others, columns); err != nil {
			return nil, err
		}
	}
	schema := table.Schema{Columns: metastore.CatalogColumns(stored.Columns)}
	if err := json.Unmarshal(stored.Spelling, &schema.Spelling); err != nil {
		return nil, err
	}
	files, err := in.session.Tables().FolderAt(ctx, format, stored.Path, s.others, schema)
	s.Schema = schema.Columns
	in.followFolder(s, feed.FolderOptions{Files: files, Offset: *stored})
	return pathSource{s}, err
}

// settlePath fixes what a path stands for, so that neither later files nor the working directory change the query's meaning.
func (in *inputs) settlePath(ctx context.Context, format, path string, options map[string]string, columns []catalog.Column) (*metastore.Offset, error) {
	path, err := in.session.Tables().CheckPath(path)
	if err != nil {
		return nil, err
	}
	schema := table.Schema{Columns: columns}
	if columns == nil {
		files, err := in.session.Tables().OpenPath(ctx, format, path, options)
		if sqlerr.Is(err, sqlerr.UndefinedFile) {
			return nil, sqlerr.From(err).WithHint("Until there is a file, name the columns: read_%s('path', schema => 'id int, name string').", format)
		} else if err != nil {
			return nil, err
		}
		schema = files.Schema()
	}
	offset := &metastore.Offset{Path: path}
	for _, column := range schema.Columns {
		offset.Columns = append(offset.Columns, metastore.Column{Name: column.Name, Type: metastore.Type{Type: column.Type}})
	}
	offset.Spelling, err = json.Marshal(schema.Spelling)
	return offset, err
}

// pathSource is a source that can tell which file a row is from.
type pathSource struct{ *source }

func (p pathSource) Unwrap() catalog.Table { return p.source }

// WithFileNames implements [catalog.FileNamer].
func (p pathSource) WithFileNames() catalog.Table { return withFileNames{p} }

type withFileNames struct{ pathSource }

func (w withFileNames) Columns() []catalog.Column { return table.ColumnsWithFileNames(w.Schema) }
