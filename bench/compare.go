package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A comparison is one way of setting our times against others.
type comparison struct {
	name, title string
	run         func(b *benchmark, ctx context.Context) error
}

var comparisons = []comparison{
	{"parquet", "warm, against DuckDB on the same Parquet files", againstDuckDB("on", false)},
	{"tables", "warm, against DuckDB's own tables (the faster of memory and file)", againstDuckDB("on", true)},
	{"uncached", "SET cache = off, against DuckDB on the same Parquet files", againstDuckDB("off", false)},
	{"spark", "warm, against Spark on the same Parquet files", (*benchmark).againstSpark},
	{"cluster", "engine = spark, against the same text sent straight to the cluster", (*benchmark).onCluster},
	{"cores", "all cores against one", (*benchmark).againstOneCore},
	{"first", "a first run, with an empty cache, against SET cache = off", (*benchmark).againstUncached},
	{"clients", "16 clients against one", (*benchmark).againstOneClient},
	{"memory", "within --memory, against no limit and against DuckDB within the same", (*benchmark).withinMemory},
	{"s3", "on S3 with 20 ms added to each request, against the local disk", (*benchmark).onS3},
	{"export", "copying each Parquet file to a new one, against DuckDB", (*benchmark).againstDuckDBExport},
}

func chooseComparisons(comparisons []comparison, names string) ([]comparison, error) {
	var chosen []comparison
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(comparisons, func(c comparison) bool { return c.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown comparison %q", name)
		}
		chosen = append(chosen, comparisons[i])
	}
	return chosen, nil
}

type benchmark struct {
	options
	data    dataSet
	ours    *emberhouse
	scratch string
}

func (b *benchmark) compare(ctx context.Context, c comparison) error {
	fmt.Printf("\n%s at scale %g: %s\n", b.suite.name, b.scale, c.title)
	if err := b.ours.execute(ctx, "RESET cache", "RESET threads"); err != nil {
		return err
	}
	if err := c.run(b, ctx); err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	return nil
}

// table prints a line for each query as it finishes, and then the geometric means.
func (b *benchmark) table(ctx context.Context, other string, measure func(query) (timing, error)) error {
	fmt.Printf("%-20s %13s %13s %8s\n", "query", "emberhouse ms", other+" ms", "speed-up")
	var timings []timing
	for _, q := range b.data.queries {
		t, err := measure(q)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			fmt.Printf("%-20s FAILED: %v\n", q.name, err)
			continue
		}
		timings = append(timings, t)
		t.print(q.name)
	}
	if len(timings) < len(b.data.queries) {
		return fmt.Errorf("only %d of %d queries passed", len(timings), len(b.data.queries))
	}
	geometricMean(timings).print("geometric mean")
	return nil
}

// againstDuckDB runs under one of our cache settings. With ownTables, DuckDB first loads the data into its own format.
func againstDuckDB(cache string, ownTables bool) func(*benchmark, context.Context) error {
	return func(b *benchmark, ctx context.Context) error {
		peers, err := b.openPeers(ctx, ownTables)
		for _, peer := range peers {
			defer peer.close()
		}
		if err != nil {
			return err
		}
		if err := b.ours.execute(ctx, "SET cache = "+cache); err != nil {
			return err
		}
		if err := b.table(ctx, "duckdb", func(q query) (timing, error) { return b.measure(ctx, q, peers) }); err != nil {
			return err
		}
		fmt.Printf("All %d answers agree.\n", len(b.data.queries))
		return nil
	}
}

// files returns the Parquet files that we read a table from.
func (b *benchmark) files(ctx context.Context, table string) (string, error) {
	if b.external {
		return b.data.file(table), nil
	}
	folder, err := b.ours.folder(ctx, table)
	return filepath.Join(folder, "*.parquet"), err
}

// openPeers returns the DuckDB databases of a comparison, even on failure, for the caller to close.
func (b *benchmark) openPeers(ctx context.Context, ownTables bool) (peers []*duckDB, err error) {
	kind, paths := "VIEW", []string{inMemory}
	if ownTables {
		kind, paths = "TABLE", append(paths, filepath.Join(b.scratch, "tables.duckdb"))
	}
	setup := append([]string{dialectSettings[b.dialect]}, b.suite.peerSetup...)
	for _, table := range b.data.tables {
		files, err := b.files(ctx, table)
		if err != nil {
			return nil, err
		}
		setup = append(setup, fmt.Sprintf("CREATE OR REPLACE %s %s AS FROM read_parquet(%s)", kind, table, quote(files)))
	}
	for _, path := range paths {
		peer, err := openDuckDB(ctx, path, append(setup, "CHECKPOINT")...)
		if err != nil {
			return peers, err
		}
		peers = append(peers, peer)
	}
	return peers, nil
}

// measure checks a query's answer, which also warms both sides, and then times it. The engines
// take turns, so that a busy spell on the machine slows them alike.
func (b *benchmark) measure(ctx context.Context, q query, peers []*duckDB) (best timing, err error) {
	runs := 1 + b.runs
	if b.checkOnly {
		runs = 1
	}
	peerText := cmp.Or(q.peerText, q.text)
	best = timing{math.Inf(1), math.Inf(1)}
	for run := range runs {
		if q.before != nil {
			if err := q.before(); err != nil {
				return best, err
			}
		}
		got, err := b.ours.query(ctx, q.text)
		if err != nil {
			return best, err
		}
		best.ours = min(best.ours, milliseconds(got.elapsed))
		for _, peer := range peers {
			want, err := peer.query(ctx, peerText)
			// The last run is checked too, because it reads from the cache that the first one filled.
			if err == nil && (run == 0 || run == runs-1) {
				err = checkAnswer(ctx, peer, peerText, want.rows, got.rows)
			}
			if err != nil {
				return best, err
			}
			best.theirs = min(best.theirs, milliseconds(want.elapsed))
		}
	}
	return best, nil
}

// A timing holds both engines' times in milliseconds.
type timing struct{ ours, theirs float64 }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (t timing) line(name string) string {
	return fmt.Sprintf("%-20s %13.1f %13.1f %7.2fx", name, t.ours, t.theirs, t.theirs/t.ours)
}

func (t timing) print(name string) { fmt.Println(t.line(name)) }

func geometricMean(timings []timing) timing {
	var ours, theirs float64
	for _, t := range timings {
		ours, theirs = ours+math.Log(t.ours), theirs+math.Log(t.theirs)
	}
	count := float64(len(timings))
	return timing{math.Exp(ours / count), math.Exp(theirs / count)}
}
