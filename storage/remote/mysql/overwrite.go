package mysql

import (
	"cmp"
	"context"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// Empty allows for the foreign keys of tables on which the login has no privilege, which the server does not show.
// A trial with the keys in force fails if one forbids the deletion. The real one runs without them, so none cascades.
func (c *conn) Empty(ctx context.Context, table database.Relation) error {
	if err := c.refuseCascades(ctx, table); err != nil {
		return err
	}
	indexes, err := database.Strings(ctx, c, "SHOW INDEX FROM "+table.SQL, 1)
	if err != nil {
		return err
	}
	deletion := "DELETE FROM " + table.SQL
	if len(indexes) == 0 { // A key can only refer to an index.
		return c.Exec(ctx, deletion)
	}
	if err := c.execAll(ctx, "SAVEPOINT trial", deletion, "ROLLBACK TO SAVEPOINT trial", "SET @checked = @@foreign_key_checks, foreign_key_checks = 0"); err != nil {
		return err
	}
	// A savepoint can outlive a failure, so the checks come back even then.
	return cmp.Or(c.Exec(ctx, deletion), c.Exec(ctx, "SET foreign_key_checks = @checked"))
}

func (c *conn) execAll(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := c.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// refuseCascades refuses any view, since nothing tells the engines or the keys of the tables below it.
func (c *conn) refuseCascades(ctx context.Context, relation database.Relation) error {
	schema, table := schemaAndTable(relation.Name)
	views, err := database.Strings(ctx, c, `SELECT table_type FROM information_schema.tables
		WHERE table_type = 'VIEW' AND table_schema = `+schema+` AND table_name = `+table, 1)
	if err != nil {
		return err
	}
	if len(views) > 0 {
		return sqlerr.Unsupported("overwriting the view %s", relation.SQL).WithHint("Name its table in option dbtable.")
	}
	return database.RefuseCascades(ctx, c, relation, `SELECT CONCAT(constraint_schema, '.', table_name) FROM information_schema.referential_constraints
		WHERE unique_constraint_schema = `+schema+` AND referenced_table_name = `+table+` AND delete_rule NOT IN ('RESTRICT', 'NO ACTION')
		AND (HEX(constraint_schema) <> HEX(unique_constraint_schema) OR HEX(table_name) <> HEX(referenced_table_name))`)
}
