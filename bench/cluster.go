package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/integration/outside"
)

// onCluster checks each query's answer under engine = spark, and times it against its own text sent straight to the cluster.
func (b *benchmark) onCluster(ctx context.Context) error {
	if b.ours.server == nil {
		return errors.New("it needs a server that the benchmark starts")
	}
	address, stop, err := b.findCluster(ctx)
	if err != nil {
		return err
	}
	defer stop()
	b.ours.close(ctx)
	b.ours.server.flags = append(b.ours.server.flags, "--spark", address)
	if err := b.ours.connect(ctx); err != nil {
		return err
	}
	if err := b.ours.execute(ctx, "SET search_path = "+b.ours.schema, "SET dialect = "+b.dialect); err != nil {
		return err
	}
	client, err := connect.NewClient(address)
	if err != nil {
		return err
	}
	defer client.Close() //nolint:errcheck // The figures are printed by then.
	direct, err := b.openDirect(ctx, client)
	if err != nil {
		return err
	}
	defer direct.Close()
	if !b.checkOnly { // The first query of a JVM loads its classes.
		if _, err := b.measureOnCluster(ctx, b.data.queries[0], direct); err != nil {
			return err
		}
	}
	var total timing
	err = b.table(ctx, "direct", func(q query) (timing, error) {
		t, err := b.measureOnCluster(ctx, q, direct)
		total = timing{total.ours + t.ours, total.theirs + t.theirs}
		return t, err
	})
	if err != nil {
		return err
	}
	fmt.Printf("All %d answers agree with the local ones, and all scans, joins and aggregates ran on Spark.\n", len(b.data.queries))
	if !b.checkOnly {
		fmt.Printf("Overhead on the sum of the times: %+.1f%%\n", 100*(total.ours/total.theirs-1))
	}
	return nil
}

func (b *benchmark) findCluster(ctx context.Context) (address string, stop func(), err error) {
	if b.sparkURL != "" {
		return b.sparkURL, func() {}, nil
	}
	spark, err := outside.FindSpark()
	folder := filepath.Join(b.scratch, "cluster")
	if err = errors.Join(err, os.Mkdir(folder, 0o750)); err != nil {
		return "", nil, err
	}
	cluster, err := spark.StartCluster(ctx, folder, "--driver-memory", "2g")
	if err != nil {
		return "", nil, err
	}
	return cluster.URL(), cluster.Stop, nil
}

// openDirect returns a session with a view of each table's files. They are listed now, and not in the time of a query.
func (b *benchmark) openDirect(ctx context.Context, client *connect.Client) (*connect.Session, error) {
	session, err := client.Open(ctx, map[string]string{"spark.sql.ansi.doubleQuotedIdentifiers": "true"})
	if err != nil {
		return nil, err
	}
	for _, table := range b.data.tables {
		files, err := b.files(ctx, table)
		if err != nil {
			return nil, err
		}
		view := fmt.Sprintf("CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path %s)", table, quote(files))
		if _, err := runDirect(ctx, session, connect.Command(view)); err != nil {
			return nil, err
		}
	}
	return session, nil
}

// runDirect takes the rows as they come, without decoding them.
func runDirect(ctx context.Context, session *connect.Session, plan connect.Plan) (time.Duration, error) {
	start := time.Now()
	operation, err := session.Run(ctx, plan)
	if err != nil {
		return 0, err
	}
	defer operation.Close()
	for {
		if rows, err := operation.Next(); rows == nil {
			return time.Since(start), err
		}
	}
}

// measureOnCluster changes who goes first from one query to the next, since the first warms the JVMs for the second.
func (b *benchmark) measureOnCluster(ctx context.Context, q query, direct *connect.Session) (best timing, err error) {
	best = timing{math.Inf(1), math.Inf(1)}
	turns := []func() error{
		func() error {
			elapsed, err := b.checkOnCluster(ctx, q)
			best.ours = min(best.ours, milliseconds(elapsed))
			return err
		},
		func() error {
			elapsed, err := runDirect(ctx, direct, connect.SQL(q.text, nil).Query())
			best.theirs = min(best.theirs, milliseconds(elapsed))
			return err
		},
	}
	if b.checkOnly {
		err = turns[0]()
		return timing{best.ours, math.NaN()}, err
	}
	if slices.IndexFunc(b.data.queries, func(other query) bool { return other.name == q.name })%2 == 1 {
		slices.Reverse(turns)
	}
	for range b.runs {
		if err := errors.Join(turns[0](), turns[1]()); err != nil {
			return best, err
		}
	}
	return best, nil
}

// checkOnCluster returns how long a query takes on Spark. Answers that are not the local one digit for digit may still
// differ only in the order of ties or of a floating-point sum, so both are then held to DuckDB's.
func (b *benchmark) checkOnCluster(ctx context.Context, q query) (time.Duration, error) {
	var answers []answer
	for _, statement := range []string{"SET engine = local", q.text, "SET engine = spark", q.text, "EXPLAIN " + q.text} {
		given, err := b.ours.query(ctx, statement)
		if err != nil {
			return 0, err
		}
		answers = append(answers, given)
	}
	local, remote, explained := answers[1], answers[3], answers[4]
	if err := checkPlacement(explained.rows); err != nil || slices.EqualFunc(local.rows, remote.rows, row.accepts) {
		return remote.elapsed, err
	}
	fmt.Printf("Query %s is not the same digit for digit, so DuckDB judges both answers.\n", q.name)
	peers, err := b.openPeers(ctx, false)
	if err != nil {
		return 0, err
	}
	defer peers[0].close()
	want, err := peers[0].query(ctx, q.text)
	if err != nil {
		return 0, err
	}
	return remote.elapsed, errors.Join(checkAnswer(ctx, peers[0], q.text, want.rows, local.rows), checkAnswer(ctx, peers[0], q.text, want.rows, remote.rows))
}

// checkPlacement fails if a plan has a scan, a join or an aggregate outside its parts on Spark.
func checkPlacement(lines []row) error {
	within := ""
	for _, line := range lines {
		text := line[0].text
		title := strings.TrimLeft(text, " ")
		switch {
		case within != "" && strings.HasPrefix(text, within):
		case strings.HasPrefix(title, "Scan on Spark"):
			within = text[:len(text)-len(title)] + " "
		case strings.HasPrefix(title, "Scan ") || strings.HasPrefix(title, "Aggregate") || strings.Contains(title, "Join"):
			return fmt.Errorf("%s runs here (%s)", title, lines[len(lines)-1][0].text)
		default:
			within = ""
		}
	}
	return nil
}
