// Package script pipes lines through a shell command, for Hive's TRANSFORM.
//
// One process sees all the lines, in order. A worker that has lines to give it also takes those that it has
// written meanwhile, so neither side waits for the other, and only a few batches are ever held.
//
// Start reading at [Stream].
package script

import (
	"bytes"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Stream returns the lines that a command writes when it is given those of the input. Both have one column, a string.
func Stream(r *pipeline.Runner, command string, input pipeline.Stream) pipeline.Stream {
	return func(sink pipeline.Sink) error {
		p := &process{command: command}
		defer p.close()
		if err := input.Through(pipeline.InOrder).Through(p.feed)(sink); err != nil || !p.isRunning() {
			return err
		}
		return r.Run(pipeline.Source{Morsels: 1, Open: func(w *pipeline.Worker, next pipeline.Consumer) func(int) error {
			return func(int) error { return p.drain(w, next) }
		}}, sink)
	}
}

func (p *process) feed(w *pipeline.Worker, next pipeline.Consumer) pipeline.Consumer {
	return func(batch vector.Batch) error {
		if !p.isRunning() {
			if err := p.start(w.Context); err != nil {
				return err
			}
		}
		for lines := joinLines(vector.ReadStrings(w.Arena, batch.Columns[0])); ; {
			select {
			case p.input <- lines:
				return nil
			case written := <-p.output:
				if err := emit(w, written, next); err != nil {
					return err
				}
			case <-w.Context.Done():
				return w.Context.Err()
			}
		}
	}
}

// drain ends the command's input, and passes on the rest of its output.
func (p *process) drain(w *pipeline.Worker, next pipeline.Consumer) error {
	for input := p.input; ; {
		select {
		case input <- nil:
			input = nil
		case written := <-p.output:
			if err := emit(w, written, next); err != nil {
				return err
			}
		case <-p.ended:
			return p.err
		}
	}
}

func joinLines(lines vector.Strings) []byte {
	var joined []byte
	for i := range lines.Views {
		joined = append(append(joined, lines.At(i)...), '\n')
	}
	return joined
}

// emit passes on whole lines. Bytes that are not UTF-8 become U+FFFD.
func emit(w *pipeline.Worker, written []byte, next pipeline.Consumer) error {
	return w.Step(func() error {
		lines := vector.NewBuilder(w.Arena, types.String, w.BatchSize())
		for line := range bytes.Lines(bytes.ToValidUTF8(written, []byte("\uFFFD"))) {
			lines.AppendBytes(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")))
		}
		return w.Emit(vector.Batch{Len: lines.Len(), Columns: []*vector.Vector{lines.Vector()}}, next)
	})
}
