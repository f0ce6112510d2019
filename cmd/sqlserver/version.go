package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version has what the go command derived from the clone's tags and commit.
func version() string {
	build, _ := debug.ReadBuildInfo() // Every program that is built as a module has it.
	return fmt.Sprintf("sqlserver (Emberhouse) %s, %s %s/%s", build.Main.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
