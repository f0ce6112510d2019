package folder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// lockFile is in the data folder. While a server holds it, it has that server's address.
const lockFile = "lock"

// InUseError says that another process holds a data folder.
type InUseError struct {
	Folder string
	// Address is where that process serves the PostgreSQL protocol. It is empty if it does not, or not yet.
	Address string
}

func (e *InUseError) Error() string {
	return fmt.Sprintf("data folder %s is in use by another server: stop that one, or choose another folder with --data", e.Folder)
}

// takeLock takes a lock that the system drops when the process ends, however it ends.
func takeLock(folder string) (*flock.Flock, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	lock := flock.New(filepath.Join(folder, lockFile))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("--data: %w", err)
	case !locked:
		address, err := os.ReadFile(lock.Path())
		return nil, errors.Join(&InUseError{Folder: folder, Address: strings.TrimSpace(string(address))}, err)
	}
	if err := os.Truncate(lock.Path(), 0); err != nil { // It has the last server's address.
		return nil, errors.Join(fmt.Errorf("--data: %w", err), lock.Unlock())
	}
	return lock, nil
}
