package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// interfacesName names the benchmark that runs each [feature] through each [doorway] that suits it.
const interfacesName = "interfaces"

// patience is the time after which a size gets no further runs.
const patience = 300 * time.Millisecond

// A result is one feature through one doorway, at the tiny size, the feature's own, and ten times that.
type result struct {
	name    string
	feature feature
	times   [3]timing
}

func runInterfaces(ctx context.Context, opts options, scratch string) error {
	doors, err := newDoorways(ctx, opts, scratch)
	if err != nil {
		return err
	}
	defer doors.close()
	var results []result
	var failures []error
	for _, f := range slices.Concat(readFeatures, writeFeatures, sessionFeatures) {
		for _, through := range strings.Fields(f.through) {
			r := result{name: f.name + "/" + through, feature: f}
			isWanted := func(name string) bool { return name == "" || name == f.name || name == through || name == r.name }
			if ctx.Err() != nil || !slices.ContainsFunc(strings.Split(opts.queries, ","), isWanted) {
				continue
			}
			if err := r.measure(ctx, doors.open[through], opts); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
			} else {
				results = append(results, r)
			}
		}
	}
	printResults(results)
	return errors.Join(failures...)
}

func (r *result) measure(ctx context.Context, open func() (*doorway, error), opts options) error {
	door, err := open()
	if err != nil {
		return err
	}
	size := max(int(float64(r.feature.size)*opts.scale), tinySize)
	for i, n := range []int{tinySize, size, 10 * size} {
		if r.times[i], err = door.measure(ctx, r.feature, n, opts.runs); err != nil {
			return fmt.Errorf("at size %d: %w", n, err)
		}
	}
	return nil
}

// measure lets the two sides take turns. Their first run is not timed, as it is the one whose answers are compared.
func (d *doorway) measure(ctx context.Context, f feature, n, runs int) (timing, error) {
	best := [2]float64{math.Inf(1), math.Inf(1)}
	var start time.Time
	for run := 0; run < 2 || run <= runs && time.Since(start) < patience; run++ {
		if run == 1 {
			start = time.Now()
		}
		var answers [2]digest
		d.stores[0].runs++
		d.stores[1].runs++
		for i, s := range d.stores {
			elapsed, err := s.attempt(ctx, d.clients[i], f, n, run == 0, &answers[i])
			if err != nil {
				return timing{}, fmt.Errorf("%s: %w", s.name, err)
			}
			if run > 0 {
				best[i] = min(best[i], milliseconds(elapsed))
			}
		}
		if answers[0] != answers[1] || run == 0 && answers[0].rows == 0 {
			return timing{}, fmt.Errorf("the answer is %+v, and %s's is %+v", answers[0], d.stores[1].name, answers[1])
		}
	}
	return timing{best[0], best[1]}, nil
}

// A store is the tables of one engine, and a client that is not timed.
type store struct {
	name string
	client
	// folder is where statements may write files.
	folder string
	made   map[string]bool
	// runs numbers the attempts.
	runs int
}

// attempt runs a feature once. Each side makes the same attempts, so their tables stay alike.
func (s *store) attempt(ctx context.Context, through client, f feature, n int, isChecked bool, answer *digest) (time.Duration, error) {
	fill := strings.NewReplacer("{n}", strconv.Itoa(n), "{run}", strconv.Itoa(s.runs), "{folder}", s.folder).Replace
	for _, table := range f.tables {
		if text := fill(table(n)); !s.made[text] {
			if _, err := s.do(ctx, job{text: text}); err != nil {
				return 0, err
			}
			s.made[text] = true
		}
	}
	if f.before != "" {
		if _, err := s.do(ctx, job{text: fill(f.before)}); err != nil {
			return 0, err
		}
	}
	work := f.job(n, s.runs)
	if work.text = fill(work.text); isChecked && f.check == "" {
		work.answer = answer
	}
	elapsed, err := through.do(ctx, work)
	if err == nil && isChecked && f.check != "" {
		_, err = s.do(ctx, job{text: fill(f.check), answer: answer})
	}
	return elapsed, err
}

func (t timing) ratio() float64 { return t.theirs / t.ours }

func (r result) worstRatio() float64 {
	return min(r.times[0].ratio(), r.times[1].ratio(), r.times[2].ratio())
}

func printResults(results []result) {
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.worstRatio(), b.worstRatio()) })
	fmt.Printf("%-28s %18s %18s %18s %8s %8s\n", "ms, and ratio to the peer", "tiny", "its size", "ten times that", "growth", "job's")
	for _, r := range results {
		fmt.Printf("%-28s", r.name)
		for _, t := range r.times {
			fmt.Printf(" %9.2f %7.3fx", t.ours, t.ratio())
		}
		due := 10
		if r.feature.isFlat {
			due = 1
		}
		fmt.Printf(" %7.1fx %7dx\n", r.times[2].ours/r.times[1].ours, due)
	}
}
