package define

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// published is the catalog for a query whose text is stored for anyone to read. It refuses a secret among the
// options that the query gives a connector, as in read_kafka. The same words anywhere else are only words.
type published struct{ catalog.Catalog }

func (p published) Files(ctx context.Context, format, path string, options map[string]string) (catalog.Table, error) {
	for name := range options {
		if path == "" && secret.IsKey(name) {
			return nil, sqlerr.Unsupported("a password in a stored query, which anyone may read,").
				WithHint("Put it in a table's options, where it is hidden: CREATE TABLE ... USING %s OPTIONS (...). Then read that table.", format)
		}
	}
	return p.Catalog.Files(ctx, format, path, options)
}

func (p published) WithSearchPath(schemas []string) catalog.Catalog {
	return published{p.Catalog.WithSearchPath(schemas)}
}
