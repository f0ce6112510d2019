// Package hivestore reads an existing Hive metastore, of version 2.3 or later.
//
// A [Client] fetches a [Table] as Hive describes it. [Table.Define] turns that into an external table or a
// view of ours, or refuses it if its rows would not be read as Hive and Spark read them. A [Catalog] serves
// those to queries, and asks the metastore only for the partitions that their filters allow.
//
// Nothing here ever changes the metastore. Start reading at [Catalog.Relation].
package hivestore

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// unlimited asks a call for all its partitions.
const unlimited = int16(-1)

// Client reaches one metastore. It is safe for concurrent use, and a call ends when its context does.
type Client struct {
	// servers share one database, and are tried in order.
	servers []server
}

// NewClient takes what hive.metastore.uris does: thrift://HOST:PORT, or several with commas between. It makes no call.
func NewClient(urls string) (*Client, error) {
	c := &Client{}
	for text := range strings.SplitSeq(urls, ",") {
		parsed, err := url.Parse(strings.TrimSpace(text))
		if err != nil || parsed.Scheme != "thrift" || parsed.Port() == "" || parsed.User != nil {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the address of a Hive metastore has the form thrift://HOST:PORT")
		}
		c.servers = append(c.servers, newServer(parsed.Host))
	}
	return c, nil
}

// Close ends the idle connections. No call may be under way.
func (c *Client) Close() {
	for _, s := range c.servers {
		s.close()
	}
}

func (c *Client) call(ctx context.Context, method string, given ...any) (result any, err error) {
	for _, s := range c.servers {
		if result, err = s.call(ctx, method, given); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err == nil || wasThrown(err) {
			break
		}
	}
	return result, err
}

func threw(err error, number int16) bool {
	thrown, ok := errors.AsType[exception](err)
	return ok && thrown.number == number
}

func (c *Client) names(ctx context.Context, method string, given ...any) ([]string, error) {
	result, err := c.call(ctx, method, given...)
	return slices.Sorted(slices.Values(listOf[string](result))), err
}

// Databases returns their names, in order.
func (c *Client) Databases(ctx context.Context) ([]string, error) {
	return c.names(ctx, "get_all_databases")
}

// Database describes a database.
type Database struct{ Name, Comment, Location string }

// Database fails with 3F000 if there is none of the name.
func (c *Client) Database(ctx context.Context, name string) (Database, error) {
	const noSuchObject = 1
	result, err := c.call(ctx, "get_database", name)
	if threw(err, noSuchObject) {
		return Database{}, sqlerr.New(sqlerr.InvalidSchemaName, "database %q does not exist in the Hive metastore", name)
	}
	found, _ := result.(record)
	return Database{field[string](found, 1), field[string](found, 2), field[string](found, 3)}, err
}

// Tables returns the names of a database's tables and views, in order. A database that does not exist has none.
func (c *Client) Tables(ctx context.Context, database string) ([]string, error) {
	return c.names(ctx, "get_all_tables", database)
}

// Views is [Client.Tables] for the views alone.
func (c *Client) Views(ctx context.Context, database string) ([]string, error) {
	return c.names(ctx, "get_tables_by_type", database, "*", viewKind)
}

// Table fails with 42P01 if there is no table or view of the name.
func (c *Client) Table(ctx context.Context, database, name string) (*Table, error) {
	const noSuchObject = 2
	result, err := c.call(ctx, "get_table_req", arguments{database, name})
	if threw(err, noSuchObject) {
		return nil, sqlerr.New(sqlerr.UndefinedTable, "relation %q does not exist in the Hive metastore", database+"."+name)
	} else if err != nil {
		return nil, err
	}
	response, _ := result.(record)
	return tableOf(field[record](response, 1)), nil
}

// PartitionNames returns the paths of a table's partitions, in order.
func (c *Client) PartitionNames(ctx context.Context, t *Table) ([]string, error) {
	return c.names(ctx, "get_partition_names", t.Database, t.Name, unlimited)
}

func (c *Client) partitionsNamed(ctx context.Context, t *Table, names []string) (all []partition, err error) {
	const batchSize = 300 // The default of hive.metastore.batch.retrieve.max.
	for batch := range slices.Chunk(names, batchSize) {
		result, err := c.call(ctx, "get_partitions_by_names", t.Database, t.Name, batch)
		if err != nil {
			return nil, err
		}
		all = append(all, partitionsOf(result)...)
	}
	return all, nil
}

func (c *Client) partitionsWhere(ctx context.Context, t *Table, filter string) ([]partition, error) {
	result, err := c.call(ctx, "get_partitions_by_filter", t.Database, t.Name, filter, unlimited)
	return partitionsOf(result), err
}
