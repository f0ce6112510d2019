// Package folder keeps what a data folder has besides the metastore and the warehouse: the lock that lets one
// server at a time hold it, the first user's password, and room for spilled rows and uploads.
//
// A server starts with [Take]. [Backup] and [ResetPassword] work on a folder without one.
package folder

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A Folder is a data folder that this process holds.
type Folder struct {
	// Spill is for files that lose their names as soon as they are made, so that even a crash leaves nothing to clear.
	Spill string

	uploads string
	lock    *flock.Flock
}

// Take holds a data folder, making it if need be, and removes the uploads that a crash left there.
func Take(path string) (*Folder, error) {
	lock, err := takeLock(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{Spill: filepath.Join(path, "spill"), uploads: filepath.Join(path, "console-uploads"), lock: lock}
	if err := cmp.Or(os.MkdirAll(f.Spill, 0o700), os.RemoveAll(f.uploads)); err != nil {
		return nil, errors.Join(err, f.Release())
	}
	return f, nil
}

// Release lets another process take the folder.
func (f *Folder) Release() error { return f.lock.Unlock() }

// Announce tells those who find the folder in use where to connect instead.
func (f *Folder) Announce(address string) error {
	return os.WriteFile(f.lock.Path(), []byte(address+"\n"), 0o600)
}

// Receive stores an upload. It returns the path of the file that it made, even with an error.
func (f *Folder) Receive(data io.Reader, ending string) (path string, err error) {
	if err := os.MkdirAll(f.uploads, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(f.uploads, "upload-*"+ending)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, data)
	return file.Name(), errors.Join(err, file.Close())
}
