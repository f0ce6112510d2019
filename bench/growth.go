package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const growthName = "growth"

// quadraticGrowth is the growth, for ten times the size, from which a shape fails. It lies between 10 and 100.
const quadraticGrowth = 35

// A shape is a kind of statement that can be written at any size.
type shape struct {
	name string
	// size is the smaller one at scale 1.
	size int
	// at returns statements that make table t, a query of one integer, and its answer.
	at func(n int) (setup, text string, want int)
}

func runGrowth(ctx context.Context, opts options, scratch string) error {
	growth := comparison{growthName, "each shape of statement at a size, and at ten times that", (*benchmark).measureGrowth}
	return compareAll(ctx, opts, dataSet{folder: scratch}, scratch, []comparison{growth})
}

func (b *benchmark) measureGrowth(ctx context.Context) error {
	fmt.Printf("%-24s %9s %11s %11s %8s\n", "shape", "size", "ms", "ms at 10x", "growth")
	var failures []error
	for _, s := range slices.Concat(listShapes, wideShapes, correlatedShapes, frameShapes) {
		if b.queries != "" && !slices.Contains(strings.Split(b.queries, ","), s.name) {
			continue
		}
		size := max(int(float64(s.size)*b.scale)/100, 1) * 100
		small, smallErr := b.timeShape(ctx, s, size)
		large, largeErr := b.timeShape(ctx, s, 10*size)
		err := errors.Join(smallErr, largeErr)
		if fmt.Printf("%-24s %9d %11.1f %11.1f %7.1fx\n", s.name, size, small, large, large/small); err == nil && large/small >= quadraticGrowth {
			err = errors.New("it grows as if it were quadratic")
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	return errors.Join(failures...)
}

func (b *benchmark) timeShape(ctx context.Context, s shape, size int) (float64, error) {
	setup, text, want := s.at(size)
	best := math.Inf(1)
	if err := b.ours.execute(ctx, "DROP TABLE IF EXISTS t", setup); err != nil {
		return best, err
	}
	for range b.runs {
		got, err := b.ours.query(ctx, text)
		if err != nil {
			return best, err
		}
		if answer := got.rows[0][0].text; answer != fmt.Sprint(want) {
			return best, fmt.Errorf("at size %d the answer is %s, not %d", size, answer, want)
		}
		best = min(best, milliseconds(got.elapsed))
	}
	return best, nil
}
