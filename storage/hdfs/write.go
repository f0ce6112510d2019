package hdfs

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"time"

	hadoop "github.com/colinmarc/hdfs/v2"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// unfinishedSuffix is what "hdfs dfs -put" adds to the name of a file until it is whole.
const unfinishedSuffix = "._COPYING_"

// newFile is a file that is being written.
type newFile struct {
	client *hadoop.Client
	// disconnect closes the connections to datanodes, which a writer that is given up leaves open.
	disconnect context.CancelFunc
	path       string
	writer     *hadoop.FileWriter
	isInPlace  bool
}

// Create implements [vfs.Store]. The client's buffer is too small to be worth charging.
func (s Store) Create(ctx context.Context, url string, _ *memory.Account) (_ vfs.WritableFile, err error) {
	f := &newFile{}
	ctx, f.disconnect = context.WithCancel(ctx)
	if f.client, f.path, err = s.connect(ctx, url); err != nil {
		f.disconnect()
		return nil, err
	}
	if err = f.client.MkdirAll(path.Dir(f.path), 0o755); err == nil {
		_ = f.client.Remove(f.path + unfinishedSuffix) // One that a crash left is in the way, and Create says so.
		f.writer, err = f.client.Create(f.path + unfinishedSuffix)
	}
	if err != nil {
		return nil, errors.Join(withoutPath(err), f.Close())
	}
	return f, nil
}

func (f *newFile) Write(data []byte) (int, error) {
	n, err := f.writer.Write(data)
	return n, withoutPath(err)
}

// Sync gives the file its name. Nothing more can be written.
func (f *newFile) Sync() error {
	if f.isInPlace {
		return fs.ErrClosed
	}
	err := f.writer.Hsync()
	if err == nil {
		err = f.complete()
	}
	if err == nil {
		err = f.client.Rename(f.path+unfinishedSuffix, f.path)
	}
	f.isInPlace = err == nil
	return withoutPath(err)
}

// complete closes the file, which the namenode allows only once the datanodes have reported its last block.
func (f *newFile) complete() error {
	const firstPause, longestPause = 10 * time.Millisecond, time.Second
	const attempts = 30
	err := f.writer.Close()
	for attempt := 0; hadoop.IsErrReplicating(err) && attempt < attempts; attempt++ {
		time.Sleep(min(firstPause<<attempt, longestPause))
		err = f.writer.Close()
	}
	return err
}

// Close drops a file that was not synced.
func (f *newFile) Close() error {
	defer f.disconnect()
	if f.writer != nil && !f.isInPlace {
		_ = f.client.Remove(f.path + unfinishedSuffix) // Removing the file tries again.
	}
	_ = f.client.Close() // What it did is done.
	return nil
}
