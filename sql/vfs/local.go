package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// Local is the machine's own file system.
type Local struct{}

var errNotRegular = errors.New("not a regular file")

type localFile struct {
	*os.File
	identity Identity
}

func (f localFile) Identity() Identity { return f.identity }

// Open implements [FileSystem]. It refuses anything but a regular file.
func (Local) Open(path string) (File, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	var stat unix.Stat_t
	if err = unix.Fstat(int(file.Fd()), &stat); err == nil && stat.Mode&unix.S_IFMT != unix.S_IFREG {
		err = errNotRegular
	}
	if err != nil {
		return nil, errors.Join(&fs.PathError{Op: "open", Path: path, Err: err}, file.Close())
	}
	return localFile{file, identityOf(&stat)}, nil
}

// Create implements [FileSystem].
func (Local) Create(path string) (WritableFile, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat implements [FileSystem].
func (Local) Stat(path string) (Info, error) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	isLink := err == nil && stat.Mode&unix.S_IFMT == unix.S_IFLNK
	if isLink {
		err = unix.Stat(path, &stat)
	}
	if err != nil {
		return Info{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	isFolder := stat.Mode&unix.S_IFMT == unix.S_IFDIR
	return Info{Name: filepath.Base(path), IsFolder: isFolder, IsLink: isLink, Identity: identityOf(&stat)}, nil
}

func identityOf(stat *unix.Stat_t) Identity {
	return Identity{
		Device:   uint64(stat.Dev), //nolint:unconvert // Its width differs between systems.
		Inode:    stat.Ino,
		Size:     stat.Size,
		Modified: stat.Mtim.Nano(),
		Changed:  stat.Ctim.Nano(),
	}
}

// List implements [FileSystem]. It leaves out broken links, and names that vanish meanwhile.
func (l Local) List(folder string) ([]Info, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	infos := make([]Info, 0, len(entries))
	for _, entry := range entries {
		if entry.IsDir() {
			infos = append(infos, Info{Name: entry.Name(), IsFolder: true})
			continue
		}
		info, err := l.Stat(filepath.Join(folder, entry.Name()))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENOTDIR) {
			continue
		} else if err != nil {
			return nil, err
		}
		infos = append(infos, info)
	}
	return infos, nil
}

// Resolve implements [FileSystem].
func (l Local) Resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved, nil
	}
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: err}
	}
	if _, linkErr := os.Readlink(path); linkErr == nil {
		return "", err // A broken link could come to point anywhere.
	}
	parent, err := l.Resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// MakeFolder implements [FileSystem].
func (Local) MakeFolder(path string) error { return os.MkdirAll(path, 0o777) }

// Sync implements [FileSystem].
func (Local) Sync(path string) error {
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(opened.Sync(), opened.Close())
}

// Rename implements [FileSystem].
func (Local) Rename(from, to string) error { return os.Rename(from, to) }

// SlowToFree is the size from which giving a file's space back, page by page, would hold up a result or a cancel.
const SlowToFree = 32 << 20

// Remove implements [FileSystem]. A large file's name goes at once, and its space in the background.
func (Local) Remove(path string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() > SlowToFree {
		if held, err := os.Open(path); err == nil {
			defer func() { go held.Close() }()
		}
	}
	return os.Remove(path)
}
