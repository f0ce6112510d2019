package listing

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// AddPattern lists a file, a folder or a glob.
func (l *Lister) AddPattern(ctx context.Context, pattern string) error {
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
	if err = vfs.Explain(err); sqlerr.Is(err, sqlerr.UndefinedFile) {
		return missing(start)
	} else if err != nil {
		return err
	}
	return l.match(ctx, start, "", info, slices.DeleteFunc(levels[fixed:], func(level string) bool { return level == "" }))
}

// missing is the error for a path that leads nowhere.
func missing(path string) error {
	err := sqlerr.New(sqlerr.UndefinedFile, "could not read %q: %w", path, fs.ErrNotExist)
	if vfs.IsRemote(path) {
		return err
	}
	return err.WithHint(`Through a server, a path is on the server's disk. To send a file from yours, use psql's \copy or the console's upload.`)
}

// exists reports whether a path that looks like a glob is the name of something.
func (l *Lister) exists(path string) bool {
	if vfs.IsRemote(path) && !l.guard.Admits(path) {
		return false
	}
	_, err := l.system.Stat(path)
	return err == nil
}

// match follows the levels of a glob from a path. Only the folders that ** passes through give partition keys.
func (l *Lister) match(ctx context.Context, path, folder string, info vfs.Info, levels []string) error {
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
