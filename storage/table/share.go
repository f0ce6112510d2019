package table

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// ScanBytes implements [catalog.Shareable].
func (t *Table) ScanBytes(ctx context.Context, request catalog.ScanRequest) (bytes int64, err error) {
	_, files, err := t.prune(ctx, request, func(int) bool { return true })
	for _, file := range files {
		bytes += t.Files[file].Size
	}
	return bytes, err
}

// Share implements [catalog.Shareable]. It reads each file's footer, to find the columns as a scan of ours would.
func (t *Table) Share(ctx context.Context, request catalog.ScanRequest) (groups []catalog.FileGroup, obstacle string, err error) {
	portable, isPortable := t.Format.(format.Portable)
	switch {
	case !isPortable:
		return nil, "whose format Spark reads by rules of its own", nil
	case t.Skips != Skips{}:
		return nil, "whose bad files are skipped", nil
	case t.IsTemporary:
		return nil, "which is temporary", nil
	case len(t.Gathered) > 0:
		return nil, "some of whose rows are not yet in files", nil
	case t.HasDeletedRows() || slices.ContainsFunc(request.Ordinals, func(ordinal int) bool { return ordinal >= len(t.columns) }):
		return nil, "whose rows or files must be told apart", nil
	}
	s, err := t.scanSources(ctx, request, func(int) bool { return true })
	if err != nil {
		return nil, "", err
	}
	defer s.Close()
	byLayout, last := map[string]*lender{}, -1
	for _, p := range s.parts {
		if p.source == last {
			continue
		}
		last = p.source
		l, obstacle := s.describe(portable, p)
		if obstacle != "" {
			return nil, obstacle, nil
		}
		layout := l.layout()
		if known := byLayout[layout]; known != nil {
			known.files, known.paths = append(known.files, l.files...), append(known.paths, l.paths...)
			continue
		}
		byLayout[layout], l.Lend = l, l.lend
		groups = append(groups, l.FileGroup)
	}
	return groups, "", nil
}

// A lender has a group's files. Those of a local warehouse move at any commit, so it lends links to them.
type lender struct {
	catalog.FileGroup
	warehouse *warehouse.Warehouse
	files     []*warehouse.File
	// paths is nil for files that are linked, and base is then empty. So it is for a group without keys.
	paths []string
	base  string
}

// describe returns a group of just one part's file.
func (s *scan) describe(portable format.Portable, p part) (l *lender, obstacle string) {
	file := s.Files[p.source]
	l = &lender{FileGroup: catalog.FileGroup{Format: portable.Name()}, warehouse: s.host.Warehouse, files: []*warehouse.File{file.File}}
	if !s.IsManaged || file.isRemote() {
		if l.paths = []string{file.Path()}; hive.IsHidden(path.Base(l.paths[0])) {
			return nil, "which has a file whose name hides it from Spark"
		} else if !file.isRemote() && strings.Contains(path.Base(l.paths[0]), ":") { // Hadoop fails to name its checksum file.
			return nil, "which has a file with a colon in its name"
		}
	}
	l.Origins = make([]catalog.Origin, len(s.slots))
	for i, slot := range s.slots {
		if slot >= 0 {
			if l.Origins[i], obstacle = s.storedOrigin(portable, p.file, slot); obstacle != "" {
				return nil, obstacle
			}
		}
	}
	partition := int(s.PartitionOf[p.source])
	if slices.Contains(s.slots, -1) {
		l.findKeys(s, partition)
	}
	for i, ordinal := range s.request.Ordinals {
		if key := s.keyOf[ordinal]; key >= 0 && l.Keys != nil {
			l.Origins[i].Field = l.Keys[key]
		} else if key >= 0 {
			l.Origins[i].Constant = expr.LiteralOf(s.values.Columns[key], partition).Value
		}
	}
	return l, ""
}

