package vfs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestGuard(t *testing.T) {
	root := t.TempDir()
	at := func(path string) string { return root + "/" + path }
	must(t, os.MkdirAll(at("open/data"), 0o700), os.MkdirAll(at("opened"), 0o700),
		os.Symlink(at("opened"), at("open/out")), os.Symlink(at("open/data"), at("open/private")),
		os.Symlink(at("open"), at("in")), os.Symlink(at("opened/missing"), at("open/broken")))
	guard, err := vfs.NewGuard(vfs.Local{}, []string{at("open")}, []string{at("open/data"), ""})
	must(t, err)
	for path, want := range map[string]bool{
		"open": true, "open/new/file": true, "in/file": true, "open/database": true,
		"opened": false, "open/../opened": false, "open/out/file": false, "open/data": false,
		"open/data/file": false, "open/private/file": false, "open/broken": false, "open/broken/file": false, "": false,
	} {
		if _, err := guard.Check(at(path)); (err == nil) != want {
			t.Errorf("Check(%q) = %v, want allowed = %v", path, err, want)
		}
	}
}

func TestALinkToItselfIsBroken(t *testing.T) {
	folder := t.TempDir()
	loop := filepath.Join(folder, "loop")
	must(t, os.Symlink(loop, loop), os.WriteFile(filepath.Join(folder, "file"), nil, 0o600))
	if found, err := (vfs.Local{}).List(folder); err != nil || len(found) != 1 {
		t.Errorf("List gave %v, %v", found, err)
	}
	if _, err := (vfs.Local{}).Resolve(loop); !sqlerr.Is(vfs.Explain(err), sqlerr.IOError) {
		t.Errorf("Resolve gave %v", err)
	}
}

func TestIdentityFollowsContents(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte("one"), 0o600))
	file, err := vfs.Local{}.Open(path)
	must(t, err)
	defer file.Close()
	before, err := vfs.Local{}.Stat(path)
	must(t, err, os.WriteFile(path+".new", []byte("two"), 0o600), os.Rename(path+".new", path))
	after, err := vfs.Local{}.Stat(path)
	must(t, err)
	if before.Identity != file.Identity() || before.Identity == after.Identity {
		t.Errorf("opened %v, before %v, after %v", file.Identity(), before.Identity, after.Identity)
	}
	if _, err := (vfs.Local{}).Create(path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("Create over a file: %v", err)
	}
}

func TestFaultyFailsTheChosenCall(t *testing.T) {
	system := vfs.NewFaulty(vfs.Local{})
	system.Fail(1, 1)
	file, err := system.Create(filepath.Join(t.TempDir(), "file"))
	must(t, err)
	if _, err := file.Write([]byte("x")); !sqlerr.Is(vfs.Explain(err), sqlerr.IOError) {
		t.Errorf("the second call gave %v", err)
	}
	must(t, file.Sync(), file.Close())
	if failures := system.Fail(0, 0); failures != 1 {
		t.Errorf("%d calls failed", failures)
	}
}

func TestALargeFileLosesItsNameAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, nil, 0o600), os.Truncate(path, vfs.SlowToFree+1), vfs.Local{}.Remove(path))
	if err := (vfs.Local{}).Remove(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("removing it again gave %v", err)
	}
}
