package catalog

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Shareable is a table whose files another engine may read in our place.
type Shareable interface {
	// ScanBytes is the size of the files that a scan would open.
	ScanBytes(ctx context.Context, request ScanRequest) (int64, error)
	// Share describes those files, or says what keeps another engine from finding the table's rows in them.
	Share(ctx context.Context, request ScanRequest) (groups []FileGroup, obstacle string, err error)
}

// FileGroup is some files in which each of a request's columns is found in the same way.
type FileGroup struct {
	// Format is "parquet" or "orc".
	Format  string
	Origins []Origin
	// Keys are the key=value folders between the loan's base and each file, outermost first.
	Keys []types.Field
	// Lend keeps the files at some paths until the loan is returned.
	Lend func(ctx context.Context) (Loan, error)
}

// Origin is where a column's values come from.
type Origin struct {
	// Field is a column of the files, or one of the group's keys. Its type may be narrower than the table's.
	types.Field
	// Constant, if not nil, is the one value of every row instead.
	Constant *vector.Vector
}

// Loan is some files that stay where they are.
type Loan struct {
	Base string
	// Paths are files below Base, or folders that hold nothing else.
	Paths  []string
	Return func()
}

// FileOrder asks another engine to write a query's rows as Parquet files.
type FileOrder struct {
	// Folder does not exist yet. A file named [FinishedMark] says that it is complete.
	Folder string
	// Columns follow the query's result.
	Columns []OrderedColumn
	// Keys are the positions of the columns that go into folders instead of files, outermost first. A folder is
	// named for its key's place in this list, from zero, and its value after [KeyMark], as in 0=v2024.
	Keys []int
	// Compression is empty for the engine's own choice.
	Compression string
	RowsPerFile int
}

// OrderedColumn is a column to write.
type OrderedColumn struct {
	types.Field
	ID int32
	// IfNull, if not nil, is the error for a NULL.
	IfNull error
}

const (
	// FinishedMark is what Hadoop's committers write once they have moved in the files of every successful task.
	FinishedMark = "_SUCCESS"
	// KeyMark keeps an empty value from being taken for NULL.
	KeyMark = "v"
)

// FileMaker fills an order, and returns the number of rows that it wrote.
type FileMaker func(ctx context.Context, order FileOrder) (rows int64, err error)

// NeedsCluster refuses what only a Spark cluster can run, on a server that has none.
func NeedsCluster(what string) *sqlerr.Error {
	return sqlerr.New(sqlerr.FeatureNotSupported, "%s needs a Spark cluster", what).WithHint("Start the server with --spark sc://HOST:PORT.")
}
