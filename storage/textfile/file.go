package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

const (
	byteOrderMark = "\ufeff"
	// The head is at least headBytes long, and grows toward maxHeadBytes until it has headLines.
	headBytes, maxHeadBytes, headLines = 32 << 10, 8 << 20, 200
	// usualRatio is how much larger than a compressed file its text is taken to be.
	usualRatio = 4
	// outlinePart is the part number under which the cache keeps a file's outline.
	outlinePart = -1
)

// File is a text file whose layout is known. It holds nothing open, and is safe for concurrent use.
type File struct {
	source datafile.Source
	format *Format
	*outline
}

// outline is what a file's head shows.
type outline struct {
	layout Layout
	frame  Frame
	// A stream can be read only from its start, for it is compressed or decoded.
	isStream, isDecoded bool
	rowsPerByte         float64
	// starts has the offset of each block and of the end, once a file that is not cut at any line has been walked.
	starts atomic.Pointer[[]int64]
}

// Open examines a file's head, unless the cache has its outline.
func (f *Format) Open(source datafile.Source) (file *File, err error) {
	file = &File{source: source, format: f}
	key := cache.Key{File: source.Identity, Part: outlinePart, Column: f.syntaxKey}
	if file.outline, err = cache.Load(f.cache, key, file.examine); err != nil {
		return nil, file.explain(err)
	}
	return file, nil
}

func (f *File) examine() (_ *outline, size int, err error) {
	s, err := f.openStream()
	if err != nil {
		return nil, 0, err
	}
	defer s.close()
	scratch := vector.NewArena(nil)
	defer scratch.Free()
	head, err := readHead(scratch, s, f.format.settings.Break())
	if err != nil {
		return nil, 0, err
	}
	o, length := &outline{isStream: s.isDecoded || s.decompressor != nil, isDecoded: s.isDecoded}, len(head.Text)
	if at := misfit(head.Text, s.isDecoded); at >= 0 {
		return nil, 0, f.errorAt(int64(at), misfitError())
	}
	if at := bytes.IndexByte(head.Text[:min(length, 2)], 0); at >= 0 { // UTF-16 without a mark can pass for UTF-8.
		return nil, 0, f.errorAt(int64(at), misfitError())
	}
	head.Text = bytes.TrimPrefix(head.Text, []byte(byteOrderMark))
	if o.layout, err = f.format.syntax.Examine(head); err != nil {
		return nil, 0, err
	}
	o.frame = o.layout.Frame()
	if ends := head.Break; o.frame.Cut == nil && ends != "" {
		o.frame.Cut = func(_ *vector.Arena, text []byte) int { return len(ends.Whole(text)) }
	}
	o.frame.Start += length - len(head.Text)
	const longestUsualRow = 1000
	rows := float64(max(head.Break.count(head.Text), length/longestUsualRow, 1))
	if o.rowsPerByte = rows / float64(max(length, 1)); head.IsAll {
		o.rowsPerByte = rows / float64(max(f.source.Identity.Size, 1))
	} else if s.decompressor != nil {
		o.rowsPerByte *= usualRatio
	}
	return o, 1024 + int(f.source.Identity.Size/blockBytes)*8, nil
}

func readHead(a *vector.Arena, s *stream, ends LineBreak) (head Head, err error) {
	head.Break = ends
	for size := headBytes; size <= maxHeadBytes && !head.IsAll && ends.count(head.Text) < headLines; size *= 4 {
		if head.Text, head.IsAll, err = s.fill(a, head.Text, size); err != nil {
			return head, err
		}
	}
	if head.IsAll {
		return head, nil
	}
	if lines := ends.Whole(bytes.TrimSuffix(head.Text, []byte("\r"))); len(lines) > 0 {
		head.Text = lines
	} else { // Any ASCII character ends a character.
		head.Text = bytes.TrimRightFunc(head.Text, func(c rune) bool { return c > '~' })
	}
	return head, nil
}

// Name is the file's path.
func (f *File) Name() string { return f.source.Name }

// Layout is what the syntax made of the file's head.
func (f *File) Layout() Layout { return f.layout }

func (f *File) needsWalking() bool { return !f.isStream && (f.frame.Cut != nil || f.frame.Footer > 0) }

// isSmall reports whether the records of a file that is not a stream make one block.
func (f *File) isSmall() bool { return f.source.Identity.Size-int64(f.frame.Start) <= blockBytes }

// hasKnownParts reports whether the file's blocks can be read apart, without walking it first.
func (f *File) hasKnownParts() bool {
	return !f.isStream && (!f.needsWalking() || f.isSmall() || f.starts.Load() != nil)
}

