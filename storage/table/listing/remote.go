package listing

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/parallel"
)

// stat describes where a listing begins. A remote name without an extension is most likely a folder's,
// so one request serves both to find that out and to list it.
func (l *Lister) stat(path string) (vfs.Info, error) {
	if vfs.IsRemote(path) && filepath.Ext(path) == "" {
		children, err := l.list(path)
		if err == nil {
			l.listed[path] = children
			return vfs.Info{IsFolder: true}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return vfs.Info{}, err
		}
	}
	return l.system.Stat(path)
}

func (l *Lister) list(folder string) ([]vfs.Info, error) {
	if children, found := l.listed[folder]; found {
		delete(l.listed, folder)
		return children, nil
	}
	return l.system.List(folder)
}

// listAhead lists, side by side, the remote ones among some folders that are about to be entered.
func (l *Lister) listAhead(ctx context.Context, folders []string) error {
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !vfs.IsRemote(folder) || l.guard != nil && !l.guard.Admits(folder) })
	listings := make([][]vfs.Info, len(folders))
	err := parallel.OnStore(ctx, len(folders), func(i int) (err error) {
		if listings[i], err = l.system.List(folders[i]); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return vfs.Explain(err)
	})
	for i, children := range listings {
		if children != nil {
			l.listed[folders[i]] = children
		}
	}
	return err
}

func remoteFoldersAmong(parent string, children []vfs.Info) (folders []string) {
	for i := 0; i < len(children) && vfs.IsRemote(parent); i++ {
		if children[i].IsFolder {
			folders = append(folders, vfs.Join(parent, children[i].Name))
		}
	}
	return folders
}
