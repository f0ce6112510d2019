package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"
)

// fastest returns a query's best time, with some statements run before each try.
func (b *benchmark) fastest(ctx context.Context, q query, before ...string) (float64, error) {
	best := math.Inf(1)
	for range 1 + b.runs {
		if err := b.ours.execute(ctx, before...); err != nil {
			return 0, err
		}
		got, err := b.ours.query(ctx, q.text)
		if err != nil {
			return 0, err
		}
		best = min(best, milliseconds(got.elapsed))
	}
	return best, nil
}

// againstOurselves times each query after one list of statements, and then after another.
func (b *benchmark) againstOurselves(ctx context.Context, other string, ours, theirs []string) error {
	return b.table(ctx, other, func(q query) (t timing, err error) {
		if t.ours, err = b.fastest(ctx, q, ours...); err == nil {
			t.theirs, err = b.fastest(ctx, q, theirs...)
		}
		return t, err
	})
}

// againstUncached clears the cache on both sides, since it also holds the files' footers.
func (b *benchmark) againstUncached(ctx context.Context) error {
	return b.againstOurselves(ctx, "uncached", []string{"RESET cache", "CLEAR CACHE"}, []string{"SET cache = off", "CLEAR CACHE"})
}

// againstOneClient prints the throughput under load, and how long a trivial query takes meanwhile.
func (b *benchmark) againstOneClient(ctx context.Context) error {
	if _, _, err := b.load(ctx, 1); err != nil { // This warms the cache.
		return err
	}
	for _, clients := range []int{1, 16} {
		perSecond, waits, err := b.load(ctx, clients)
		if err != nil {
			return err
		}
		slices.Sort(waits)
		fmt.Printf("%2d clients: %6.1f queries a second; meanwhile SELECT 1 takes %.2f ms (median), %.2f ms (worst)\n",
			clients, perSecond, waits[len(waits)/2], waits[len(waits)-1])
	}
	return nil
}

func (b *benchmark) load(ctx context.Context, clients int) (perSecond float64, waits []float64, err error) {
	var running sync.WaitGroup
	failures, done, start := make([]error, clients), make(chan struct{}), time.Now()
	for i := range clients {
		running.Go(func() { failures[i] = b.runClient(ctx, i) })
	}
	go func() {
		running.Wait()
		close(done)
	}()
	for {
		probe, err := b.ours.query(ctx, "SELECT 1")
		if err != nil {
			return 0, nil, err
		}
		waits = append(waits, milliseconds(probe.elapsed))
		select {
		case <-done:
			return float64(clients*b.runs*len(b.data.queries)) / time.Since(start).Seconds(), waits, errors.Join(failures...)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// runClient goes through the suite on a connection of its own, from a different query than its neighbours.
func (b *benchmark) runClient(ctx context.Context, number int) error {
	client, err := b.newClient(ctx)
	defer client.close(ctx)
	for i := 0; i < b.runs*len(b.data.queries) && err == nil; i++ {
		err = client.execute(ctx, b.data.queries[(number+i)%len(b.data.queries)].text)
	}
	return err
}

// newClient opens another connection and runs some statements on it. The caller closes it, even on failure.
func (b *benchmark) newClient(ctx context.Context, statements ...string) (*emberhouse, error) {
	client := &emberhouse{url: b.ours.url}
	if err := client.connect(ctx); err != nil {
		return client, err
	}
	return client, client.execute(ctx, append(statements, "SET search_path = "+b.ours.schema, "SET dialect = "+b.dialect)...)
}
