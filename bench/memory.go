package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// commentQueries each hold every l_comment of TPC-H at once.
var commentQueries = []query{
	{name: "group", text: "SELECT count(*), sum(n * n), max(length(l_comment)) FROM (SELECT l_comment, count(*) AS n FROM lineitem GROUP BY l_comment) groups"},
	{name: "partitions", text: `SELECT sum(place * length(l_comment)), max(place) FROM
		(SELECT l_comment, row_number() OVER (PARTITION BY l_comment ORDER BY l_orderkey) AS place FROM lineitem) numbered`},
	{name: "window", text: `SELECT sum(place), max(running) FROM (SELECT rank() OVER by_comment AS place, sum(l_linenumber) OVER by_comment AS running
		FROM lineitem WINDOW by_comment AS (ORDER BY l_comment)) ranked`},
}

// spillSuite is TPC-H with the queries over its comments.
var spillSuite = suite{name: tpch.name, dialect: tpch.dialect, generate: tpch.generate, queries: func(ctx context.Context, duck *duckDB) ([]query, error) {
	queries, err := tpch.queries(ctx, duck)
	return append(queries, commentQueries...), err
}}

// withinMemory runs each query once without a limit, once within --memory, and once in DuckDB within the same.
func (b *benchmark) withinMemory(ctx context.Context) error {
	if b.ours.server == nil {
		return errors.New("it needs a server that the benchmark starts")
	}
	unlimited, err := b.runUncached(ctx)
	if err != nil {
		return err
	}
	if err := b.restartWith(ctx, "--memory", fmt.Sprint(b.memory, "MiB")); err != nil {
		return err
	}
	limited, err := b.runUncached(ctx)
	if err != nil {
		return err
	}
	peers, err := b.openPeers(ctx, false)
	if err != nil {
		return err
	}
	defer peers[0].close()
	if err := peers[0].execute(ctx, "SET temp_directory = "+quote(filepath.Join(b.scratch, "duckdb"))); err != nil {
		return err
	}
	fmt.Printf("%-12s %8s %11s %13s %9s %13s\n", "query", "peak MB", "limited ms", "unlimited ms", "slowdown", "duckdb ms")
	for i, q := range b.data.queries {
		theirs, err := b.checkWithinMemory(ctx, peers[0], q, limited[i].rows)
		if err != nil {
			return fmt.Errorf("query %s: %w", q.name, err)
		}
		ours, free := milliseconds(limited[i].elapsed), milliseconds(unlimited[i].elapsed)
		fmt.Printf("%-12s %8d %11.0f %13.0f %8.2fx %13s\n", q.name, limited[i].peak/1e6, ours, free, ours/free, theirs)
	}
	fmt.Printf("All %d answers agree. 1.25 times the budget plus 100 MB is %d MB.\n", len(limited), b.memory<<20*5/4/1e6+100)
	return b.restartWith(ctx)
}

// A measuredAnswer comes with the most bytes that the server had resident while it worked.
type measuredAnswer struct {
	answer
	peak int64
}

func (b *benchmark) runUncached(ctx context.Context) ([]measuredAnswer, error) {
	answers, err := make([]measuredAnswer, len(b.data.queries)), b.ours.execute(ctx, "SET cache = off")
	for i := 0; i < len(answers) && err == nil; i++ {
		q := b.data.queries[i]
		if answers[i].answer, err = b.ours.query(ctx, q.text); err != nil {
			return nil, fmt.Errorf("query %s: %w", q.name, err)
		}
		answers[i].peak, err = b.ours.server.takePeak()
	}
	return answers, err
}

func (b *benchmark) restartWith(ctx context.Context, flags ...string) error {
	b.ours.close(ctx)
	b.ours.server.flags = flags
	if err := b.ours.connect(ctx); err != nil {
		return err
	}
	return b.ours.execute(ctx, "SET search_path = "+b.ours.schema, "SET dialect = "+b.dialect)
}

// checkWithinMemory returns DuckDB's time under the limit. If it runs out, its answer without a limit is the one to match.
func (b *benchmark) checkWithinMemory(ctx context.Context, duck *duckDB, q query, got []row) (outcome string, err error) {
	text := cmp.Or(q.peerText, q.text)
	if err := duck.execute(ctx, fmt.Sprintf("SET memory_limit = '%dMiB'", b.memory)); err != nil {
		return "", err
	}
	want, err := duck.query(ctx, text)
	outcome = fmt.Sprintf("%.0f", milliseconds(want.elapsed))
	if err != nil && strings.Contains(err.Error(), "Out of Memory") {
		if err := duck.execute(ctx, "SET memory_limit = '1TiB'"); err != nil {
			return "", err
		}
		want, err = duck.query(ctx, text)
		outcome = "out of memory"
	}
	if err != nil {
		return "", err
	}
	return outcome, checkAnswer(ctx, duck, text, want.rows, got)
}

// takePeak returns the most bytes that the process has had resident since the last call. It needs Linux.
func (s *server) takePeak() (int64, error) {
	folder := fmt.Sprint("/proc/", s.process.Pid)
	status, err := os.ReadFile(filepath.Join(folder, "status"))
	if err != nil {
		return 0, err
	}
	var kibibytes int64
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(line, &kibibytes); err != nil {
		return 0, err
	}
	const resetPeak = "5"
	return kibibytes << 10, os.WriteFile(filepath.Join(folder, "clear_refs"), []byte(resetPeak), 0o600)
}
