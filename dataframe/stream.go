package dataframe

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/session"
	streams "github.com/emberhouse/emberhouse/session/stream"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/ast/unparse"
)

// StreamReader says what to read as its rows arrive. Each method returns a changed copy.
//
// Its frames are for [Frame.WriteStream]. Any other action reads the rows that are there at the time.
type StreamReader struct{ reader Reader }

// ReadStream starts to read a stream, of Parquet files unless [StreamReader.Format] says otherwise.
func (s *Session) ReadStream() StreamReader { return StreamReader{s.Read()} }

// Format is that of files, as for [Reader.Format], or "kafka".
func (r StreamReader) Format(format string) StreamReader {
	return StreamReader{r.reader.Format(format)}
}

// Option sets one of the source's options, such as "subscribe".
func (r StreamReader) Option(key string, value any) StreamReader {
	return StreamReader{r.reader.Option(key, value)}
}

// Schema gives the columns of files, as in "name STRING, age INT". Without it there must be a file to infer them from.
func (r StreamReader) Schema(columns string) StreamReader { return r.Option("schema", columns) }

// Load reads a folder or a glob. It is short for [StreamReader.Format], the option "path" and [StreamReader.Frame].
func (r StreamReader) Load(format, path string) *Frame {
	return r.Format(format).Option("path", path).Frame()
}

// Frame reads what the format and the options describe.
func (r StreamReader) Frame() *Frame {
	return r.reader.session.frameOf("ReadStream", &ast.Stream{Input: r.reader.readingCall()})
}

// Table reads the rows that are added to a table.
func (r StreamReader) Table(name string) *Frame {
	return r.reader.session.frameOf("ReadStream", &ast.Stream{Input: &ast.Table{Name: dotted(name), Options: r.reader.options}})
}

// WithWatermark lets a stream drop rows whose time in a column is more than a delay behind the latest, and forget their groups.
func (f *Frame) WithWatermark(column string, delay time.Duration) *Frame {
	return f.then("WithWatermark", func(x *expressions, input ast.Relation) ast.Relation {
		return &ast.Watermark{Input: input, Time: ast.SelectItem{Expr: x.column(column)}, Delay: delay}
	})
}

// TimeWindow is a key to group by: each window of a length that a time falls in, as a struct named window with a start
// and an end. Windows follow one another unless a slide is given. Lengths are written as in "10 minutes".
func TimeWindow(time any, length string, slide ...string) Column {
	return Call("window", slices.Concat([]any{time, Lit(length)}, mapped(slide, func(text string) any { return Lit(text) }))...).As("window")
}

// SessionWindow is a key to group by: the run of times that are no more than a gap apart, as a struct named session_window.
func SessionWindow(time any, gap string) Column {
	return Call("session_window", time, Lit(gap)).As("session_window")
}

// StreamWriter says how to keep a table up to date with a frame. Each method returns a changed copy.
type StreamWriter struct {
	writer  Writer
	trigger ast.Trigger
}

// WriteStream starts to define a streaming table, which takes new data as it comes unless a trigger says otherwise.
func (f *Frame) WriteStream() StreamWriter { return StreamWriter{writer: f.Write()} }

// Every is the trigger that runs at most once in an interval.
func (w StreamWriter) Every(interval time.Duration) StreamWriter {
	w.trigger = ast.Trigger{Every: interval}
	return w
}

// AvailableNow is the trigger that takes in what there is, before [StreamWriter.ToTable] returns, and then stops.
func (w StreamWriter) AvailableNow() StreamWriter {
	w.trigger = ast.Trigger{OnRequest: true}
	return w
}

// Option sets one of the table's properties, such as "skipBadRecords".
func (w StreamWriter) Option(key string, value any) StreamWriter {
	w.writer = w.writer.Option(key, value)
	return w
}

// PartitionBy puts the table's rows in a folder for each value of some columns.
func (w StreamWriter) PartitionBy(columns ...string) StreamWriter {
	w.writer = w.writer.PartitionBy(columns...)
	return w
}

// ToTable is CREATE OR REFRESH STREAMING TABLE. The frame is stored as SQL, so the stream runs whenever an engine
// has the data folder open, and a program that is run again finds its table where it left off.
func (w StreamWriter) ToTable(ctx context.Context, name string) (*Stream, error) {
	frame := w.writer.frame
	built, err := frame.syntax(ctx)
	if err != nil {
		return nil, err
	}
	text, err := unparse.Query(queryOf(built.relation))
	if err != nil {
		return nil, inStep("ToTable", err)
	}
	err = frame.inside(ctx, "ToTable", func(query *ast.Query) ast.Statement {
		table := w.writer.table(dotted(name))
		table.Query, table.Properties, table.Options = query, table.Options, nil
		return &ast.CreateStream{Table: table, Text: text, OrRefresh: true, Trigger: &w.trigger}
	}, client{})
	if err != nil {
		return nil, err
	}
	return frame.session.Stream(name), nil
}

// Stream controls the stream of a table.
type Stream struct {
	session *Session
	name    ast.Name
}

// StreamStatus is what SHOW STREAMS says of one.
type StreamStatus = streams.Status

// Stream returns the stream of a table, which need not have been made by a program.
func (s *Session) Stream(table string) *Stream { return &Stream{s, dotted(table)} }

// ProcessAllAvailable returns when the table holds all that its sources had at the call.
func (s *Stream) ProcessAllAvailable(ctx context.Context) error {
	return inStep("ProcessAllAvailable", s.session.do(ctx, &ast.RefreshStream{Kind: ast.StreamObject, Name: s.name}))
}

// Pause stops the stream, also across restarts, until [Stream.Resume].
func (s *Stream) Pause(ctx context.Context) error { return inStep("Pause", s.setPaused(ctx, true)) }

// Resume undoes [Stream.Pause].
func (s *Stream) Resume(ctx context.Context) error { return inStep("Resume", s.setPaused(ctx, false)) }

func (s *Stream) setPaused(ctx context.Context, paused bool) error {
	return s.session.do(ctx, &ast.Alter{Kind: ast.StreamObject, Name: s.name, Actions: []ast.Action{&ast.SetPaused{Paused: paused}}})
}

// Status says how the stream is doing.
func (s *Stream) Status(ctx context.Context) (status StreamStatus, err error) {
	var columns []session.Column
	err = s.session.use(func(inner *session.Session) (err error) {
		columns, err = inner.Columns(ctx, session.Built(queryOf(&ast.Table{Name: s.name})))
		return err
	})
	if err != nil {
		return status, inStep("Status", err)
	}
	for _, status := range s.session.engine.Streams() {
		if uint32(status.ID) == columns[0].Table {
			return status, nil
		}
	}
	return status, inStep("Status", errors.New(s.name.String()+" has no stream"))
}
