// Package listing finds the data files at a file, a folder or a glob.
//
// As Spark does, it passes over hidden and empty files, and enters only folders named key=value unless
// it is told to recurse. A [Choice] keeps it out of the partitions that a query does not want. Every path
// that it comes to must pass the guard, and the folder of a lakehouse table is refused.
//
// Start reading at [Lister.AddPattern].
package listing

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// File is a data file that a listing turned up.
type File struct {
	Path string
	// Folder leads to it from where the listing began, and may hold partition keys.
	Folder string
	vfs.Identity
}

// Lister collects the files at some paths. It belongs to one goroutine.
type Lister struct {
	Options
	Found []File

	system vfs.FileSystem
	// guard is nil within the warehouse.
	guard *vfs.Guard
	sight *warehouse.Sight
	// listed has the contents of the remote folders that were listed before their turn.
	listed map[string][]vfs.Info
	// table, if set, is a folder that is known to have no lakehouse's log, in it or above it.
	table string
	// above are the folders being listed, to which a link must not lead back.
	above []vfs.Info
}

// New returns a lister that goes only where a guard allows, and leaves out what a sight hides.
func New(system vfs.FileSystem, guard *vfs.Guard, sight *warehouse.Sight, options Options) *Lister {
	return &Lister{Options: options, system: system, guard: guard, sight: sight, listed: map[string][]vfs.Info{}}
}

// add lists a file or a folder.
func (l *Lister) add(ctx context.Context, path, folder string, info vfs.Info) error {
	if !info.IsFolder {
		if l.picks(info) && !l.sight.Hides(path, info.Identity) {
			l.Found = append(l.Found, File{path, folder, info.Identity})
		}
		return nil
	}
	pick := func(children []vfs.Info) []vfs.Info { return l.worthEntering(folder, children) }
	return l.eachChild(ctx, path, info, pick, func(childPath string, child vfs.Info) error {
		if child.IsFolder && !l.Recursive {
			return l.addChild(ctx, childPath, filepath.Join(folder, child.Name), child)
		}
		return l.addChild(ctx, childPath, folder, child)
	})
}

// worthEntering returns a folder's files, and those of its folders that may hold wanted ones.
func (l *Lister) worthEntering(folder string, children []vfs.Info) []vfs.Info {
	if l.Recursive {
		return children
	}
	children = slices.DeleteFunc(children, func(child vfs.Info) bool { return child.IsFolder && !IsPartitionFolder(child) })
	if l.Choose == nil {
		return children
	}
	var folders []string
	for _, child := range children {
		if child.IsFolder {
			folders = append(folders, filepath.Join(folder, child.Name))
		}
	}
	if folders == nil {
		return children
	}
	chosen, next := l.Choose(folders), -1
	return slices.DeleteFunc(children, func(child vfs.Info) bool {
		if child.IsFolder {
			next++
		}
		return child.IsFolder && !chosen[next]
	})
}

// IsPartitionFolder reports whether a folder is named key=value.
func IsPartitionFolder(info vfs.Info) bool {
	_, isKey := hive.ParseKey(info.Name)
	return isKey && info.IsFolder
}

// addChild lists something in a folder that has passed the guard. Unless it is a link, or is
// reached through one, it takes no system call to check.
func (l *Lister) addChild(ctx context.Context, path, folder string, info vfs.Info) error {
	if l.guard != nil && !info.IsLink && !slices.ContainsFunc(l.above, func(f vfs.Info) bool { return f.IsLink }) && l.guard.Admits(path) {
		return l.add(ctx, path, folder, info)
	}
	return l.AddChecked(ctx, path, folder, info)
}

// AddChecked lists a file or a folder that has been described, if the guard allows it.
func (l *Lister) AddChecked(ctx context.Context, path, folder string, info vfs.Info) error {
	if l.guard != nil {
		if _, err := l.guard.Check(path); err != nil {
			return err
		}
	}
	return l.add(ctx, path, folder, info)
}

// eachChild visits what a folder holds, apart from what is hidden and what pick leaves out.
func (l *Lister) eachChild(ctx context.Context, path string, folder vfs.Info, pick func([]vfs.Info) []vfs.Info, visit func(string, vfs.Info) error) error {
	err := ctx.Err()
	if err == nil && folder.Identity == (vfs.Identity{}) && !vfs.IsRemote(path) {
		folder, err = l.system.Stat(path)
	}
	if err == nil && slices.ContainsFunc(l.above, func(f vfs.Info) bool { return f.Identity == folder.Identity }) {
		return nil
	}
	var children []vfs.Info
	if err == nil {
		children, err = l.list(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return vfs.Explain(err)
	}
	if err := l.refuseLakehouse(ctx, path, children); err != nil {
		return err
	}
	children = pick(slices.DeleteFunc(children, func(child vfs.Info) bool { return hive.IsHidden(child.Name) }))
	if err := l.listAhead(ctx, remoteFoldersAmong(path, children)); err != nil {
		return err
	}
	l.above = append(l.above, folder)
	defer func() { l.above = l.above[:len(l.above)-1] }()
	for _, child := range children {
		if err := visit(vfs.Join(path, child.Name), child); err != nil {
			return err
		}
	}
	return nil
}

// AddIfPresent lists a table's folder, which need not exist.
func (l *Lister) AddIfPresent(ctx context.Context, path, folder string) error {
	if l.guard != nil { // Not even a look may be sent where SQL may not go.
		if _, err := l.guard.Check(path); err != nil {
			return err
		}
	}
	info, err := l.stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return vfs.Explain(err)
	}
	if folder != "" { // The partition was declared with a location of its own.
		return l.add(ctx, path, folder, info)
	}
	return l.addNamed(ctx, path, folder, info)
}

// addNamed lists what a location or a glob names. Under a base path, the folders that lead to it give partition keys.
func (l *Lister) addNamed(ctx context.Context, path, folder string, info vfs.Info) error {
	if l.BasePath == "" {
		return l.AddChecked(ctx, path, folder, info)
	}
	base, err := vfs.Parse(l.BasePath)
	if err == nil {
		base, err = l.guard.Check(base)
	}
	if err != nil {
		return err
	}
	if folder = path; !info.IsFolder {
		folder = vfs.Dir(path)
	}
	if !vfs.IsInside(folder, base) {
		return sqlerr.New(sqlerr.InvalidParameterValue, "%q is not within the basePath %q", path, base)
	}
	return l.AddChecked(ctx, path, strings.TrimPrefix(folder[len(base):], "/"), info)
}

// AddPartitions lists the chosen ones of some partitions that have locations. Their table's has been checked for a lakehouse.
func (l *Lister) AddPartitions(ctx context.Context, table string, partitions []metastore.Partition) error {
	choose := l.Choose
	l.Choose, l.table = nil, table
	if choose != nil && partitions != nil {
		marks, next := choose(metastore.PathsOf(partitions)), -1
		partitions = slices.DeleteFunc(partitions, func(metastore.Partition) bool { next++; return !marks[next] })
	}
	var locations []string
	for _, partition := range partitions {
		locations = append(locations, partition.Location)
	}
	err := l.listAhead(ctx, locations)
	for i := 0; i < len(partitions) && err == nil; i++ {
		err = l.AddIfPresent(ctx, partitions[i].Location, partitions[i].Path)
	}
	return err
}

// Folders returns each file's [File.Folder].
func Folders(found []File) []string {
	folders := make([]string, len(found))
	for i, file := range found {
		folders[i] = file.Folder
	}
	return folders
}
