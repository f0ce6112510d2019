package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const formatsName = "formats"

// orderRows generates what the files hold. One note in four needs quotes in CSV.
const orderRows = `SELECT i AS id, CAST(hash(i) %% 150000 AS bigint) AS customer, DATE '2020-01-01' + CAST(hash(i, 1) %% 1800 AS int) AS day,
	TIMESTAMP '2020-01-01' + to_seconds(CAST(hash(i, 2) %% 150000000 AS bigint)) AS shipped,
	['open', 'paid', 'shipped', 'returned'][1 + CAST(hash(i, 3) %% 4 AS int)] AS status, CAST(1 + hash(i, 4) %% 50 AS int) AS quantity,
	CAST(hash(i, 5) %% 10000000 / 100 AS decimal(9, 2)) AS price, i %% 7 = 0 AS is_gift,
	CASE WHEN i %% 10 > 0 THEN 'SKU-' || hash(i, 6) %% 1000000 END AS product,
	CASE WHEN i %% 4 = 0 THEN 'fragile, ' ELSE 'leave at ' END || md5(CAST(i AS text))[:8 + i %% 24] AS note
	FROM range(%d) AS t(i)`

// rowBytes is about how much a row takes in each format, so that each file is 1 GB at scale 1.
var rowBytes = map[string]float64{"csv": 107, "json": 212, "parquet": 52, "orc": 45, "avro": 58}

var orderQueries = []query{
	{name: "count", text: "SELECT count(*) FROM %s"},
	{name: "filter", text: "SELECT sum(price * quantity) FROM %s WHERE day BETWEEN DATE '2021-01-01' AND DATE '2021-12-31' AND price < 30000 AND quantity < 24"},
	{name: "group", text: "SELECT status, count(*), sum(quantity), avg(price) FROM %s WHERE day >= DATE '2022-01-01' GROUP BY status"},
	{name: "all", text: "SELECT max(id), max(customer), max(day), max(shipped), max(status), sum(quantity), max(price), " +
		"count(*) FILTER (WHERE is_gift), max(product), max(note) FROM %s"},
}

var formatComparisons = []comparison{
	{"first", "CSV and JSON files that seem new each time, against DuckDB", againstDuckDBOnText(true)},
	{"again", "CSV and JSON files that were read before, against DuckDB", againstDuckDBOnText(false)},
	{"write", "copying a Parquet file to a new one, against DuckDB", (*benchmark).writeOrders},
	{"parquet", "ORC, against our own reading of the same rows in Parquet", orcAgainstParquet((*benchmark).converted)},
	{"zstd", "ORC, against our own reading of the same rows in Parquet, as Spark writes both with zstd", orcAgainstParquet((*benchmark).bySpark)},
	{"orc", "ORC, against Spark on the same file", againstSparkOn("orc")},
	{"avro", "Avro, against Spark on the same file", againstSparkOn("avro")},
}

// runFormats times readers and writers of files, with the column cache off. Each comparison makes the files that it needs.
func runFormats(ctx context.Context, opts options, scratch string) error {
	chosen, err := chooseComparisons(formatComparisons, cmp.Or(opts.comparisons, "first,again,write,parquet,zstd,orc,avro"))
	if err != nil {
		return err
	}
	var data dataSet
	if data.folder, err = filepath.Abs(filepath.Join(opts.dataFolder, fmt.Sprintf("%s-sf%g", formatsName, opts.scale))); err != nil {
		return err
	}
	if err := os.MkdirAll(data.folder, 0o750); err != nil {
		return err
	}
	return compareAll(ctx, opts, data, scratch, chosen)
}

func readCall(format, path string) string { return fmt.Sprintf("read_%s(%s)", format, quote(path)) }

// onFile returns the chosen queries, of a file that is in some format.
func (b *benchmark) onFile(format, path string) (queries []query) {
	for _, q := range orderQueries {
		if b.queries == "" || slices.Contains(strings.Split(b.queries, ","), q.name) {
			queries = append(queries, query{name: format + "-" + q.name, text: fmt.Sprintf(q.text, readCall(format, path))})
		}
	}
	return queries
}

// generated returns the path of some orders that DuckDB wrote in a format, as many as fill a file of sizedFor.
func (b *benchmark) generated(ctx context.Context, format, sizedFor string) (string, error) {
	path := filepath.Join(b.data.folder, sizedFor+"-orders."+format)
	return path, unlessThere(path, func(partial string) error {
		rows := fmt.Sprintf(orderRows, int(b.scale*1e9/rowBytes[sizedFor]))
		duck, err := openDuckDB(ctx, inMemory, fmt.Sprintf("COPY (%s) TO %s (FORMAT %s)", rows, quote(partial), format))
		if err == nil {
			duck.close()
		}
		return err
	})
}

// unlessThere keeps a file that an earlier run finished.
func unlessThere(path string, write func(partial string) error) error {
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	fmt.Println("Generating", path)
	if err := write(path + ".partial"); err != nil {
		return fmt.Errorf("generating data: %w", err)
	}
	return os.Rename(path+".partial", path)
}

// againstDuckDBOnText can make a file seem new before each run, for we remember what a first reading showed.
func againstDuckDBOnText(seemsNew bool) func(*benchmark, context.Context) error {
	return func(b *benchmark, ctx context.Context) error {
		text := *b
		for _, format := range []string{"csv", "json"} {
			path, err := b.generated(ctx, format, format)
			if err != nil {
				return err
			}
			for _, q := range b.onFile(format, path) {
				if seemsNew {
					q.before = func() error { return os.Chtimes(path, time.Time{}, time.Now()) }
				}
				text.data.queries = append(text.data.queries, q)
			}
		}
		return againstDuckDB("off", false)(&text, ctx)
	}
}

func (b *benchmark) writeOrders(ctx context.Context) error {
	path, err := b.generated(ctx, "parquet", "parquet")
	if err != nil {
		return err
	}
	orders := *b
	orders.data.tables = []string{strings.TrimSuffix(filepath.Base(path), ".parquet")}
	return orders.againstDuckDBExport(ctx)
}
