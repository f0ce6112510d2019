package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
)

// againstDuckDBExport times writing Parquet, with a line for each table in place of each query.
func (b *benchmark) againstDuckDBExport(ctx context.Context) error {
	duck, err := openDuckDB(ctx, inMemory)
	if err != nil {
		return err
	}
	defer duck.close()
	// The server may only write beside the generated files. A hidden name keeps it from being taken for a table.
	target := filepath.Join(b.data.folder, ".export.parquet")
	defer os.Remove(target)
	copies := *b
	copies.data.queries = nil
	for _, table := range b.data.tables {
		text := fmt.Sprintf("COPY (SELECT * FROM read_parquet(%s)) TO %s", quote(b.data.file(table)), quote(target))
		copies.data.queries = append(copies.data.queries, query{name: table, text: text})
	}
	if err := b.ours.execute(ctx, "SET cache = off"); err != nil {
		return err
	}
	return copies.table(ctx, "duckdb", func(q query) (timing, error) {
		best := timing{math.Inf(1), math.Inf(1)}
		for run := range 1 + b.runs {
			ours, err := b.ours.query(ctx, q.text)
			if err == nil && run == 0 {
				err = checkCopy(ctx, duck, b.data.file(q.name), target)
			}
			if err != nil {
				return best, err
			}
			theirs, err := duck.query(ctx, q.text)
			if err != nil {
				return best, err
			}
			best = timing{min(best.ours, milliseconds(ours.elapsed)), min(best.theirs, milliseconds(theirs.elapsed))}
		}
		return best, nil
	})
}

// checkCopy has DuckDB read both files.
func checkCopy(ctx context.Context, duck *duckDB, original, copied string) error {
	const digest = "(SELECT (count(*), sum(hash(t))) FROM read_parquet(%s) AS t)"
	same, err := duck.query(ctx, fmt.Sprintf("SELECT "+digest+" = "+digest, quote(original), quote(copied)))
	if err == nil && same.rows[0][0].text != "t" {
		return errors.New("the copy has other rows")
	}
	return err
}
