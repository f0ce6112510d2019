package library

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/table/partition"
)

// pathQuery is a path as a query names it.
type pathQuery struct {
	library      *Library
	format, path string
	options      map[string]string
	// columns are nil unless the query gives them.
	columns []catalog.Column
}

// OpenPathForQuery is [Library.OpenPath] for a query, which may want few of many partitions. The names of their
// folders give the keys, and the first file gives the other columns unless they are given, so the rest need not be
// entered until a scan wants them. The notices say what was assumed of the files.
func (l *Library) OpenPathForQuery(ctx context.Context, formatName, path string, given map[string]string, columns []catalog.Column) (_ catalog.Table, notices []string, err error) {
	q := pathQuery{library: l, format: formatName, options: given, columns: columns}
	if q.path, err = vfs.Parse(path); err != nil {
		return nil, nil, err
	}
	var first probe
	source, err := q.list(ctx, first.choose)
	if err == nil && first.isWide {
		if wide, err := q.openWide(ctx, source, len(first.widths)); wide != nil || err != nil {
			return wide, nil, err
		}
		source, err = q.list(ctx, nil)
	}
	if err != nil {
		return nil, nil, err
	}
	var listed *table.Table
	if columns != nil {
		listed, err = source.tableAs(ctx, columns)
	} else {
		listed, err = l.tableAt(ctx, source, q.path, pathKey(formatName, q.path, given))
	}
	if err != nil {
		return nil, nil, err
	}
	return listed, listed.Notices, nil
}

// list enters the folders that choose marks, or all of them if the columns depend on every file.
func (q pathQuery) list(ctx context.Context, choose listing.Choice) (*survey, error) {
	source, err := q.library.survey(ctx, q.format, q.options)
	if err != nil {
		return nil, err
	}
	schemaless, isSchemaless := source.bare.Format.(format.Schemaless)
	if !source.options.mergeSchemas && (q.columns != nil || !isSchemaless || !schemaless.InfersFromAll()) {
		source.Choose = choose
	}
	return source, source.AddPattern(ctx, q.path)
}

// probe enters every folder until there seem to be many partitions, and from then on only enough to find a file.
type probe struct {
	// widths has, for each level, the number of folders that were last seen side by side.
	widths  []int
	isWide  bool
	entered int
}

func (p *probe) choose(folders []string) []bool {
	const mostEntered = 3
	depth, partitions := len(hive.ParsePath(folders[0])), 1
	p.widths = append(p.widths, make([]int, max(0, depth-len(p.widths)))...)
	p.widths[depth-1] = len(folders)
	for _, width := range p.widths[:depth] {
		partitions *= width
	}
	p.isWide = p.isWide || partitions >= manyPartitions
	marks := make([]bool, len(folders))
	for i := range marks {
		marks[i] = !p.isWide || i == 0 && p.entered < mostEntered*len(p.widths)
	}
	if p.isWide {
		p.entered++
	}
	return marks
}

// openWide returns nil if the files that were found do not bear out what the folders' names say, since a folder
// without files counts for nothing.
func (q pathQuery) openWide(ctx context.Context, first *survey, depth int) (catalog.Table, error) {
	foundKeys := partition.InferColumns(listing.Folders(first.Found))
	if q.columns != nil {
		s, err := first.shapeAs(q.columns)
		if err != nil || len(foundKeys) < depth {
			return nil, err
		}
		return q.newWide(s, len(foundKeys)), nil
	}
	var partitions []string
	above, err := q.list(ctx, func(folders []string) []bool {
		isLast := len(hive.ParsePath(folders[0])) == depth
		if isLast {
			partitions = append(partitions, folders...)
		}
		return slices.Repeat([]bool{!isLast}, len(folders))
	})
	if err != nil {
		return nil, err
	}
	keys := partition.InferColumns(append(partitions, listing.Folders(above.Found)...))
	if !haveSameTypes(keys, foundKeys) {
		return nil, nil
	}
	s, err := first.shape(ctx, q.path, keys)
	if err != nil || len(s.Columns()) == len(keys) { // A file of blank lines says nothing.
		return nil, err
	}
	key := pathKey(q.format, q.path, q.options)
	wide := q.library.recallPath(key).wide
	if wide == nil || !haveSameTypes(wide.Columns(), s.Columns()) || !slices.Equal(wide.KeyColumns, s.KeyColumns) {
		wide = q.newWide(s, len(keys))
		q.library.rememberPath(key, pathListing{wide: wide})
	}
	return wide, nil
}

func haveSameTypes(a, b []catalog.Column) bool {
	return slices.EqualFunc(a, b, func(a, b catalog.Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

func (q pathQuery) newWide(s *table.Shape, depth int) *wideTable {
	var last lastListing
	return &wideTable{Shape: s, open: func(ctx context.Context, _ catalog.ScanRequest, choose listing.Choice) (*table.Table, error) {
		source, err := q.list(ctx, choose)
		if err != nil {
			return nil, err
		}
		for _, file := range source.Found {
			if len(hive.ParsePath(file.Folder)) > depth {
				return nil, sqlerr.New(sqlerr.DataException, "folder %q has more partition keys than the first of the others", file.Folder).
					WithHint("Set the option mergeSchema, under which every folder is looked at first.")
			}
		}
		listed, err := last.update(s, source.Found, false)
		if err == nil && q.columns != nil {
			err = listed.CheckHoldsAll(ctx)
		}
		return listed, err
	}}
}
