package spark

import (
	"path/filepath"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

func TestConnectorPathCannotReachTheDataFolder(t *testing.T) {
	root := t.TempDir()
	guard, err := vfs.NewGuard(vfs.Local{}, []string{root}, []string{filepath.Join(root, "server", "data")})
	if err != nil {
		t.Fatal(err)
	}
	resolve := func(path string) error {
		_, err := Connector{CheckTree: guard.CheckTree}.ResolveFile(map[string]string{"path": filepath.Join(root, path)})
		return err
	}
	for path, state := range map[string]sqlerr.State{
		"": sqlerr.InsufficientPrivilege, "server": sqlerr.InsufficientPrivilege, "server/data/x": sqlerr.InsufficientPrivilege,
		"*/data": sqlerr.FeatureNotSupported, "{server,x}": sqlerr.FeatureNotSupported, `serve\r`: sqlerr.FeatureNotSupported,
	} {
		if err := resolve(path); !sqlerr.Is(err, state) {
			t.Errorf("%q: got %v, want %s", path, err, state)
		}
	}
	if err := resolve("server/database"); err != nil {
		t.Error(err)
	}
}
