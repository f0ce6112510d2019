package metastore

import (
	"context"
	"encoding/json"
	"time"

	"github.com/emberhouse/emberhouse/sql/types"
)

// Stream makes a table the result of a query, which is the object's View. The query's outputs go to
// the columns with IDs 1, 2 and so on.
type Stream struct {
	// Materialized marks a materialized view. Any other is a streaming table.
	Materialized bool          `json:"materialized,omitempty"`
	Trigger      StreamTrigger `json:"trigger"`
	// Every is the least time from the start of one run to that of the next.
	Every  time.Duration `json:"every,omitempty"`
	Paused bool          `json:"paused,omitempty"`
	// Settings are those of the session that made it, as far as they change what a query means.
	Settings map[string]string `json:"settings,omitempty"`
	// Updates says that rows are replaced as well as added. Files then have [GroupColumn] too.
	Updates bool `json:"updates,omitempty"`
}

// StreamTrigger says when a table takes in new data.
type StreamTrigger string

// The triggers.
const (
	OnArrival StreamTrigger = "on_arrival"
	OnRequest StreamTrigger = "on_request"
)

// GroupColumn ties a row of a table that [Stream.Updates] to the row of state that it was computed from.
var GroupColumn = Column{ID: 1 << 30, Name: "__group", Type: Type{types.Int64}}

// IsMaintained reports whether only a stream writes the object's rows.
func (o *Object) IsMaintained() bool { return o.Stream.Trigger != "" || o.Kind == KindState }

// KindName is what messages call the object.
func (o *Object) KindName() string {
	switch {
	case o.Stream.Materialized:
		return "materialized view"
	case o.Stream.Trigger != "":
		return "streaming table"
	}
	return string(o.Kind)
}

// Progress is how far a stream has come. Once shared it is immutable.
//
// Its JSON form is what the metastore holds, so a key may be added but never renamed or reused.
type Progress struct {
	// Batch counts the micro-batches. Rows, LateRows and SkippedRows count since the last recomputation.
	Batch       int64 `json:"batch"`
	Rows        int64 `json:"rows,omitempty"`
	LateRows    int64 `json:"late_rows,omitempty"`
	SkippedRows int64 `json:"skipped_rows,omitempty"`
	// IsUnpopulated marks a materialized view that was made or refreshed WITH NO DATA.
	IsUnpopulated bool `json:"unpopulated,omitempty"`
	// Watermark is in microseconds since 1970. It is nil until an event time has been seen.
	Watermark *int64 `json:"watermark,omitempty"`
	// LastGroup is the greatest value that [GroupColumn] has had.
	LastGroup int64 `json:"last_group,omitempty"`
	// Definitions is a digest of the views and functions that the query used, and Statics one of its static tables' rows.
	Definitions string `json:"definitions,omitempty"`
	Statics     string `json:"statics,omitempty"`
	// Sources are in the order in which the query names them.
	Sources []Offset `json:"sources,omitempty"`
}

// Offset is how much of one source has been read. The source's kind decides which fields are set.
type Offset struct {
	// Table had Rows rows in its files of up to that [File.Arrival].
	Table   ID    `json:"table,omitempty"`
	Arrival int64 `json:"arrival,omitempty"`
	Rows    int64 `json:"rows,omitempty"`

	// Path is absolute. Columns are those that its files had when the stream was made, and Spelling how text wrote their values.
	// Which files have been read is kept apart, as [ReadFile]s.
	Path     string          `json:"path,omitempty"`
	Columns  []Column        `json:"columns,omitempty"`
	Spelling json.RawMessage `json:"spelling,omitempty"`

	Partitions []PartitionOffset `json:"partitions,omitempty"`
}

// PartitionOffset is the records of a Kafka partition that have been read: from First up to Next.
type PartitionOffset struct {
	Topic     string `json:"topic"`
	TopicID   string `json:"topic_id,omitempty"`
	Partition int32  `json:"partition"`
	First     int64  `json:"first"`
	Next      int64  `json:"next"`
}

// ReadFile is a file as it was when a stream read it.
type ReadFile struct {
	// Source is a position in [Progress.Sources]. Its complement marks the note of a removal from the path instead:
	// then Modified is since when the file is missing, or zero, and Size counts the earlier files that had its name.
	Source         int
	Path           string
	Size, Modified int64
	// Inode and Head, which is a checksum of its first bytes, recognize it under another name.
	// The upper half of Head is a checksum of its partition.
	Inode, Head int64
	// IsGone, in a change, strikes the path from the record.
	IsGone bool
}

// ReadFiles returns the files that a stream has read. They may be many, so [Metastore.Load] leaves them out.
func (m *Metastore) ReadFiles(ctx context.Context, table ID) (files []ReadFile, err error) {
	var file ReadFile
	err = m.transact(ctx, func(s *statements) {
		s.query("SELECT source, path, size, modified, inode, head FROM read_files WHERE table_id = ?",
			[]any{&file.Source, &file.Path, &file.Size, &file.Modified, &file.Inode, &file.Head}, func() { files = append(files, file) }, table)
	})
	return files, err
}

// DeletedPage marks the deleted rows among some of a file's, with a bit for each from the lowest of the first byte.
type DeletedPage struct {
	File string
	// Number counts pages of [DeletedPageRows].
	Number int
	Bits   []byte
}

// DeletedPageRows is how many rows a [DeletedPage] covers.
const DeletedPageRows = 4096

func (state *State) loadStreams(s *statements) {
	s.query("SELECT last_arrival FROM warehouse", []any{&state.LastArrival}, func() {})
	var id ID
	var record []byte
	s.query("SELECT table_id, record FROM progress", []any{&id, &record}, func() {
		state.Progress[id] = &Progress{}
		s.err = json.Unmarshal(record, state.Progress[id])
	})
	var page DeletedPage
	s.query("SELECT table_id, file, page, bits FROM deleted_rows", []any{&id, &page.File, &page.Number, &page.Bits},
		func() { state.Deleted[id] = append(state.Deleted[id], page) })
}

func (c TableChange) applyStream(s *statements) {
	for _, page := range c.Deleted {
		s.exec("REPLACE INTO deleted_rows VALUES (?, ?, ?, ?)", c.Table, page.File, page.Number, page.Bits)
	}
	for _, file := range c.ReadFiles {
		if file.IsGone {
			s.exec("DELETE FROM read_files WHERE table_id = ? AND source = ? AND path = ?", c.Table, file.Source, file.Path)
		} else {
			s.exec("REPLACE INTO read_files VALUES (?, ?, ?, ?, ?, ?, ?)", c.Table, file.Source, file.Path, file.Size, file.Modified, file.Inode, file.Head)
		}
	}
	if c.Progress != nil {
		record, err := json.Marshal(c.Progress)
		if err != nil {
			s.err = err
		}
		s.exec("REPLACE INTO progress VALUES (?, ?)", c.Table, string(record))
	}
}
