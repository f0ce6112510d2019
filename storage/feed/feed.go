// Package feed says which rows of a stream's source are new: those of a managed [Table], of a [Folder]
// of files, or of a Kafka [Topic].
//
// A [Source] is made from a stored offset, and moves on as rows are taken from it. Whoever takes them
// stores the new offset in the same transaction as their effect. If that does not commit, the source
// is ahead of the truth, and is closed and made again.
package feed

import (
	"context"
	"time"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Source is where a stream's rows come from. It belongs to one goroutine.
type Source interface {
	// Look finds what has arrived. If it is thorough it finds all, and otherwise what is cheap to find.
	Look(ctx context.Context, isThorough bool) error
	Backlog() Backlog
	// Rewind makes all that the source holds new again. Unless it is forced, it fails if some rows that were taken are gone.
	Rewind(ctx context.Context, isForced bool) error
	// Take returns some of what the last look found.
	Take(ctx context.Context, account *memory.Account) (*Increment, error)
	// Offset stands for all that has been taken.
	Offset() metastore.Offset
	Close()
}

// Backlog is what a source has that was not taken yet.
type Backlog struct {
	// Size counts rows, files or records. IsReady says that some can be taken now.
	Size    int64
	IsReady bool
	// Change, unless it is empty, says how rows that were taken have changed, so that the source must be rewound.
	Change string
	// Due, if not zero, is when to look again, though nothing has given notice.
	Due time.Time
}

// Increment is the rows of one source in one micro-batch.
type Increment struct {
	Table catalog.Table
	// Estimate is for planning. Rows counts them, once the table has been scanned.
	Estimate int64
	Rows     func() int64
	// Files are the changes to the record of files read.
	Files []metastore.ReadFile
	// Records is set if the rows are messages.
	Records *Records
}

// Nothing returns an increment without rows.
func Nothing() *Increment { return exactly(&catalog.Rows{}, 0) }

func exactly(table catalog.Table, rows int64) *Increment {
	return &Increment{Table: table, Estimate: rows, Rows: func() int64 { return rows }}
}

// errGone reports that a source cannot be rewound.
func errGone(why string) error {
	return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "%s", why).
		WithHint("REFRESH STREAMING TABLE ... FULL computes the table from what its sources still hold.")
}
