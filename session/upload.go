package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/command"
	"github.com/emberhouse/emberhouse/session/command/permit"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// uploadFolder is in the data folder. Opening an engine removes what a crash left there.
const uploadFolder = "console-uploads"

// Upload is a file that a client sends, to be made a table.
type Upload struct {
	Schema, Table string
	// FileName says the format by its ending. It is never used as a path.
	FileName string
	Data     io.Reader
}

// CreateFromUpload makes a table as CREATE TABLE ... AS SELECT * FROM read_csv(...) and its kin would. The
// file is the client's own, so that takes only the right to create the table.
func (s *Session) CreateFromUpload(upload Upload) error {
	format, ending, err := formatOfUpload(upload.FileName)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("CREATE TABLE %s.%s AS SELECT * FROM read_%s(%s)",
		lex.Quote(upload.Schema, `"`), lex.Quote(upload.Table, `"`), format, lex.Quote(upload.FileName, "'"))
	return s.request(func(ctx context.Context) error {
		s.noteText(text)
		statements, err := reading{text: text, settings: conf.Defaults().InDialect(types.Postgres)}.from(0)
		if err != nil {
			return err
		}
		// Who may not create the table is refused before any of the file is stored.
		t := s.newTask(ctx, statements[0], nil)
		if err := permit.Check(t.statement.AST, func() *command.Session { return t.commandSession(t.catalog(), nil) }); err != nil {
			return err
		}
		s.uploaded, err = s.engine.receive(upload.Data, ending)
		defer s.removeUpload()
		if err != nil {
			return vfs.Explain(err)
		}
		return s.runForClient(ctx, call{statement: t.statement, isLast: true})
	})
}

// formatOfUpload also returns the part of the name that said so, which is safe in a path.
func formatOfUpload(name string) (format, ending string, err error) {
	name = strings.ToLower(name)
	if codecByExtension[filepath.Ext(name)] != "" {
		name, ending = strings.TrimSuffix(name, filepath.Ext(name)), filepath.Ext(name)
	}
	if format = formatByExtension[filepath.Ext(name)]; filepath.Ext(name) == ".tsv" {
		format = "csv"
	}
	if format == "" {
		return "", "", sqlerr.New(sqlerr.InvalidParameterValue, "the file's name does not say what format it has").
			WithHint("It must end in .csv, .tsv, .json, .jsonl, .ndjson, .parquet, .orc or .avro, and may then have .gz or .zst.")
	}
	return format, filepath.Ext(name) + ending, nil
}

// receive returns the path of the file that it made, even with an error.
func (e *Engine) receive(data io.Reader, ending string) (path string, err error) {
	if err := os.MkdirAll(e.uploadFolder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(e.uploadFolder, "upload-*"+ending)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, data)
	return file.Name(), errors.Join(err, file.Close())
}

func (s *Session) removeUpload() {
	_ = os.Remove(s.uploaded) // Failing that, the next start does.
	s.uploaded = ""
}

// withUpload is a catalog in which every path leads to the file that was uploaded.
type withUpload struct {
	catalog.Catalog
	session *Session
}

func (c withUpload) Files(ctx context.Context, format, _ string, options map[string]string) (catalog.Table, error) {
	file, err := c.session.engine.store.Tables.OpenReceived(ctx, format, c.session.uploaded, options)
	if err != nil {
		return nil, err
	}
	for _, remark := range file.Notices {
		c.session.notice(sqlerr.New(sqlerr.SuccessfulCompletion, "%s", remark))
	}
	return file, nil
}
