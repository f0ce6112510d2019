package table

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// OpenReceived returns the table in a local file that the server itself has stored, where SQL may not read.
func (l *Library) OpenReceived(ctx context.Context, formatName, path string, given map[string]string) (*Table, error) {
	source, err := l.survey(ctx, formatName, given)
	if err != nil {
		return nil, err
	}
	info, err := source.system.Stat(path)
	if err != nil {
		return nil, vfs.Explain(err)
	}
	if info.Size == 0 {
		return nil, sqlerr.New(sqlerr.DataException, "the file is empty")
	}
	source.found = []foundFile{{path: path, identity: info.Identity}}
	return source.table(ctx, path)
}
