package vfs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Guard decides which paths SQL may read or write by name.
type Guard struct {
	system             FileSystem
	allowed, forbidden []string
}

// NewGuard admits whatever is inside an allowed path, unless it is also inside a forbidden one.
// Empty paths are ignored.
func NewGuard(system FileSystem, allowed, forbidden []string) (*Guard, error) {
	guard := &Guard{system: system}
	var err error
	if guard.allowed, err = resolveAll(system, allowed); err != nil {
		return nil, err
	}
	if guard.forbidden, err = resolveAll(system, forbidden); err != nil {
		return nil, err
	}
	return guard, nil
}

func resolveAll(system FileSystem, paths []string) (resolved []string, err error) {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if path, err = system.Resolve(path); err != nil {
			return nil, Explain(err)
		}
		resolved = append(resolved, path)
	}
	return resolved, nil
}

// Check returns the absolute, link-free form of a path that SQL may use. Callers go on with that form.
func (g *Guard) Check(path string) (string, error) {
	resolved, err := g.system.Resolve(path)
	if err != nil {
		// Why a path outside cannot be resolved is not the user's to know.
		if absolute, absErr := filepath.Abs(path); absErr == nil && g.Admits(absolute) {
			return "", Explain(err)
		}
		return "", refusal(path)
	}
	if !g.Admits(resolved) {
		return "", refusal(path)
	}
	return resolved, nil
}

// CheckTree is [Guard.Check] for a path that another program will read or replace whole, with all that is below it.
func (g *Guard) CheckTree(path string) (string, error) {
	resolved, err := g.Check(path)
	if err == nil && slices.ContainsFunc(g.forbidden, func(own string) bool { return IsInside(own, resolved) }) {
		return "", sqlerr.New(sqlerr.InsufficientPrivilege, "path %q holds the server's data folder, warehouse or config file", path).
			WithHint("Name a folder that has only the table's files.")
	}
	return resolved, err
}

// Admits reports whether SQL may use a path that is already absolute and free of links.
func (g *Guard) Admits(resolved string) bool {
	holds := func(root string) bool { return IsInside(resolved, root) }
	return slices.ContainsFunc(g.allowed, holds) && !slices.ContainsFunc(g.forbidden, holds)
}

func refusal(path string) error {
	return sqlerr.New(sqlerr.InsufficientPrivilege, "path %q is outside the allowed paths", path).
		WithHint("Start the server with --allow-path. Its data folder, warehouse and config file are never allowed.")
}

// IsInside reports whether a clean path is root or lies below it.
func IsInside(path, root string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(root, "/"))
	return found && (rest == "" || rest[0] == '/')
}
