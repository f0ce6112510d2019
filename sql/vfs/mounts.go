package vfs

import (
	"context"
	"io"
	"strings"

	"github.com/emberhouse/emberhouse/sql/memory"
)

// Mounts are the local disk and the remote stores that a server may use. They are safe for concurrent use.
//
// A URL outside every mounted bucket and namenode is refused without a request, so that nothing a user
// writes can take the server, or its credentials, anywhere else.
type Mounts struct {
	Local  FileSystem
	stores map[string]Store
}

// NewMounts mounts the bucket or namenode of each remote path, on the store for its scheme.
func NewMounts(local FileSystem, storeByScheme map[string]Store, paths ...string) *Mounts {
	m := &Mounts{Local: local, stores: map[string]Store{}}
	for scheme, store := range storeByScheme {
		for _, path := range paths {
			if strings.HasPrefix(path, scheme) {
				m.stores[rootOf(path)] = store
			}
		}
	}
	return m
}

// For returns all the mounts as one file system. The context's end interrupts its remote calls, and those of its files.
func (m *Mounts) For(ctx context.Context) FileSystem { return m.Charging(ctx, nil) }

// Charging is [Mounts.For], and charges an account for the buffers of remote writes.
func (m *Mounts) Charging(ctx context.Context, account *memory.Account) FileSystem {
	return mounted{m, storeSystem{ctx: ctx, account: account}}
}

// OpenKnown opens a remote file whose size, and perhaps version, is known, which takes no request.
func (m *Mounts) OpenKnown(ctx context.Context, url string, known Identity) File {
	return storeFile{storeSystem{ctx: ctx, store: m.storeOf(url)}, url, known}
}

func (m *Mounts) storeOf(url string) Store {
	if store := m.stores[rootOf(url)]; store != nil {
		return store
	}
	return unmounted{}
}

type mounted struct {
	mounts *Mounts
	remote storeSystem
}

func (m mounted) at(path string) FileSystem {
	if !IsRemote(path) {
		return m.mounts.Local
	}
	m.remote.store = m.mounts.storeOf(path)
	return m.remote
}

func (m mounted) Open(path string) (File, error)           { return m.at(path).Open(path) }
func (m mounted) Create(path string) (WritableFile, error) { return m.at(path).Create(path) }
func (m mounted) Stat(path string) (Info, error)           { return m.at(path).Stat(path) }
func (m mounted) List(folder string) ([]Info, error)       { return m.at(folder).List(folder) }
func (m mounted) Resolve(path string) (string, error)      { return m.at(path).Resolve(path) }
func (m mounted) MakeFolder(path string) error             { return m.at(path).MakeFolder(path) }
func (m mounted) Sync(path string) error                   { return m.at(path).Sync(path) }
func (m mounted) Rename(from, to string) error             { return m.at(from).Rename(from, to) }
func (m mounted) Remove(path string) error                 { return m.at(path).Remove(path) }

// unmounted stands for every store that the server was not given.
type unmounted struct{}

func (unmounted) Stat(_ context.Context, url string) (Info, error)   { return Info{}, refusal(url) }
func (unmounted) List(_ context.Context, url string) ([]Info, error) { return nil, refusal(url) }
func (unmounted) Remove(_ context.Context, url string) error         { return refusal(url) }

func (unmounted) Read(_ context.Context, url string, _ Identity, _ []byte, _ int64) error {
	return refusal(url)
}

func (unmounted) Create(_ context.Context, url string, _ *memory.Account) (WritableFile, error) {
	return nil, refusal(url)
}

// Copy writes all of a file to another, which it syncs and closes. Its reads are large, as suits a store.
func Copy(output WritableFile, input File) error {
	const mostRead = 8 << 20
	size := input.Identity().Size
	_, err := io.CopyBuffer(struct{ io.Writer }{output}, io.NewSectionReader(input, 0, size), make([]byte, min(size+1, mostRead)))
	if err == nil {
		err = output.Sync()
	}
	if closeErr := output.Close(); err == nil {
		err = closeErr
	}
	return err
}
