package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/integration/outside"
)

const jdbcName = "jdbc"

const remoteOrders = `CREATE UNLOGGED TABLE orders AS SELECT i::bigint AS id, abs(hashint4(i) %% 150000) AS customer,
	DATE '2020-01-01' + i %% 1800 AS day, TIMESTAMP '2020-01-01' + i * INTERVAL '7 seconds' AS shipped,
	(ARRAY['open', 'paid', 'shipped', 'returned'])[1 + i %% 4] AS status, (abs(hashint4(-i) %% 10000000) / 100.0)::numeric(9, 2) AS price,
	i / 8::float8 AS weight, CASE WHEN i %% 10 > 0 THEN 'leave at door ' || i END AS note FROM generate_series(1, %d) AS i`

// everyValue needs each value of each row, and its answer has the same text in PostgreSQL.
const everyValue = "SELECT count(*), sum(id), sum(customer), max(day), max(shipped), max(status), sum(price), max(weight), count(note), sum(length(note)) FROM "

// runJDBC times reading a whole table of a PostgreSQL that it starts, with nothing pushed down by either engine.
func runJDBC(ctx context.Context, opts options, scratch string) error {
	postgres, err := outside.StartPostgres(ctx, "shared_buffers=1GB", "autovacuum=off")
	if err != nil {
		return err
	}
	defer postgres.Stop()
	rows := int(5e6 * opts.scale)
	want, err := loadRemoteOrders(ctx, postgres.URL(), rows)
	if err != nil {
		return err
	}
	view := func(name, more string) string {
		return fmt.Sprintf("CREATE TEMPORARY VIEW %s USING jdbc OPTIONS (url 'jdbc:postgresql://127.0.0.1:%s/postgres', user 'postgres', "+
			"password '%s', dbtable 'orders', fetchsize '10000'%s)", name, postgres.Port, outside.DatabasePassword, more)
	}
	ranges := fmt.Sprintf(", partitionColumn 'id', lowerBound '1', upperBound '%d', numPartitions '%d'", rows, runtime.NumCPU())
	job := sparkJob{Tables: map[string]string{}, Queries: map[string]string{}, Runs: 2, Jars: "/usr/share/java/postgresql.jar",
		Setup: []string{view("plain", ""), view("one_connection", ", numPartitions '1'"), view("id_ranges", ranges)}}
	data := dataSet{folder: scratch}
	for _, name := range []string{"plain", "one_connection", "id_ranges"} {
		data.queries = append(data.queries, query{name: name, text: everyValue + name})
	}
	job.Queries["one_connection"], job.Queries["id_ranges"] = data.queries[1].text, data.queries[2].text
	return compareAll(ctx, opts, data, scratch, []comparison{{"spark", "every value of a PostgreSQL table, against Spark's jdbc source",
		func(b *benchmark, ctx context.Context) error { return b.againstSparkJDBC(ctx, job, want) }}})
}

// loadRemoteOrders returns PostgreSQL's own answer.
func loadRemoteOrders(ctx context.Context, url string, rows int) (row, error) {
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	postgres := &emberhouse{conn: conn}
	defer postgres.close(ctx)
	if err := postgres.execute(ctx, fmt.Sprintf(remoteOrders, rows), "VACUUM ANALYZE orders"); err != nil {
		return nil, err
	}
	want, err := postgres.query(ctx, everyValue+"orders")
	if err != nil {
		return nil, err
	}
	return want.rows[0], nil
}

func (b *benchmark) againstSparkJDBC(ctx context.Context, job sparkJob, want row) error {
	if err := b.ours.execute(ctx, append(job.Setup, "SET remote_pushdown = off")...); err != nil {
		return err
	}
	times, err := job.run(ctx, b.scratch)
	if err != nil {
		return err
	}
	times["plain"] = times["one_connection"] // Without ranges in its options, Spark reads through one connection.
	return b.table(ctx, "spark", func(q query) (timing, error) {
		best := timing{math.Inf(1), times[q.name]}
		for range job.Runs {
			got, err := b.ours.query(ctx, q.text)
			if err != nil {
				return best, err
			}
			if !slices.Equal(got.rows[0], want) {
				return best, fmt.Errorf("got %v, and PostgreSQL has %v", got.rows[0], want)
			}
			best.ours = min(best.ours, milliseconds(got.elapsed))
		}
		return best, nil
	})
}
