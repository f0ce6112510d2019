package database

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// RefuseCascades refuses to overwrite a table if a query names any other that a foreign key would change with it.
func RefuseCascades(ctx context.Context, conn Conn, table Relation, query string) error {
	found, err := Strings(ctx, conn, query, 1)
	if err != nil || len(found) == 0 {
		return err
	}
	return sqlerr.Unsupported("overwriting %s, which would delete or change rows of %s through a foreign key,", table.SQL, found[0][0]).
		WithHint("Write to another table, and merge the two in that database.")
}
