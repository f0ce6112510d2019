package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"
)

// leastCeiling is the share of a perfect speed-up that the machine must offer a query, or else it counts as bound by memory.
const leastCeiling = 0.9

// A scaling holds a query's times in milliseconds.
type scaling struct {
	// allCores and oneCore are for one statement. copies is for as many statements at once as there are cores, with a thread each.
	allCores, oneCore, copies float64
}

// ceiling is the speed-up of work that shares nothing but the machine's caches and memory.
func (s scaling) ceiling(cores int) float64 { return float64(cores) * s.oneCore / s.copies }

func (b *benchmark) againstOneCore(ctx context.Context) error {
	singles := make([]*emberhouse, runtime.NumCPU())
	for i := range singles {
		var err error
		singles[i], err = b.newClient(ctx, "SET threads = 1")
		defer singles[i].close(ctx)
		if err != nil {
			return err
		}
	}
	fmt.Printf("%-20s %13s %13s %8s %8s\n", "query", "all cores ms", "one core ms", "speed-up", "ceiling")
	var all, unbound []timing
	for _, q := range b.data.queries {
		s, err := b.measureScaling(ctx, q, singles)
		if err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		t, ceiling := timing{s.allCores, s.oneCore}, s.ceiling(len(singles))
		if all = append(all, t); ceiling >= leastCeiling*float64(len(singles)) {
			unbound = append(unbound, t)
		}
		fmt.Printf("%s %7.2fx\n", t.line(q.name), ceiling)
	}
	geometricMean(all).print("geometric mean")
	if len(unbound) > 0 {
		geometricMean(unbound).print(fmt.Sprintf("%d not memory-bound", len(unbound)))
	}
	return nil
}

// measureScaling takes the three ways of running a query in turn, and keeps the fastest of each.
func (b *benchmark) measureScaling(ctx context.Context, q query, singles []*emberhouse) (scaling, error) {
	best := scaling{math.Inf(1), math.Inf(1), math.Inf(1)}
	ways := []struct {
		clients []*emberhouse
		best    *float64
	}{{[]*emberhouse{b.ours}, &best.allCores}, {singles[:1], &best.oneCore}, {singles, &best.copies}}
	for range 1 + b.runs {
		for _, way := range ways {
			elapsed, err := together(ctx, way.clients, q.text)
			if err != nil {
				return best, err
			}
			*way.best = min(*way.best, milliseconds(elapsed))
		}
	}
	return best, nil
}

// together sends a query from every client at once, and returns the mean of their times.
func together(ctx context.Context, clients []*emberhouse, text string) (mean time.Duration, err error) {
	var running sync.WaitGroup
	answers, failures := make([]answer, len(clients)), make([]error, len(clients))
	for i, client := range clients {
		running.Go(func() { answers[i], failures[i] = client.query(ctx, text) })
	}
	running.Wait()
	for _, got := range answers {
		mean += got.elapsed / time.Duration(len(clients))
	}
	return mean, errors.Join(failures...)
}