func (s *scan) storedOrigin(portable format.Portable, file *openFile, slot int) (origin catalog.Origin, obstacle string) {
	wanted := s.wanted[slot]
	field, isMissing, isPlain := portable.Stored(file.projection, slot)
	switch {
	case isMissing:
		return catalog.Origin{Constant: vector.Of(wanted.Type, nil)}, ""
	case !isPlain || !widens(field.Type, wanted.Type):
		return origin, fmt.Sprintf("some of whose files hold column %s in a way that Spark reads differently", wanted.Name)
	}
	for part := range file.parts {
		if described := file.projection.Summary(nil, slot, part); described.Min != nil && (datetime.IsFarOff(described.Min) || datetime.IsFarOff(described.Max)) {
			return origin, fmt.Sprintf("whose column %s has dates outside the years 1 to 9999", wanted.Name)
		}
	}
	return catalog.Origin{Field: field}, ""
}

// widens reports whether any engine's cast from a stored type gives the values that we read.
func widens(stored, wanted types.Type) bool {
	switch {
	case stored.IsNested():
		return stored.Kind == wanted.Kind && slices.EqualFunc(stored.Fields, wanted.Fields, func(a, b types.Field) bool {
			return a.Name == b.Name && widens(a.Type, b.Type)
		})
	case stored.IsExact() && wanted.IsExact():
		return stored.Scale <= wanted.Scale
	}
	return stored.Kind == wanted.Kind || stored.IsNumeric() && wanted.Kind == types.KindFloat64
}

// findKeys leaves the partition's values to its folders, if those are spelled as every engine reads them.
func (l *lender) findKeys(s *scan, partition int) {
	folders := s.PartitionPath(s.values.Columns, partition)
	if l.paths != nil {
		base, isBelow := strings.CutSuffix(vfs.Dir(l.paths[0]), "/"+folders)
		if !isBelow {
			return
		}
		l.base = base
	}
	keys := make([]types.Field, len(s.KeyColumns))
	for i, position := range s.KeyColumns {
		column, value := s.columns[position], s.values.Columns[i]
		isTaken := slices.ContainsFunc(l.Origins, func(origin catalog.Origin) bool { return origin.Name == column.Name })
		if keys[i] = (types.Field{Name: column.Name, Type: column.Type}); isTaken || !IsPlainKey(column.Type) || hive.IsHidden(column.Name) ||
			!value.IsNull(partition) && !isPlainValue(expr.LiteralOf(value, partition).Value) {
			l.base = ""
			return
		}
	}
	l.Keys = keys
}

// IsPlainKey reports whether every engine spells the folders of a type alike.
func IsPlainKey(t types.Type) bool {
	return t.IsExact() && t.Flavor == types.Plain || t.Kind == types.KindString && t.Flavor != types.FlavorChar ||
		t.Kind == types.KindDate || t.Kind == types.KindBool
}

// isPlainValue leaves out what Spark would take for NULL, or unescape twice.
func isPlainValue(v *vector.Vector) bool {
	if v.Type.Kind != types.KindString {
		return !datetime.IsFarOff(v)
	}
	return v.StringAt(0) != "" && !strings.Contains(v.StringAt(0), "%") && !strings.HasPrefix(v.StringAt(0), "__HIVE")
}

// layout is the same for files that can be read together.
func (l *lender) layout() string {
	layout := fmt.Appendf(nil, "%q %t %d", l.base, l.paths == nil, len(l.Keys))
	for _, origin := range l.Origins {
		if layout = fmt.Appendf(layout, " %q %q", origin.Name, origin.Type); origin.Constant != nil {
			layout = fmt.Appendf(layout, "=%q", expr.Format(&expr.Literal{Value: origin.Constant}))
		}
	}
	return string(layout)
}

func (l *lender) lend(ctx context.Context) (catalog.Loan, error) {
	if l.paths != nil {
		release, err := l.warehouse.Hold(l.files, l.paths)
		return catalog.Loan{Base: l.base, Paths: l.paths, Return: release}, err
	}
	base, remove := l.warehouse.SharedFolder(ctx)
	for i, file := range l.files {
		folder := base
		if l.Keys != nil {
			folder = vfs.Join(base, file.Partition)
		}
		if err := file.Link(vfs.Join(folder, fmt.Sprint(i, ".", l.Format))); err != nil {
			remove()
			return catalog.Loan{}, err
		}
	}
	return catalog.Loan{Base: base, Paths: []string{base}, Return: remove}, nil
}
