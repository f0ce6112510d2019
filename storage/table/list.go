package table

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
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// foundFile is a data file that a listing turned up.
type foundFile struct {
	path string
	// folder leads to it from where the listing began, and may hold partition keys.
	folder   string
	identity vfs.Identity
}

// lister finds the data files at a path. As Spark does, it passes over hidden and empty files, and
// enters only folders named key=value unless it is told to recurse.
type lister struct {
	system vfs.FileSystem
	// guard is nil within the warehouse.
	guard   *vfs.Guard
	sight   *warehouse.Sight
	options options
	// listed has the contents of the remote folders that were listed before their turn.
	listed map[string][]vfs.Info
	// table, if set, is a folder that is known to have no lakehouse's log, in it or above it.
	table string
	// keepsEmpty finds files without bytes too.
	keepsEmpty bool
	found      []foundFile
	// above are the folders being listed, to which a link must not lead back.
	above []vfs.Info
	// choose, if set, is given the partition folders that are side by side, and marks those to enter.
	choose func(folders []string) []bool
}

func (l *Library) newLister(ctx context.Context, options options) lister {
	return lister{system: l.mounts.For(ctx), guard: l.guard, sight: l.warehouse.Look(), options: options, listed: map[string][]vfs.Info{}}
}

// add lists a file or a folder.
func (l *lister) add(ctx context.Context, path, folder string, info vfs.Info) error {
	if !info.IsFolder {
		if l.options.picks(info) && (info.Size > 0 || l.keepsEmpty) && !l.sight.Hides(path, info.Identity) {
			l.found = append(l.found, foundFile{path, folder, info.Identity})
		}
		return nil
	}
	pick := func(children []vfs.Info) []vfs.Info { return l.worthEntering(folder, children) }
	return l.eachChild(ctx, path, info, pick, func(childPath string, child vfs.Info) error {
		if child.IsFolder && !l.options.recursive {
			return l.addChild(ctx, childPath, filepath.Join(folder, child.Name), child)
		}
		return l.addChild(ctx, childPath, folder, child)
	})
}

// worthEntering returns a folder's files, and those of its folders that may hold wanted ones.
func (l *lister) worthEntering(folder string, children []vfs.Info) []vfs.Info {
	if l.options.recursive {
		return children
	}
	children = slices.DeleteFunc(children, func(child vfs.Info) bool { return child.IsFolder && !isPartitionFolder(child) })
	if l.choose == nil {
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
	chosen, next := l.choose(folders), -1
	return slices.DeleteFunc(children, func(child vfs.Info) bool {
		if child.IsFolder {
			next++
		}
		return child.IsFolder && !chosen[next]
	})
}

func isPartitionFolder(info vfs.Info) bool {
	_, isKey := hive.ParseKey(info.Name)
	return isKey && info.IsFolder
}

// addChild lists something in a folder that has passed the guard. Unless it is a link, or is
// reached through one, it takes no system call to check.
func (l *lister) addChild(ctx context.Context, path, folder string, info vfs.Info) error {
	if l.guard != nil && !info.IsLink && !slices.ContainsFunc(l.above, func(f vfs.Info) bool { return f.IsLink }) && l.guard.Admits(path) {
		return l.add(ctx, path, folder, info)
	}
	return l.addChecked(ctx, path, folder, info)
}

func (l *lister) addChecked(ctx context.Context, path, folder string, info vfs.Info) error {
	if l.guard != nil {
		if _, err := l.guard.Check(path); err != nil {
			return err
		}
	}
	return l.add(ctx, path, folder, info)
}

// eachChild visits what a folder holds, apart from what is hidden and what pick leaves out.
func (l *lister) eachChild(ctx context.Context, path string, folder vfs.Info, pick func([]vfs.Info) []vfs.Info, visit func(string, vfs.Info) error) error {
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

// addIfPresent lists a table's folder, which need not exist.
func (l *lister) addIfPresent(ctx context.Context, path, folder string) error {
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
func (l *lister) addNamed(ctx context.Context, path, folder string, info vfs.Info) error {
	if l.options.basePath == "" {
		return l.addChecked(ctx, path, folder, info)
	}
	base, err := vfs.Parse(l.options.basePath)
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
	return l.addChecked(ctx, path, strings.TrimPrefix(folder[len(base):], "/"), info)
}

// addPattern lists a file, a folder or a glob.
func (l *lister) addPattern(ctx context.Context, pattern string) error {
	levels := strings.Split(pattern, "/")
	fixed := slices.IndexFunc(levels, func(level string) bool { return strings.ContainsAny(level, "*?[{") })
	if fixed < 0 || l.exists(pattern) {
		fixed = len(levels)
	}
	start := strings.Join(levels[:fixed], "/")
	if fixed == 1 && start == "" {
		start = "/"
	}
	start, err := l.guard.Check(start)
	if err != nil {
		return err
	}
	info, err := l.stat(start)
	if err != nil {
		return vfs.Explain(err)
	}
	return l.match(ctx, start, "", info, slices.DeleteFunc(levels[fixed:], func(level string) bool { return level == "" }))
}

// exists reports whether a path that looks like a glob is the name of something.
func (l *lister) exists(path string) bool {
	if vfs.IsRemote(path) && !l.guard.Admits(path) {
		return false
	}
	_, err := l.system.Stat(path)
	return err == nil
}

// match follows the levels of a glob from a path. Only the folders that ** passes through give partition keys.
func (l *lister) match(ctx context.Context, path, folder string, info vfs.Info, levels []string) error {
	switch {
	case len(levels) == 0:
		return l.addNamed(ctx, path, folder, info)
	case !info.IsFolder:
		return nil
	}
	if _, err := l.guard.Check(path); err != nil {
		if info.IsLink {
			return err
		}
		return nil // It is the server's own folder, which a wildcard is not asking for.
	}
	rest, anyDepth := levels[1:], levels[0] == "**"
	if anyDepth && len(rest) > 0 {
		if err := l.match(ctx, path, folder, info, rest); err != nil {
			return err
		}
	}
	pick := func(children []vfs.Info) []vfs.Info {
		return slices.DeleteFunc(children, func(child vfs.Info) bool { return !anyDepth && !matchesLevel(levels[0], child.Name) })
	}
	return l.eachChild(ctx, path, info, pick, func(childPath string, child vfs.Info) error {
		switch {
		case anyDepth && child.IsFolder:
			return l.match(ctx, childPath, filepath.Join(folder, child.Name), child, levels)
		case !anyDepth || len(rest) == 0:
			return l.match(ctx, childPath, folder, child, rest)
		}
		return nil
	})
}

// matchesLevel matches a name to a pattern that may have one group of alternatives, such as {a,b}.
func matchesLevel(pattern, name string) bool {
	before, rest, opens := strings.Cut(pattern, "{")
	choices, after, closes := strings.Cut(rest, "}")
	if !opens || !closes {
		before, choices, after = pattern, "", ""
	}
	return slices.ContainsFunc(strings.Split(choices, ","), func(choice string) bool {
		matched, _ := filepath.Match(before+choice+after, name)
		return matched
	})
}

// CheckPath returns the absolute form of a path that SQL may use.
func (l *Library) CheckPath(path string) (string, error) {
	path, err := vfs.Parse(path)
	if err != nil {
		return "", err
	}
	return l.guard.Check(path)
}

// CheckTree is [Library.CheckPath] for a path of which everything below will be used too.
func (l *Library) CheckTree(path string) (string, error) {
	path, err := vfs.Parse(path)
	if err != nil {
		return "", err
	}
	return l.guard.CheckTree(path)
}
