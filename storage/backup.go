package storage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Backup copies one snapshot of a store, which a server may have open, into an empty folder. The
// copy has its warehouse inside it.
func Backup(ctx context.Context, options Options, destination string) error {
	options.complete()
	if _, err := options.System.Stat(filepath.Join(options.Data, metastoreName)); err != nil {
		return fmt.Errorf("it is not a data folder: %w", err)
	}
	mounts, err := options.mount()
	if err != nil {
		return err
	}
	if err := makeDestination(options, destination); err != nil {
		return err
	}
	return warehouse.Backup(ctx, mounts.For(ctx),
		warehouse.Paths{Root: options.Warehouse, Metastore: filepath.Join(options.Data, metastoreName)},
		warehouse.Paths{Root: filepath.Join(destination, warehouseName), Metastore: filepath.Join(destination, metastoreName)})
}

func makeDestination(options Options, destination string) error {
	if strings.Contains(destination, "://") {
		return errors.New("a backup is a data folder, so it must be on a local disk")
	}
	outside, err := vfs.NewGuard(options.System, []string{"/"}, []string{options.Data, options.Warehouse})
	if err != nil {
		return err
	}
	if destination, err = options.System.Resolve(destination); err != nil {
		return err
	}
	if !outside.Admits(destination) {
		return fmt.Errorf("%s is inside what it is to be a copy of", destination)
	}
	if err := os.MkdirAll(destination, 0o700); err != nil {
		return err
	}
	if present, err := options.System.List(destination); err != nil {
		return err
	} else if len(present) > 0 {
		return fmt.Errorf("%s is not empty", destination)
	}
	return options.System.Sync(filepath.Dir(destination))
}
