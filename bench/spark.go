package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/emberhouse/emberhouse/integration/outside"
)

//go:embed spark.py
var sparkScript []byte

// sparkJob is what spark.py reads. The extension of a table's files names their format.
type sparkJob struct {
	Tables, Queries map[string]string
	Runs            int
	// Setup has statements to run first, and Jars is a class path for them.
	Setup []string `json:",omitempty"`
	Jars  string
}

func (b *benchmark) againstSpark(ctx context.Context) (err error) {
	job := sparkJob{Tables: map[string]string{}, Queries: map[string]string{}, Runs: 1 + b.runs}
	for _, table := range b.data.tables {
		if job.Tables[table], err = b.files(ctx, table); err != nil {
			return err
		}
	}
	for _, q := range b.data.queries {
		job.Queries[q.name] = q.text
	}
	return b.againstJob(ctx, job)
}

// againstJob lets Spark run all queries first, so that its compiler and collector are quiet while we are timed.
func (b *benchmark) againstJob(ctx context.Context, job sparkJob) error {
	times, err := job.run(ctx, b.scratch)
	if err != nil {
		return err
	}
	return b.table(ctx, "spark", func(q query) (timing, error) {
		ours, err := b.fastest(ctx, q)
		return timing{ours, times[q.name]}, err
	})
}

func (job sparkJob) run(ctx context.Context, folder string) (times map[string]float64, err error) {
	script, input, output := filepath.Join(folder, "spark.py"), filepath.Join(folder, "job.json"), filepath.Join(folder, "times.json")
	encoded, err := json.Marshal(job)
	if err = errors.Join(err, os.WriteFile(script, sparkScript, 0o600), os.WriteFile(input, encoded, 0o600)); err != nil {
		return nil, err
	}
	spark, err := outside.FindSpark()
	if err != nil {
		return nil, err
	}
	if err := spark.Submit(ctx, folder, "--driver-memory", "6g", "--driver-class-path", job.Jars, script, input, output); err != nil {
		return nil, err
	}
	if encoded, err = os.ReadFile(output); err != nil {
		return nil, err
	}
	return times, json.Unmarshal(encoded, &times)
}
