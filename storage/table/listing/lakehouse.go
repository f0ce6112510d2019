package listing

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/parallel"
)

// refuseLakehouse refuses a folder whose files only a log can tell apart, since reading them all
// would bring back rows that were deleted. Where a listing begins, the log may be in a folder above.
func (l *Lister) refuseLakehouse(ctx context.Context, path string, children []vfs.Info) error {
	if l.guard == nil {
		return nil
	}
	for _, child := range children {
		if err := l.refuseMarked(path, child); err != nil {
			return err
		}
	}
	if len(l.above) > 0 || l.table != "" && vfs.IsInside(path, l.table) {
		return nil
	}
	for isBelowTableRoot(filepath.Base(path)) && vfs.Dir(path) != path {
		path = vfs.Dir(path)
		if err := l.RefuseTableRoot(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

// RefuseTableRoot looks for a log without listing a folder, which may hold very many partitions.
func (l *Lister) RefuseTableRoot(ctx context.Context, path string) error {
	markers := []string{"_delta_log", ".hoodie", "metadata"}
	return parallel.On(ctx, vfs.IsRemote(path), len(markers), len(markers), func(i int) error {
		info, err := l.system.Stat(vfs.Join(path, markers[i]))
		if err != nil {
			return unlessUnseen(err)
		}
		return l.refuseMarked(path, info)
	})
}

// unlessUnseen drops the error for a marker that is absent, or that the server may not look for.
func unlessUnseen(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return vfs.Explain(err)
}

// isBelowTableRoot is true of the names that folders within a table have. Iceberg keeps its files under "data".
func isBelowTableRoot(name string) bool {
	_, isKey := hive.ParseKey(name)
	return isKey || name == "data"
}

var transactionalFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(base_\d{7,}|(delete_)?delta_\d{7,}_\d{7,})(_v?\d+)*$`)
})

// refuseMarked refuses a folder if something in it gives a format away.
func (l *Lister) refuseMarked(folder string, child vfs.Info) error {
	var kind string
	switch name := child.Name; {
	case name == "_orc_acid_version" || child.IsFolder && transactionalFolder().MatchString(name):
		kind = "transactional Hive"
	case child.IsFolder && name == "_delta_log":
		kind = "Delta Lake"
	case child.IsFolder && name == ".hoodie":
		kind = "Hudi"
	case child.IsFolder && name == "metadata":
		inside, err := l.system.List(vfs.Join(folder, name))
		if !slices.ContainsFunc(inside, func(info vfs.Info) bool { return strings.Contains(info.Name, ".metadata.json") }) {
			return unlessUnseen(err)
		}
		kind = "Iceberg"
	default:
		return nil
	}
	return sqlerr.Unsupported("reading the %s table at %q", kind, folder).
		WithHint("Its folder also holds rows that were deleted or replaced. Export it as plain files with an engine that knows the format.")
}
