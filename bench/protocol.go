package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// protocolName names the benchmark that times the path between a client and the engine, beside a real PostgreSQL.
const protocolName = "protocol"

// peerSchema is replaced on both servers.
const peerSchema = "bench_protocol"

// A peer is one of the two servers, with a connection whose search path is a scratch schema.
type peer struct {
	config *pgconn.Config
	conn   *pgconn.PgConn
}

// A trial is one thing to time. Its setup runs once on each server, untimed, and returns what is timed.
type trial struct {
	name  string
	setUp func(ctx context.Context, p *peer, rows int) (timed func() error, err error)
}

func runProtocol(ctx context.Context, opts options, scratch string) error {
	if opts.url == "" {
		started, err := newServer(ctx, opts, dataSet{folder: scratch}, scratch)
		if err != nil {
			return err
		}
		defer started.kill()
		if err := started.start(ctx); err != nil {
			return err
		}
		opts.url = started.url()
	}
	var peers []*peer
	for _, url := range []string{opts.url, opts.postgresURL} {
		p, err := connectPeer(ctx, url)
		if err != nil {
			return err
		}
		defer p.close(context.WithoutCancel(ctx))
		peers = append(peers, p)
	}
	fmt.Printf("%-16s %13s %13s %7s\n", "ms", "Emberhouse", "PostgreSQL", "ratio")
	var failures []error
	for _, t := range trials {
		if opts.queries == "" || slices.Contains(strings.Split(opts.queries, ","), t.name) {
			failures = append(failures, t.compare(ctx, peers, opts))
		}
	}
	return errors.Join(failures...)
}

// compare lets the servers take turns, and counts the fastest run of each.
func (t trial) compare(ctx context.Context, peers []*peer, opts options) (err error) {
	timed, best := make([]func() error, len(peers)), make([]time.Duration, len(peers))
	for i, p := range peers {
		if timed[i], err = t.setUp(ctx, p, int(6_000_000*opts.scale)); err != nil {
			return fmt.Errorf("%s on port %d: %w", t.name, p.config.Port, err)
		}
	}
	for run := range opts.runs {
		for i, p := range peers {
			start := time.Now()
			if err := timed[i](); err != nil {
				return fmt.Errorf("%s on port %d: %w", t.name, p.config.Port, err)
			}
			if spent := time.Since(start); run == 0 || spent < best[i] {
				best[i] = spent
			}
		}
	}
	ours, theirs := best[0].Seconds()*1000, best[1].Seconds()*1000
	fmt.Printf("%-16s %13.1f %13.1f %6.2fx\n", t.name, ours, theirs, theirs/ours)
	return nil
}

func connectPeer(ctx context.Context, url string) (p *peer, err error) {
	p = &peer{}
	if p.config, err = pgconn.ParseConfig(url); err != nil {
		return nil, err
	}
	p.config.RuntimeParams["search_path"] = peerSchema
	if p.conn, err = pgconn.ConnectConfig(ctx, p.config); err != nil {
		return nil, err
	}
	return p, p.execute(ctx, "DROP SCHEMA IF EXISTS bench_protocol CASCADE; CREATE SCHEMA bench_protocol")
}

func (p *peer) execute(ctx context.Context, sql string) error { return p.conn.Exec(ctx, sql).Close() }

func (p *peer) close(ctx context.Context) {
	if err := errors.Join(p.execute(ctx, "DROP SCHEMA bench_protocol CASCADE"), p.conn.Close(ctx)); err != nil {
		fmt.Fprintln(os.Stderr, "bench: schema bench_protocol is left:", err)
	}
}

// expectRows checks an outcome by the count in its command tag.
func expectRows(want int) func(pgconn.CommandTag, error) error {
	return func(tag pgconn.CommandTag, err error) error {
		if err == nil && tag.RowsAffected() != int64(want) {
			return fmt.Errorf("got %s, want %d rows", tag, want)
		}
		return err
	}
}
