package textfile

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// RowCounts has the number of records in each block of some files. A scan that wants no column needs no more.
type RowCounts map[vfs.Identity][]int32

// A Looker returns what a block shows, and its number of records.
type Looker[T any] = func(*vector.Arena, *File, Block) (seen T, rows int, err error)

// survey is one pass over some files.
type survey[T any] struct {
	look  Looker[T]
	merge func(T)
	group *errgroup.Group
	// turn gives the next task the first error so far, once those before it have merged.
	turn chan error
}

// Survey looks at every block of some files, on all cores, and merges what was seen in the files' order.
// The error that it returns is the first in that order.
func Survey[T any](ctx context.Context, files []*File, look Looker[T], merge func(T)) (RowCounts, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // Some of them are waiting for their turn.
	s := &survey[T]{look: look, merge: merge, group: group, turn: make(chan error, 1)}
	s.turn <- nil
	rows := make([][]int32, len(files))
	var startErr error
	for i := 0; i < len(files) && startErr == nil; i++ {
		startErr = s.startFile(ctx, files[i], &rows[i])
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	counts := make(RowCounts, len(files))
	for i, file := range files {
		counts[file.source.Identity] = rows[i]
	}
	return counts, startErr
}

// startFile leaves the reading to the tasks, unless only reading the file shows where its blocks are.
func (s *survey[T]) startFile(ctx context.Context, file *File, rows *[]int32) error {
	if !file.hasKnownParts() {
		return file.walk(ctx, func(a *vector.Arena, block Block) {
			s.start(a, file, rows, func() (Block, error) { return block, nil })
		})
	}
	starts, err := file.Parts()
	for part := 0; part < len(starts)-1 && err == nil; part++ {
		a := vector.NewArena(nil)
		s.start(a, file, rows, func() (Block, error) {
			handle := datafile.NewHandle(file.source)
			defer handle.Close()
			return file.readPart(a, handle, starts, part)
		})
		err = ctx.Err()
	}
	return err
}

// start adds the task of one block, which frees the arena.
func (s *survey[T]) start(a *vector.Arena, file *File, rows *[]int32, read func() (Block, error)) {
	before, after := s.turn, make(chan error, 1)
	s.turn = after
	s.group.Go(func() (err error) {
		defer func() { after <- err }()
		defer sqlerr.Recover(&err)
		seen, count, err := s.lookAt(a, file, read)
		if earlier := <-before; earlier != nil {
			return earlier
		} else if err == nil {
			s.merge(seen)
			*rows = append(*rows, int32(count))
		}
		return err
	})
}

func (s *survey[T]) lookAt(a *vector.Arena, file *File, read func() (Block, error)) (seen T, rows int, err error) {
	defer a.Free()
	block, err := read()
	if err == nil {
		block, err = file.prepare(block)
	}
	if err != nil {
		return seen, 0, file.explain(err)
	}
	return s.look(a, file, block)
}
