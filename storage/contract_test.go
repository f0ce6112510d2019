package storage_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	mathrand "math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/emberhouse/emberhouse/integration/outside"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hdfs"
	"github.com/emberhouse/emberhouse/storage/s3"
)

var hdfsFolder = flag.String("hdfs", "", "an hdfs:// URL of a folder in which to test the contract of file systems")

// contract tests what tables need of any file system, in a new folder.
type contract struct {
	*testing.T
	mounts *vfs.Mounts
	vfs.FileSystem
	root string
}

func TestContract(t *testing.T) {
	t.Run("local", func(t *testing.T) { testContract(t, t.TempDir(), nil) })
	t.Run("s3", func(t *testing.T) {
		testContract(t, vfs.S3+outside.S3Bucket, map[string]vfs.Store{vfs.S3: s3.New(needS3(t).Settings)})
	})
	t.Run("hdfs", func(t *testing.T) {
		if *hdfsFolder == "" {
			t.Skip("give -hdfs hdfs://HOST:PORT/FOLDER")
		}
		testContract(t, *hdfsFolder, map[string]vfs.Store{vfs.HDFS: hdfs.Store{Settings: hdfs.StandardSettings}})
	})
}

func testContract(t *testing.T, parent string, stores map[string]vfs.Store) {
	mounts := vfs.NewMounts(vfs.Local{}, stores, parent)
	for name, test := range map[string]func(contract){
		"ranges": contract.testRanges, "listing": contract.testListing, "long listing": contract.testLongListing,
		"missing": contract.testMissing, "identity": contract.testIdentity, "remote promises": contract.testRemotePromises,
	} {
		t.Run(name, func(t *testing.T) { test(contract{t, mounts, mounts.For(t.Context()), vfs.Join(parent, rand.Text())}) })
	}
}

func (c contract) must(errs ...error) {
	c.Helper()
	if err := errors.Join(errs...); err != nil {
		c.Fatal(err)
	}
}

func (c contract) at(name string) string { return vfs.Join(c.root, name) }

func (c contract) write(name string, data []byte) error {
	if err := c.MakeFolder(vfs.Dir(c.at(name))); err != nil {
		return err
	}
	file, err := c.Create(c.at(name))
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func (c contract) names(folder string) string {
	infos, err := c.List(c.at(folder))
	c.must(err)
	var names []string
	for _, info := range infos {
		names = append(names, info.Name+map[bool]string{true: "/"}[info.IsFolder])
	}
	return strings.Join(names, ",")
}

func (c contract) testRanges() {
	for _, size := range []int{0, 1, 8 << 20, 17<<20 + 3} { // Those end within, at and past parts of an upload.
		data, name := make([]byte, size), fmt.Sprint(size)
		_, _ = mathrand.NewChaCha8([32]byte{}).Read(data)
		c.must(c.write(name, data))
		file, err := c.Open(c.at(name))
		c.must(err)
		for _, r := range [][2]int{{0, size}, {size / 2, size / 3}, {max(size-1, 0), 5}, {size, 1}, {size + 9, 1}} {
			got, want := make([]byte, r[1]), data[min(r[0], size):min(r[0]+r[1], size)]
			n, err := file.ReadAt(got, int64(r[0]))
			if !bytes.Equal(got[:n], want) || (len(want) < r[1]) != errors.Is(err, io.EOF) || len(want) == r[1] && err != nil {
				c.Errorf("%d bytes from %d of %d gave %d, %v", r[1], r[0], size, n, err)
			}
		}
		c.must(file.Close())
	}
}

func (c contract) testListing() {
	for _, name := range []string{"t/b", "t/k=a%2Fb/x", "t/a b+é&<", "t/k=1/deep/x", "t2/x", "t.x"} {
		c.must(c.write(name, []byte("abc")))
	}
	if got, want := c.names("t"), "a b+é&<,b,k=1/,k=a%2Fb/"; got != want {
		c.Errorf("got %s, want %s", got, want)
	}
	for name, isFolder := range map[string]bool{"t": true, "t/k=a%2Fb": true, "t/k=1": true, "t/k=a%2Fb/x": false, "t/a b+é&<": false} {
		if info, err := c.Stat(c.at(name)); err != nil || info.IsFolder != isFolder || !strings.HasSuffix(name, info.Name) {
			c.Errorf("%s is %+v, %v", name, info, err)
		}
	}
	if _, err := c.Open(c.at("t")); err == nil {
		c.Error("a folder was opened")
	}
}

func (c contract) testLongListing() {
	const count = 1010 // S3 and HDFS both list 1,000 at a time.
	var group errgroup.Group
	group.SetLimit(8)
	var want []string
	for i := range count {
		name := fmt.Sprintf("%04d", i)
		want = append(want, name)
		group.Go(func() error { return c.write(name, nil) })
	}
	if c.must(group.Wait()); c.names("") != strings.Join(want, ",") {
		c.Errorf("got %s", c.names(""))
	}
}

func (c contract) testMissing() {
	c.must(c.write("gone", []byte("x")), c.write("gone-not", []byte("x")), c.Remove(c.at("gone")))
	_, statErr := c.Stat(c.at("gone"))
	_, openErr := c.Open(c.at("gone"))
	_, listErr := c.List(c.at("gone"))
	for i, err := range []error{statErr, openErr, listErr, c.Remove(c.at("gone"))} {
		if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), c.at("gone")) {
			c.Errorf("call %d gave %v", i, err)
		}
	}
}

func (c contract) testIdentity() {
	c.must(c.write("file", []byte("one")))
	before, statErr := c.Stat(c.at("file"))
	listed, listErr := c.List(c.root)
	file, err := c.Open(c.at("file"))
	c.must(statErr, listErr, err, c.Remove(c.at("file")), c.write("file", []byte("two")))
	defer file.Close()
	after, err := c.Stat(c.at("file"))
	if c.must(err); before.Identity != listed[0].Identity || before.Identity != file.Identity() || before.Identity == after.Identity {
		c.Errorf("before %v, listed %v, opened %v, after %v", before, listed[0], file.Identity(), after)
	}
	got := make([]byte, 3)
	if _, err := file.ReadAt(got, 0); string(got) != "one" && !errors.Is(err, vfs.ErrChanged) {
		c.Errorf("a file that was replaced gave %q, %v", got, err)
	}
}

func (c contract) testRemotePromises() {
	if !vfs.IsRemote(c.root) {
		c.Skip("a disk makes none")
	}
	c.must(c.write("file", []byte("old")))
	unfinished, err := c.Create(c.at("file"))
	c.must(err)
	_, err = unfinished.Write(make([]byte, 9<<20))
	c.must(err, unfinished.Close())
	if info, err := c.Stat(c.at("file")); err != nil || info.Size != 3 || c.names("") != "file" {
		c.Errorf("a write that was not synced left %+v, %v among %s", info, err, c.names(""))
	}
	ended, cancel := context.WithCancel(c.Context())
	cancel()
	if _, err := c.mounts.For(ended).Stat(c.at("file")); !sqlerr.Is(err, sqlerr.QueryCanceled) {
		c.Errorf("a context that had ended gave %v", err)
	}
}