// Parts returns where each piece that can be read apart starts, and then where the last ends. Lines belong
// to the piece in which the line before them ends, so the file is read now only if records may span lines.
func (f *File) Parts() ([]int64, error) {
	start, size := int64(f.frame.Start), f.source.Identity.Size
	switch {
	case f.isStream:
		return []int64{0, size}, nil
	case !f.needsWalking() || f.isSmall():
		starts := []int64{start}
		for at := start + blockBytes; at < size; at += blockBytes {
			starts = append(starts, at)
		}
		return append(starts, size), nil
	case f.starts.Load() == nil:
		if err := f.walk(context.Background(), func(a *vector.Arena, _ Block) { a.Free() }); err != nil {
			return nil, err
		}
	}
	return *f.starts.Load(), nil
}

// EstimateRows returns about how many rows some of the file's bytes hold.
func (f *File) EstimateRows(bytes int64) int { return int(float64(bytes)*f.rowsPerByte) + 1 }

// walk passes each block to visit, which must free its arena.
func (f *File) walk(ctx context.Context, visit func(*vector.Arena, Block)) error {
	blocks, err := f.openBlocks()
	if err != nil {
		return f.explain(err)
	}
	defer blocks.close()
	var starts []int64
	for block := (Block{}); !block.IsLast; {
		a := vector.NewArena(nil)
		if block, err = blocks.next(a); err != nil || ctx.Err() != nil {
			a.Free()
			return errors.Join(ctx.Err(), f.explain(err))
		}
		starts = append(starts, block.Offset)
		visit(a, block)
	}
	if starts = append(slices.Clip(starts), blocks.offset); f.needsWalking() {
		f.starts.Store(&starts)
	}
	return nil
}

// readPart reads one of the parts of a file that is not a stream.
func (f *File) readPart(a *vector.Arena, handle io.ReaderAt, starts []int64, part int) (block Block, err error) {
	start, end, size := starts[part], starts[part+1], starts[len(starts)-1]
	if !f.needsWalking() {
		if part > 0 {
			if start, err = nextLine(handle, start, end); err != nil || start < 0 {
				return Block{}, err
			}
		}
		if end, err = nextLine(handle, end, size); err != nil {
			return Block{}, err
		} else if end < 0 {
			end = size
		}
	}
	if end-start > maxRecordBytes {
		return Block{}, errLongRecord
	}
	block = Block{Text: slices.Clip(vector.Make[byte](a, int(end-start))), Offset: start, IsFirst: part == 0, IsLast: end == size}
	return block, datafile.ReadFull(handle, block.Text, start)
}

// prepare checks a block's encoding, and drops the footer.
func (f *File) prepare(block Block) (Block, error) {
	if at := misfit(block.Text, f.isDecoded); at >= 0 {
		return block, f.errorAt(block.Offset+int64(at), misfitError())
	}
	if block.IsLast {
		block.Text = slices.Clip(withoutLastLines(block.Text, f.frame.Footer))
	}
	return block, nil
}

func misfitError() *sqlerr.Error {
	return sqlerr.New(sqlerr.CharacterNotInRepertoire, "some bytes are not valid text; name the file's encoding in the option encoding").
		WithHint("UTF-8 is assumed. For a file that Windows saved, try encoding => 'windows-1252'. Save a workbook as CSV, and read Parquet with read_parquet.")
}

// FaultError is the error of a record that does not fit.
func (f *File) FaultError(block Block, record vector.Span, problem string) error {
	err := sqlerr.New(sqlerr.BadCopyFileFormat, "%s", problem).
		WithDetail("The record is: %.300s", block.Text[record.Offset:record.End()]).
		WithHint("To go on, set the option mode to PERMISSIVE (bad fields are NULL) or DROPMALFORMED (bad rows are dropped).")
	return f.errorAt(block.Offset+int64(record.Offset), err)
}

// locatedError has the file's name in it already.
type locatedError struct{ error }

func (e locatedError) Unwrap() error { return e.error }

func (f *File) errorAt(offset int64, problem *sqlerr.Error) error {
	line, err := f.lineAt(offset)
	if err != nil {
		return f.explain(err)
	}
	problem.Message = fmt.Sprintf("file %q, line %d: %s", f.source.Name, line, problem.Message)
	return locatedError{problem}
}

// explain names the file in an error.
func (f *File) explain(err error) error {
	if err == nil || errors.As(err, new(locatedError)) {
		return err
	}
	return locatedError{f.source.Explain("text", err)}
}
