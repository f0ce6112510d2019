package session

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/filename"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// Upload is a file that a client sends, to be made a table.
type Upload struct {
	Schema, Table string
	// FileName says the format by its ending. It is never used as a path.
	FileName string
	// Encoding and Mode are those options of read_csv and read_json, or empty.
	Encoding, Mode string
	Data           io.Reader
}

// CreateFromUpload makes a table as CREATE TABLE ... AS SELECT * FROM read_csv(...) and its kin would. The
// file is the client's own, so that takes only the right to create the table.
func (s *Session) CreateFromUpload(upload Upload) error {
	format, ending, err := formatOfUpload(upload.FileName)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("CREATE TABLE %s.%s AS SELECT * FROM read_%s(%s)",
		lex.Quote(upload.Schema, `"`), lex.Quote(upload.Table, `"`), format, upload.arguments())
	return s.request(func(ctx context.Context) error {
		s.noteText(text)
		statements, err := reading{text: text, settings: conf.Defaults().InDialect(types.Postgres)}.from(0)
		if err != nil {
			return err
		}
		// Who may not create the table is refused before any of the file is stored.
		t := s.newTask(ctx, statements[0], nil)
		if err := t.checkPermitted(t.statement.AST); err != nil {
			return err
		}
		s.uploaded.name = upload.FileName
		s.uploaded.path, err = s.engine.folder.Receive(upload.Data, ending)
		defer s.removeUpload()
		if err != nil {
			return vfs.Explain(err)
		}
		return s.uploaded.explain(s.runForClient(ctx, call{statement: t.statement, isLast: true}))
	})
}

// arguments spells those of the function that reads the file.
func (u Upload) arguments() string {
	text := lex.Quote(u.FileName, "'")
	if u.Encoding != "" {
		text += ", encoding => " + lex.Quote(u.Encoding, "'")
	}
	if u.Mode != "" {
		text += ", mode => " + lex.Quote(u.Mode, "'")
	}
	return text
}

// A receivedFile is where an upload waits, and what its sender calls it.
type receivedFile struct{ path, name string }

// named puts the sender's name in a message, since the path would mean nothing to them.
func (f receivedFile) named(message string) string {
	return strings.ReplaceAll(message, f.path, f.name)
}

func (f receivedFile) explain(err error) error {
	if err == nil {
		return nil
	}
	failure := *sqlerr.From(err)
	failure.Message = f.named(failure.Message)
	return &failure
}

// formatOfUpload also returns the part of the name that said so, which is safe in a path.
func formatOfUpload(name string) (format, extensions string, err error) {
	ending := filename.EndingOf(name)
	if format = ending.Format(); ending.Plain == ".tsv" {
		format = "csv"
	}
	if format == "" {
		return "", "", sqlerr.New(sqlerr.InvalidParameterValue, "the file's name does not say what format it has").
			WithHint("It must end in .csv, .tsv, .json, .jsonl, .ndjson, .parquet, .orc or .avro, and may then have .gz or .zst. Save a workbook as CSV.")
	}
	return format, ending.Plain + ending.Compressed, nil
}

func (s *Session) removeUpload() {
	_ = os.Remove(s.uploaded.path) // Failing that, the next start does.
	s.uploaded = receivedFile{}
}

func (s *Session) openUpload(ctx context.Context, format string, options map[string]string) (catalog.Table, error) {
	file, err := s.engine.store.Tables.OpenReceived(ctx, format, s.uploaded.path, options)
	if err != nil {
		return nil, err
	}
	for _, remark := range file.Notices {
		s.notice(sqlerr.New(sqlerr.SuccessfulCompletion, "%s", s.uploaded.named(remark)))
	}
	return file, nil
}
