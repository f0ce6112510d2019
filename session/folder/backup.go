package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/storage"
)

// Backup copies one snapshot of a data folder, which a server may be using, into a new data folder
// that shares nothing with it. The files of external tables stay where they are.
func Backup(ctx context.Context, options *conf.Options, destination string) error {
	if err := storage.Backup(ctx, storage.Options{Data: options.Data, Warehouse: options.Warehouse}, destination); err != nil {
		return fmt.Errorf("backup of %s: %w", options.Data, err)
	}
	kept, err := os.ReadFile(filepath.Join(options.Data, passwordFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(destination, passwordFile), kept, 0o600)
}
