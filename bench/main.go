// Command bench times Emberhouse beside DuckDB and checks that their answers agree.
//
//	go run . tpch --scale 1
//
// DuckDB generates a [suite]'s tables and supplies its queries. The tables are written as Parquet
// files and loaded into a server, and then each [comparison] runs every query on both sides.
//
// Start reading at [run].
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

var suites = map[string]suite{"tpch": tpch, "tpcds": tpcds, "functions": functions, "events": events, "spill": spillSuite,
	jdbcName:       {name: jdbcName, dialect: "spark", run: runJDBC},
	streamName:     {name: streamName, dialect: "spark", run: runStream},
	growthName:     {name: growthName, dialect: "postgres", run: runGrowth},
	formatsName:    {name: formatsName, dialect: "postgres", run: runFormats},
	protocolName:   {name: protocolName, dialect: "postgres", run: runProtocol},
	interfacesName: {name: interfacesName, dialect: "postgres", run: runInterfaces}}

// options holds the command line.
type options struct {
	suite               suite
	scale               float64
	runs                int
	dataFolder          string
	dumpFolder          string
	binary, url         string
	sparkURL            string
	postgresURL         string
	dialect             string
	queries             string
	comparisons         string
	port                int
	memory              int64
	external, checkOnly bool
	restart             bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	opts, err := parseOptions(os.Args[1:])
	if err == nil {
		err = run(ctx, opts)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (options, error) {
	var opts options
	flags := flag.NewFlagSet("bench SUITE", flag.ExitOnError)
	flags.Float64Var(&opts.scale, "scale", 1, "scale factor")
	flags.IntVar(&opts.runs, "runs", 5, "timed runs of each query, of which the fastest counts")
	flags.StringVar(&opts.dataFolder, "data", filepath.Join(os.TempDir(), "emberhouse-bench"), "folder that keeps generated files for reuse")
	flags.StringVar(&opts.dumpFolder, "dump", "", "only generate the data, and write the queries' text to this folder")
	flags.StringVar(&opts.binary, "binary", "", "sqlserver binary to start (default: build the enclosing checkout)")
	flags.StringVar(&opts.url, "url", "", "use this running server, which must be allowed to read --data, instead of starting one")
	flags.StringVar(&opts.postgresURL, "postgres", "", "URL of the PostgreSQL database that the protocol and interfaces suites compare with")
	flags.StringVar(&opts.sparkURL, "spark", "", "Spark Connect URL of the cluster to use (default: start one of two executors)")
	flags.StringVar(&opts.dialect, "dialect", "", "postgres or spark (default: the suite's own)")
	flags.StringVar(&opts.queries, "queries", "", "comma-separated names of the queries to run (default: all)")
	flags.StringVar(&opts.comparisons, "compare", "", "comma-separated comparisons to make (default: parquet,tables,uncached, or all of the formats suite's)")
	flags.IntVar(&opts.port, "port", 5544, "port of the started server; its HTTP endpoints take the next one")
	flags.Int64Var(&opts.memory, "memory", 512, "both engines' limit in the memory comparison, in MiB")
	flags.BoolVar(&opts.external, "external", false, "query DuckDB's Parquet files in place instead of loading warehouse tables")
	flags.BoolVar(&opts.checkOnly, "check", false, "check the answers without timing them")
	flags.BoolVar(&opts.restart, "restart", false, "kill the server after loading, and start it again")
	var known bool
	if len(args) > 0 {
		opts.suite, known = suites[args[0]]
	}
	if !known {
		flags.Usage()
		return opts, fmt.Errorf("name a suite first: %s", strings.Join(slices.Sorted(maps.Keys(suites)), ", "))
	}
	if err := flags.Parse(args[1:]); err != nil {
		return opts, err
	}
	if opts.dialect == "" {
		opts.dialect = opts.suite.dialect
	}
	switch {
	case dialectSettings[opts.dialect] == "":
		return opts, fmt.Errorf("unknown dialect %q", opts.dialect)
	case opts.restart && opts.url != "":
		return opts, errors.New("--restart needs a server that the benchmark starts, so it cannot go with --url")
	case opts.suite.name == protocolName && opts.postgresURL == "":
		return opts, errors.New("the protocol suite needs --postgres")
	case opts.runs < 1:
		return opts, errors.New("--runs must be at least 1")
	}
	return opts, nil
}

func run(ctx context.Context, opts options) error {
	scratch, err := os.MkdirTemp("", "emberhouse-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if own := opts.suite.run; own != nil {
		return own(ctx, opts, scratch)
	}
	chosen, err := chooseComparisons(comparisons, cmp.Or(opts.comparisons, "parquet,tables,uncached"))
	if err != nil {
		return err
	}
	data, err := generate(ctx, opts)
	if err != nil {
		return fmt.Errorf("generating data: %w", err)
	}
	if opts.dumpFolder != "" {
		return data.dumpQueries(opts.dumpFolder)
	}
	return compareAll(ctx, opts, data, scratch, chosen)
}

// compareAll goes on past a comparison that fails.
func compareAll(ctx context.Context, opts options, data dataSet, scratch string, chosen []comparison) error {
	ours, err := openEmberhouse(ctx, opts, data, scratch)
	if err != nil {
		return err
	}
	defer ours.close(ctx)

	bench := &benchmark{options: opts, data: data, ours: ours, scratch: scratch}
	var failures []error
	for _, c := range chosen {
		failures = append(failures, bench.compare(ctx, c))
	}
	return errors.Join(failures...)
}
