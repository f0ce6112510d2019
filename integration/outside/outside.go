// Package outside finds and starts the other programs that tests and benchmarks run beside ours.
//
// Each server listens on loopback, keeps its files in a folder that it is given, and has a file here.
// Programs come from Debian's packages, or from the conda-forge environments that .ci/install makes.
package outside

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// ErrMissing says that a program is not installed.
var ErrMissing = errors.New("is not installed (.ci/install installs it)")

// Program finds a program on PATH.
func Program(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s %w", name, ErrMissing)
	}
	return path, nil
}

// Environment returns the folder of a conda environment: spark, seaweedfs or opensearch.
// They lie in $EMBERHOUSE_TOOLS, or else in emberhouse/tools under the user's cache folder.
func Environment(name string) (string, error) {
	tools := os.Getenv("EMBERHOUSE_TOOLS")
	if tools == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		tools = filepath.Join(cache, "emberhouse", "tools")
	}
	folder := filepath.Join(tools, name)
	if _, err := os.Stat(filepath.Join(folder, "conda-meta")); err != nil {
		return "", fmt.Errorf("%s %w", name, ErrMissing)
	}
	return folder, nil
}

// Need ends a test on an error. A missing program only skips it, unless CI is set.
func Need(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrMissing) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
