package storage

import (
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hdfs"
	"github.com/emberhouse/emberhouse/storage/s3"
)

// mount gives the warehouse and the allowed paths one spelling each, and mounts the stores that they are on.
func (o *Options) mount() (_ *vfs.Mounts, err error) {
	if o.Warehouse, err = vfs.Parse(o.Warehouse); err != nil {
		return nil, fmt.Errorf("--warehouse: %w", err)
	}
	o.AllowPaths = slices.Clone(o.AllowPaths)
	for i, path := range o.AllowPaths {
		if o.AllowPaths[i], err = vfs.Parse(path); err != nil {
			return nil, fmt.Errorf("--allow-path: %w", err)
		}
	}
	stores := o.Stores
	if stores == nil {
		stores = map[string]vfs.Store{vfs.S3: s3.New(s3.StandardSettings), vfs.HDFS: hdfs.Store{Settings: hdfs.StandardSettings}}
	}
	return vfs.NewMounts(o.System, stores, append(o.AllowPaths, o.Warehouse)...), nil
}
