package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// converted has the server write, in a binary format, as many orders as fill a file of sizedFor. It returns
// that file's path and its queries, whose answers it has checked against DuckDB's on the original.
func (b *benchmark) converted(ctx context.Context, format, sizedFor string) (path string, queries []query, err error) {
	original, err := b.generated(ctx, "parquet", sizedFor)
	if err != nil {
		return "", nil, err
	}
	path = strings.TrimSuffix(original, filepath.Ext(original)) + "-copy." + format
	err = unlessThere(path, func(partial string) error {
		return b.ours.execute(ctx, "SET cache = off", fmt.Sprintf("COPY (SELECT * FROM read_parquet(%s)) TO %s (FORMAT %s)", quote(original), quote(partial), format))
	})
	if err != nil {
		return "", nil, err
	}
	queries, err = b.checkedQueries(ctx, format, path, original)
	return path, queries, err
}

// checkedQueries turns the cache off, and returns the queries of a copy of some Parquet file.
func (b *benchmark) checkedQueries(ctx context.Context, format, path, original string) ([]query, error) {
	if err := b.ours.execute(ctx, "SET cache = off"); err != nil {
		return nil, err
	}
	queries := b.onFile(format, path)
	return queries, b.checkAgainst(ctx, queries, b.onFile("parquet", original))
}

func (b *benchmark) checkAgainst(ctx context.Context, queries, peerQueries []query) error {
	duck, err := openDuckDB(ctx, inMemory)
	if err != nil {
		return err
	}
	defer duck.close()
	once := *b
	once.checkOnly = true
	for i, q := range queries {
		q.peerText = peerQueries[i].text
		if _, err := once.measure(ctx, q, []*duckDB{duck}); err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
	}
	return nil
}

// bySpark is [benchmark.converted] for a file that Spark writes, with zstd.
func (b *benchmark) bySpark(ctx context.Context, format, sizedFor string) (path string, queries []query, err error) {
	original, err := b.generated(ctx, "parquet", sizedFor)
	if err != nil {
		return "", nil, err
	}
	path = strings.TrimSuffix(original, filepath.Ext(original)) + "-spark-" + format
	err = unlessThere(path, func(partial string) error {
		write := fmt.Sprintf("INSERT OVERWRITE DIRECTORY %s USING %s OPTIONS (compression 'zstd') SELECT /*+ COALESCE(1) */ * FROM orders", quote(partial), format)
		_, err := sparkJob{Tables: map[string]string{"orders": original}, Queries: map[string]string{}, Setup: []string{write}}.run(ctx, b.scratch)
		return err
	})
	if err != nil {
		return "", nil, err
	}
	queries, err = b.checkedQueries(ctx, format, path, original)
	return path, queries, err
}

// orcAgainstParquet reads the same rows in both formats, as one writer makes them.
func orcAgainstParquet(write func(b *benchmark, ctx context.Context, format, sizedFor string) (string, []query, error)) func(*benchmark, context.Context) error {
	return func(b *benchmark, ctx context.Context) (err error) {
		orc := *b
		if _, orc.data.queries, err = write(b, ctx, "orc", "orc"); err != nil {
			return err
		}
		_, twins, err := write(b, ctx, "parquet", "orc")
		if err != nil {
			return err
		}
		return orc.table(ctx, "parquet", func(q query) (t timing, err error) {
			twin := twins[0]
			twins = twins[1:]
			if t.ours, err = b.fastest(ctx, q); err == nil {
				t.theirs, err = b.fastest(ctx, twin)
			}
			return t, err
		})
	}
}

func againstSparkOn(format string) func(*benchmark, context.Context) error {
	return func(b *benchmark, ctx context.Context) error {
		path, queries, err := b.converted(ctx, format, format)
		if err != nil {
			return err
		}
		job := sparkJob{Tables: map[string]string{"orders": path}, Queries: map[string]string{}, Runs: 1 + b.runs}
		for _, q := range queries {
			job.Queries[q.name] = strings.Replace(q.text, readCall(format, path), "orders", 1)
		}
		file := *b
		file.data.queries = queries
		return file.againstJob(ctx, job)
	}
}
