package ast

import "time"

// Stream is STREAM before a table or a path: its rows are taken in as they arrive.
type Stream struct {
	Position
	// Input is a [Table], or a [TableFunction] that reads files or a topic.
	Input Relation
}

// Watermark is "input WATERMARK time DELAY OF interval". With an alias, the time becomes a column of that name.
type Watermark struct {
	Position
	Input Relation
	Time  SelectItem
	Delay time.Duration
}

func (*Stream) relation()    {}
func (*Watermark) relation() {}

// CreateStream is CREATE STREAMING TABLE or CREATE MATERIALIZED VIEW.
type CreateStream struct {
	command
	Table *CreateTable
	// Text is the source of the table's query.
	Text         string
	Materialized bool
	// OrRefresh keeps, and brings up to date, a table that has the same query.
	OrRefresh bool
	// Trigger is nil for the usual one.
	Trigger *Trigger
}

// Trigger says when a table takes in new data: on request, or else on arrival but at most once in some time.
type Trigger struct {
	OnRequest bool
	Every     time.Duration
}

// RefreshStream is REFRESH STREAMING TABLE or REFRESH MATERIALIZED VIEW.
type RefreshStream struct {
	command
	Kind ObjectKind
	Name Name
	// Full computes the table anew from what its sources hold now.
	Full, WithNoData bool
}

// SetPaused is PAUSE or RESUME in ALTER STREAM.
type SetPaused struct {
	change
	Paused bool
}

// SetTrigger is TRIGGER in ALTER STREAM.
type SetTrigger struct {
	change
	Trigger Trigger
}
