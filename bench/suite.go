package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A suite is a data set and its queries, with SQL that DuckDB runs to make the tables.
type suite struct {
	name    string
	dialect string
	// generate creates the tables. It is a format with one verb, for the scale factor.
	generate string
	queries  func(context.Context, *duckDB) ([]query, error)
	// peerSetup holds statements that DuckDB runs before the queries.
	peerSetup []string
	// run is set for a suite that has its own way of running, in place of tables and queries.
	run func(ctx context.Context, opts options, scratch string) error
}

type query struct {
	name, text string
	peerText   string // DuckDB's text, if it differs.
	// before, if set, is called ahead of each run.
	before func() error
}

var tpch = suite{name: "tpch", dialect: "postgres", generate: "CALL dbgen(sf = %g)", queries: listedBy("tpch_queries")}

// DuckDB's text of the TPC-DS queries expects 7 / 2 to be 3.5, as in the Spark dialect.
var tpcds = suite{
	name: "tpcds", dialect: "spark", generate: "CALL dsdgen(sf = %g)", queries: listedBy("tpcds_queries"),
	// DuckDB divides decimals as floats, so that it would round 23.00 / 40 down to 0.57.
	peerSetup: []string{"CREATE OR REPLACE MACRO round(x, places := 0) AS CAST(system.main.round(CAST(x AS decimal(38, 12)), places) AS double)"},
}

func listedBy(tableFunction string) func(context.Context, *duckDB) ([]query, error) {
	return func(ctx context.Context, duck *duckDB) ([]query, error) {
		listing, err := duck.query(ctx, "SELECT query_nr, query FROM "+tableFunction+"() ORDER BY 1")
		if err != nil {
			return nil, err
		}
		var queries []query
		for _, row := range listing.rows {
			queries = append(queries, query{name: row[0].text, text: row[1].text})
		}
		return queries, nil
	}
}

// A dataSet is a generated suite: a folder with a Parquet file for each table, and the chosen queries.
type dataSet struct {
	folder  string
	tables  []string
	queries []query
}

func (d dataSet) file(table string) string { return d.folder + "/" + table + ".parquet" }

// generate returns the suite's data, making the files unless an earlier run left them.
func generate(ctx context.Context, opts options) (data dataSet, err error) {
	data.folder, err = filepath.Abs(filepath.Join(opts.dataFolder, fmt.Sprintf("%s-sf%g", opts.suite.name, opts.scale)))
	if err != nil {
		return data, err
	}
	if _, err := os.Stat(data.folder); os.IsNotExist(err) {
		if err := writeTables(ctx, opts, data.folder); err != nil {
			return data, err
		}
	}
	files, err := os.ReadDir(data.folder)
	if err != nil {
		return data, err
	}
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), ".") {
			data.tables = append(data.tables, strings.TrimSuffix(file.Name(), ".parquet"))
		}
	}
	data.queries, err = chooseQueries(ctx, opts)
	return data, err
}

// writeTables fills a staging folder and renames it, so that an interrupted run is never reused.
func writeTables(ctx context.Context, opts options, folder string) error {
	fmt.Println("Generating", folder)
	staging := dataSet{folder: filepath.Join(folder+".partial", "tables")}
	if err := os.MkdirAll(staging.folder, 0o750); err != nil {
		return err
	}
	defer os.RemoveAll(folder + ".partial")
	duck, err := openDuckDB(ctx, filepath.Join(folder+".partial", "generated.duckdb"), fmt.Sprintf(opts.suite.generate, opts.scale))
	if err != nil {
		return err
	}
	defer duck.close()
	tables, err := duck.query(ctx, "SHOW TABLES")
	if err != nil {
		return err
	}
	for _, row := range tables.rows {
		if err := duck.execute(ctx, fmt.Sprintf("COPY %s TO %s", row[0].text, quote(staging.file(row[0].text)))); err != nil {
			return err
		}
	}
	return os.Rename(staging.folder, folder)
}

func chooseQueries(ctx context.Context, opts options) ([]query, error) {
	duck, err := openDuckDB(ctx, inMemory)
	if err != nil {
		return nil, err
	}
	defer duck.close()
	all, err := opts.suite.queries(ctx, duck)
	if err != nil || opts.queries == "" {
		return all, err
	}
	var chosen []query
	for name := range strings.SplitSeq(opts.queries, ",") {
		i := slices.IndexFunc(all, func(q query) bool { return q.name == name })
		if i < 0 {
			return nil, fmt.Errorf("%s has no query %q", opts.suite.name, name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (d dataSet) dumpQueries(folder string) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for _, q := range d.queries {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%02s.sql", q.name)), []byte(q.text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// quote writes a string literal that DuckDB and the PostgreSQL dialect read alike.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
