// Package database is what package jdbc asks of the driver for one kind of database, and what the drivers share.
//
// A [Driver] writes the database's SQL and opens a [Conn]. A connection describes a relation as [Column]s, each
// with an expression that gives its values our meaning, and streams a query's [Rows] as vectors.
package database

import (
	"cmp"
	"context"
	"strings"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Driver reaches one database. It is safe for concurrent use.
type Driver interface {
	Syntax
	Connect(ctx context.Context, access Access) (Conn, error)
}

// Access is what a connection is for.
type Access uint8

// The kinds of access. Create may also make the database's file.
const (
	Read Access = iota
	Write
	Create
)

// Syntax writes SQL that means to the database just what it means to us. A false result says that there is none.
type Syntax interface {
	// Quote makes a name of any text, and Fold returns what a name without quotes stands for.
	Quote(name string) string
	Fold(name string) string
	// Literal writes a value that is neither NULL, a boolean nor an integer.
	Literal(value *vector.Vector) (string, bool)
	Null(t types.Type) (string, bool)
	// TextKey makes a string compare by its bytes. Unless it is ordered, only equality matters.
	TextKey(value string, ordered bool) string
	// Like matches a string against the literal of a pattern that has no escapes.
	Like(value, pattern string) (string, bool)
	NotDistinct(left, right string) string
	SortKey(key string, descending, nullsFirst bool) string
	// TypeName is the type that a new column gets for one of ours.
	TypeName(t types.Type) (string, bool)
	Features() Features
}

// Features are the ways in which databases differ, other than in spelling.
type Features struct {
	// ExactSums says that sums of integers and decimals neither round nor overflow.
	ExactSums bool
	// AggregateFilters says that an aggregate takes FILTER (WHERE ...).
	AggregateFilters bool
	// TransactionalDDL says that CREATE TABLE is part of a transaction, and does not end it.
	TransactionalDDL bool
}

// Conn is a connection, for one goroutine at a time. When a call's context ends, so does its work on the server.
type Conn interface {
	Exec(ctx context.Context, statement string) error
	// Query returns rows that last as long as ctx. Their columns will have the given types.
	Query(ctx context.Context, query string, columns []types.Type) (Rows, error)
	Describe(ctx context.Context, relation Relation) (*Description, error)
	// Tables lists the tables and views of a schema, or of the current one, by the parts of their names.
	Tables(ctx context.Context, schema string) ([][]string, error)

	// BeginRead starts a read-only transaction, at a snapshot if one is given.
	BeginRead(ctx context.Context, snapshot string) error
	// ShareSnapshot returns what lets others see what this transaction does, or "" if nothing can.
	ShareSnapshot(ctx context.Context) (string, error)

	BeginWrite(ctx context.Context) error
	// Empty deletes all of a table's rows, or refuses if a foreign key would change others with them. It does not use
	// TRUNCATE, which would lock readers out, and in MySQL commit.
	Empty(ctx context.Context, table Relation) error
	// Insert adds rows to a table. Into is its name and its columns, as SQL.
	Insert(ctx context.Context, into string, rows vector.Batch) error
	Commit(ctx context.Context) error
	// Close rolls back.
	Close()
}

// Rows is the result of a query.
type Rows interface {
	// Next returns up to some rows, in the scope's arena. It returns none only after the last.
	Next(scope eval.Scope, most int) (vector.Batch, error)
	// Close reads past the rest, unless the query's context has ended.
	Close()
}

// MaxBatchBytes ends a batch of large values early.
const MaxBatchBytes = 4 << 20

// Relation is a table or a query.
type Relation struct {
	// SQL can stand in FROM, before an alias.
	SQL string
	// Name has the parts of a table's name, and is nil for a query.
	Name []string
}

// Description is what a database says of a relation.
type Description struct {
	Columns []Column
	// Rows is an estimate, or negative if there is none.
	Rows float64
	// Ranges, if set, returns up to some conditions that split the rows, each of which is cheap to read alone.
	Ranges func(most int) []string
	// LacksTransactions is set for a table whose changes cannot be rolled back.
	LacksTransactions bool
}

// Column is a column of a relation.
type Column struct {
	Name string
	Type types.Type
	// Form is SQL for the column's value as Type, with ? for the column. Empty stands for the column itself.
	Form     string
	Fidelity federation.Fidelity
	// Ranged, written as Form is, stands for a column that does not itself compare with numbers in their order.
	Ranged string
	// Searchable says that Form hides the column from its indexes, and that the column itself
	// equals at least the strings of ASCII that its value does.
	Searchable bool
}

// Apply writes a form for a column. An empty one stands for the column itself.
func Apply(form, column string) string { return strings.ReplaceAll(cmp.Or(form, "?"), "?", column) }

// RangesBetween returns the conditions that split a column's values at some ascending bounds, which are
// literals. Every row meets just one: the first and the last have no end, and the first takes the NULLs.
func RangesBetween(column string, bounds []string, hasNulls bool) []string {
	if len(bounds) == 0 {
		return nil
	}
	ranges := []string{column + " < " + bounds[0]}
	if hasNulls {
		ranges[0] = "(" + ranges[0] + " OR " + column + " IS NULL)"
	}
	for i, bound := range bounds {
		if ranges = append(ranges, column+" >= "+bound); i+1 < len(bounds) {
			ranges[i+1] += " AND " + column + " < " + bounds[i+1]
		}
	}
	return ranges
}
