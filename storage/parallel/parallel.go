// Package parallel does many small tasks on files side by side.
//
// The first error, or the end of the context, stops the tasks that have not begun. Work that makes
// only one run is done on the caller's goroutine.
package parallel

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// requestsAtOnce is how many remote folders are listed, or files opened, side by side.
const requestsAtOnce = 32

// OnDisk does n tasks, in runs of a given length. More are under way than there are cores, since some wait for the disk.
func OnDisk(ctx context.Context, n, runLength int, do func(i int) error) error {
	return atOnce(ctx, n, runLength, 2*runtime.GOMAXPROCS(0), do)
}

// OnStore does n tasks that each wait for a remote store.
func OnStore(ctx context.Context, n int, do func(i int) error) error {
	return atOnce(ctx, n, 1, requestsAtOnce, do)
}

// On is [OnStore] for remote files, and otherwise [OnDisk].
func On(ctx context.Context, isRemote bool, n, runLength int, do func(i int) error) error {
	if isRemote {
		return OnStore(ctx, n, do)
	}
	return OnDisk(ctx, n, runLength, do)
}

func atOnce(ctx context.Context, n, runLength, limit int, do func(i int) error) error {
	run := func(ctx context.Context, start int) (err error) {
		defer sqlerr.Recover(&err)
		for i := start; i < min(n, start+runLength) && err == nil; i++ {
			if err = ctx.Err(); err == nil {
				err = do(i)
			}
		}
		return err
	}
	if n <= runLength {
		return run(ctx, 0)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for start := 0; start < n; start += runLength {
		group.Go(func() error { return run(ctx, start) })
	}
	return group.Wait()
}
