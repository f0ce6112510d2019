package table

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
)

// requestsAtOnce is how many remote folders are listed, or files opened, side by side.
const requestsAtOnce = 32

func (f *dataFile) isRemote() bool { return f.identity.Device == vfs.RemoteDevice }

// remoteSource reads a file through a buffer. All who open it share what was fetched.
func (l *Library) remoteSource(buffer *fetch.Buffer, file *dataFile) format.Source {
	path := file.Path()
	shared := buffer.File(file.identity, func(ctx context.Context) io.ReaderAt { return l.mounts.OpenKnown(ctx, path, file.identity) })
	return format.Source{Name: path, Identity: file.identity, Open: func() (vfs.File, error) { return shared, nil }, Expect: shared.Expect}
}

// stat describes where a listing begins. A remote name without an extension is most likely a folder's,
// so one request serves both to find that out and to list it.
func (l *lister) stat(path string) (vfs.Info, error) {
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

func (l *lister) list(folder string) ([]vfs.Info, error) {
	if children, found := l.listed[folder]; found {
		delete(l.listed, folder)
		return children, nil
	}
	return l.system.List(folder)
}

// listAhead lists, side by side, the remote ones among some folders that are about to be entered.
func (l *lister) listAhead(ctx context.Context, folders []string) error {
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !vfs.IsRemote(folder) || l.guard != nil && !l.guard.Admits(folder) })
	listings := make([][]vfs.Info, len(folders))
	err := atOnce(ctx, len(folders), 1, requestsAtOnce, func(i int) (err error) {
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
