package vfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Store is a remote place for files, which it knows by their URLs. Nothing in it is ever moved, and a folder
// exists by having files. Each call ends soon after its context does. It is safe for concurrent use.
//
// Only a path that is surely absent gives fs.ErrNotExist: a missing bucket or a lost connection does not.
type Store interface {
	// Stat and List fill in an identity's Size, Modified and Version.
	Stat(ctx context.Context, url string) (Info, error)
	List(ctx context.Context, url string) ([]Info, error)
	// Read fills all of out. It fails with [ErrChanged] unless the file has the known size, and version if that is set.
	Read(ctx context.Context, url string, known Identity, out []byte, offset int64) error
	// Create returns a file that appears whole at its Sync, in the place of any that has its name, or else
	// not at all. Its buffers are charged to the account, which may be nil.
	Create(ctx context.Context, url string, account *memory.Account) (WritableFile, error)
	// Remove removes a file. If there is none, it removes what an unfinished write left, and gives fs.ErrNotExist.
	Remove(ctx context.Context, url string) error
}

// ErrChanged says that a file is no longer the one that was listed.
var ErrChanged error = sqlerr.New(sqlerr.SerializationFailure, "it changed while it was being read")

// storeSystem is a store as one statement uses it.
type storeSystem struct {
	ctx     context.Context //nolint:containedctx // A file's reads and writes take none of their own.
	store   Store
	account *memory.Account
}

// failure names the path in a store's error. If the context has ended, that is the error.
func (s storeSystem) failure(operation, url string, err error) error {
	switch {
	case err == nil:
		return nil
	case s.ctx.Err() != nil:
		return sqlerr.From(s.ctx.Err())
	case errors.Is(err, ErrChanged):
		return err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New(err.Error()) // No reader may take the end of a connection for the end of a file.
	}
	named := &fs.PathError{Op: operation, Path: url, Err: err}
	if known, ok := errors.AsType[*sqlerr.Error](err); ok {
		return sqlerr.New(known.State, "%w", named).WithHint("%s", known.Hint)
	}
	return Explain(named)
}

// identify ties an identity to its path, since some stores give many files one version.
func identify(url string, info Info) Info {
	info.Device, info.Inode = RemoteDevice, xxh3.HashString(url)
	return info
}

func (s storeSystem) Stat(url string) (Info, error) {
	info, err := s.store.Stat(s.ctx, url)
	if err != nil {
		return Info{}, s.failure("stat", url, err)
	}
	info.Name = url[strings.LastIndexByte(url, '/')+1:]
	return identify(url, info), nil
}

func (s storeSystem) List(folder string) ([]Info, error) {
	infos, err := s.store.List(s.ctx, folder)
	if err != nil {
		return nil, s.failure("list", folder, err)
	}
	// A key such as a//b or a/../b has no path of its own.
	infos = slices.DeleteFunc(infos, func(info Info) bool { return info.Name == "" || info.Name == "." || info.Name == ".." })
	for i, info := range infos {
		infos[i] = identify(folder+"/"+info.Name, info)
	}
	slices.SortStableFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return infos, nil
}

func (s storeSystem) Open(url string) (File, error) {
	info, err := s.Stat(url)
	if err != nil {
		return nil, err
	}
	if info.IsFolder {
		return nil, s.failure("open", url, errNotRegular)
	}
	return storeFile{s, url, info.Identity}, nil
}

func (s storeSystem) Create(url string) (WritableFile, error) {
	file, err := s.store.Create(s.ctx, url, s.account)
	if err != nil {
		return nil, s.failure("create", url, err)
	}
	return storeWritableFile{file, s, url}, nil
}

func (s storeSystem) Remove(url string) error {
	return s.failure("remove", url, s.store.Remove(s.ctx, url))
}

func (s storeSystem) Rename(from, _ string) error {
	return s.failure("rename", from, errors.ErrUnsupported)
}

func (storeSystem) Resolve(url string) (string, error) { return Join(url), nil }
func (storeSystem) MakeFolder(string) error            { return nil }
func (storeSystem) Sync(string) error                  { return nil }

type storeFile struct {
	system   storeSystem
	url      string
	identity Identity
}

func (f storeFile) Identity() Identity { return f.identity }
func (f storeFile) Close() error       { return nil }

func (f storeFile) ReadAt(out []byte, offset int64) (int, error) {
	n := int(max(0, min(int64(len(out)), f.identity.Size-offset)))
	if n > 0 {
		if err := f.system.store.Read(f.system.ctx, f.url, f.identity, out[:n], offset); err != nil {
			return 0, f.system.failure("read", f.url, err)
		}
	}
	if n < len(out) {
		return n, io.EOF
	}
	return n, nil
}

type storeWritableFile struct {
	WritableFile
	system storeSystem
	url    string
}

func (f storeWritableFile) Write(data []byte) (int, error) {
	n, err := f.WritableFile.Write(data)
	return n, f.system.failure("write", f.url, err)
}

func (f storeWritableFile) Sync() error {
	return f.system.failure("write", f.url, f.WritableFile.Sync())
}
