package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// wireClient speaks the simple protocol, or else the extended one, with prepared statements and binary results.
type wireClient struct {
	*peer
	isExtended bool
}

var binaryResults = []int16{pgproto3.BinaryFormat}

func (c *wireClient) do(ctx context.Context, j job) (time.Duration, error) {
	// A context that can end costs pgconn a goroutine's worth of work for each statement.
	defer context.AfterFunc(ctx, func() { _ = c.conn.Conn().Close() })()
	ctx = context.WithoutCancel(ctx)
	switch {
	case j.action == reconnect:
		return timeOf(func() error { return c.reconnect(ctx, j) })
	case j.action == fetchPages:
		return timeOf(func() error { return c.fetchPages(ctx, j) })
	case j.action == load:
		return timeOf(func() error { return c.load(ctx, j) })
	case j.action == unload:
		return c.unload(ctx, j)
	case c.isExtended:
		return c.runPrepared(ctx, j)
	}
	statements := j.statements()
	return timeOf(func() (err error) {
		for i := 0; i < len(statements) && err == nil; i++ {
			_, err = drainAll(c.conn.Exec(ctx, statements[i]), j.answer)
		}
		return err
	})
}

func drain(result *pgconn.ResultReader, answer *digest) (rows int, err error) {
	for ; result.NextRow(); rows++ {
		addEach(answer, result.Values(), func(value []byte) string { return string(value) })
	}
	_, err = result.Close()
	return rows, err
}

// drainAll returns the number of rows in the last result.
func drainAll(results *pgconn.MultiResultReader, answer *digest) (rows int, err error) {
	for results.NextResult() {
		rows, _ = drain(results.ResultReader(), answer) // Close repeats the error.
	}
	return rows, results.Close()
}

func (c *wireClient) runPrepared(ctx context.Context, j job) (elapsed time.Duration, err error) {
	const name = "timed"
	rows := make([][][]byte, max(len(j.arguments), 1))
	for i, row := range j.arguments {
		for _, value := range row {
			rows[i] = append(rows[i], []byte(value))
		}
	}
	if _, err := c.conn.Prepare(ctx, name, j.withMarkers(func(i int) string { return fmt.Sprint("$", i+1) }), nil); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, c.conn.Deallocate(ctx, name)) }()
	return timeOf(func() (err error) {
		if j.action == runBatch {
			batch := &pgconn.Batch{}
			for _, row := range rows {
				batch.ExecPrepared(name, row, nil, nil)
			}
			return c.conn.ExecBatch(ctx, batch).Close()
		}
		if j.inTransaction {
			err = c.execute(ctx, "BEGIN")
			defer func() { err = errors.Join(err, c.execute(ctx, "COMMIT")) }()
		}
		for i := 0; i < len(rows) && err == nil; i++ {
			_, err = drain(c.conn.ExecPrepared(ctx, name, rows[i], nil, binaryResults), j.answer)
		}
		return err
	})
}

func (c *wireClient) reconnect(ctx context.Context, j job) error {
	for range j.count {
		conn, err := pgconn.ConnectConfig(ctx, c.config)
		if err != nil {
			return err
		}
		_, err = drain(conn.ExecParams(ctx, j.text, nil, nil, nil, nil), j.answer)
		if err = errors.Join(err, conn.Close(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func (c *wireClient) fetchPages(ctx context.Context, j job) error {
	err := c.execute(ctx, "BEGIN; DECLARE pages CURSOR FOR "+j.text)
	for rows := j.count; err == nil && rows == j.count; {
		rows, err = drainAll(c.conn.Exec(ctx, fmt.Sprintf("FETCH %d FROM pages", j.count)), j.answer)
	}
	return errors.Join(err, c.execute(ctx, "COMMIT"))
}

func (c *wireClient) load(ctx context.Context, j job) error {
	if err := c.execute(ctx, j.text); err != nil {
		return err
	}
	_, err := c.conn.CopyFrom(ctx, bytes.NewReader(j.data), "COPY loaded FROM STDIN (FORMAT csv, HEADER)")
	return err
}

func (c *wireClient) unload(ctx context.Context, j job) (time.Duration, error) {
	var kept strings.Builder
	out := io.Discard
	if j.answer != nil {
		out = &kept
	}
	elapsed, err := timeOf(func() error {
		_, err := c.conn.CopyTo(ctx, out, fmt.Sprintf("COPY (%s) TO STDOUT (FORMAT %s)", j.text, j.format))
		return err
	})
	for line := range strings.Lines(kept.String()) {
		j.answer.add(line)
	}
	return elapsed, err
}
