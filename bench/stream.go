package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/integration/outside"
)

const streamName = "stream"

//go:embed stream.py
var streamScript []byte

// windowedStream takes a table's name, its trigger and its source.
const windowedStream = `CREATE OR REPLACE STREAMING TABLE %s %s AS SELECT window.start, sensor, count(*) AS n, sum(reading) AS total, max(reading) AS peak
	FROM STREAM %s WATERMARK at DELAY OF INTERVAL 10 MINUTES GROUP BY window(at, '1 minute'), sensor`

// streamBench has a server of its own, which may read the scratch folder.
type streamBench struct {
	options
	*peer
	server  *server
	scratch string
}

func runStream(ctx context.Context, opts options, scratch string) (err error) {
	inputs := filepath.Join(scratch, "inputs")
	b := streamBench{options: opts, scratch: inputs}
	if b.server, err = newServer(ctx, opts, dataSet{folder: inputs}, scratch); err != nil {
		return err
	}
	defer b.server.kill()
	if err := errors.Join(os.Mkdir(inputs, 0o700), b.server.start(ctx)); err != nil {
		return err
	}
	if b.peer, err = connectPeer(ctx, b.server.url()); err != nil {
		return err
	}
	defer b.close(context.WithoutCancel(ctx))
	failures := []error{b.execute(ctx, "SET dialect = spark")}
	for _, part := range []struct {
		name    string
		measure func(context.Context) error
	}{{"endurance", b.endurance}, {"latency", b.latency}, {"throughput", b.throughput}} {
		if opts.queries == "" || slices.Contains(strings.Split(opts.queries, ","), part.name) {
			failures = append(failures, part.measure(ctx))
		}
	}
	return errors.Join(failures...)
}

// value returns the first value of a query's first row.
func (b streamBench) value(ctx context.Context, sql string) (string, error) {
	results, err := b.conn.Exec(ctx, sql).ReadAll()
	if err != nil {
		return "", fmt.Errorf("%s: %w", sql, err)
	}
	return string(results[0].Rows[0][0]), nil
}

func (b streamBench) throughput(ctx context.Context) error {
	const files = 20
	folder, perFile := filepath.Join(b.scratch, "readings"), int(500_000*b.scale)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	for i := range files {
		err := b.execute(ctx, fmt.Sprintf(`COPY (SELECT timestamp_millis(1700000000000 + id + pmod(hash(id), 30000)) AS at, pmod(hash(id, 1), 100) AS sensor,
			CAST(pmod(hash(id, 2), 10000) AS bigint) AS reading FROM range(%d, %d)) TO '%s/%02d.parquet' (FORMAT parquet)`, i*perFile, (i+1)*perFile, folder, i))
		if err != nil {
			return err
		}
	}
	ours := math.Inf(1)
	for range b.runs {
		start, source := time.Now(), fmt.Sprintf("read_parquet('%s', maxFilesPerTrigger => 2)", folder)
		if err := b.execute(ctx, fmt.Sprintf(windowedStream, "minutes", "TRIGGER AVAILABLE NOW", source)); err != nil {
			return err
		}
		ours = min(ours, time.Since(start).Seconds())
	}
	rows := float64(files * perFile)
	fmt.Printf("throughput: Emberhouse %.0f rows/s (%.2f s)\n", rows/ours, ours)
	digest, err := b.value(ctx, "SELECT concat_ws(' ', count(*), sum(n), sum(total * n), sum(peak)) FROM minutes")
	if err != nil {
		return err
	}
	theirs, err := b.inSpark(ctx, folder)
	if err != nil {
		return err
	} else if digest != theirs.Digest {
		return fmt.Errorf("the table sums up to %s, and Spark's to %s", digest, theirs.Digest)
	}
	fmt.Printf("throughput: Spark %.0f rows/s (%.2f s), ratio %.1fx\n", rows/theirs.Seconds, theirs.Seconds, theirs.Seconds/ours)
	return nil
}

type sparkStream struct {
	Seconds float64
	Digest  string
}

func (b streamBench) inSpark(ctx context.Context, readings string) (result sparkStream, err error) {
	script := filepath.Join(b.scratch, "stream.py")
	spark, err := outside.FindSpark()
	if err = errors.Join(err, os.WriteFile(script, streamScript, 0o600)); err != nil {
		return result, err
	}
	if err := spark.Submit(ctx, b.scratch, "--driver-memory", "2g", script, readings, fmt.Sprint(b.runs)); err != nil {
		return result, err
	}
	encoded, err := os.ReadFile(filepath.Join(b.scratch, "stream.json"))
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(encoded, &result)
}

// latency times a JSON file from its arrival by renaming until a query counts its rows.
func (b streamBench) latency(ctx context.Context) error {
	const files, perFile = 50, 1000
	folder, staged := filepath.Join(b.scratch, "arriving"), filepath.Join(b.scratch, "staged")
	source := fmt.Sprintf("read_json('%s', schema => 'at timestamp, sensor int, reading bigint')", folder)
	if err := errors.Join(os.Mkdir(folder, 0o700), b.execute(ctx, fmt.Sprintf(windowedStream, "recent", "", source))); err != nil {
		return err
	}
	var waits []time.Duration
	for i := range files {
		var text []byte
		for row := range perFile {
			text = fmt.Appendf(text, `{"at": "2024-01-01 00:%02d:00", "sensor": %d, "reading": %d}`+"\n", i, row%100, row)
		}
		if err := errors.Join(os.WriteFile(staged, text, 0o600), os.Rename(staged, fmt.Sprint(folder, "/", i, ".json"))); err != nil {
			return err
		}
		start := time.Now()
		if err := b.awaitCount(ctx, "recent", (i+1)*perFile); err != nil {
			return err
		}
		waits = append(waits, time.Since(start).Round(time.Millisecond))
	}
	slices.Sort(waits)
	fmt.Printf("latency: median %v, worst %v of %d files\n", waits[files/2], waits[files-1], files)
	return b.execute(ctx, "DROP TABLE recent")
}

func (b streamBench) awaitCount(ctx context.Context, table string, want int) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		if got, err := b.value(ctx, "SELECT sum(n) FROM "+table); err != nil || got == fmt.Sprint(want) {
			return err
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// endurance runs a micro-batch after each small insert, and reports on each tenth of them.
func (b streamBench) endurance(ctx context.Context) error {
	const perBatch = 100
	perReport := max(int(1000*b.scale), 1)
	err := b.execute(ctx, "CREATE TABLE source (at timestamp, sensor int, reading bigint); "+fmt.Sprintf(windowedStream, "lasting", "TRIGGER AVAILABLE NOW", "source"))
	if err != nil {
		return err
	}
	fmt.Printf("%13s %10s %9s %16s\n", "micro-batches", "median ms", "peak MiB", "warehouse files")
	var times []time.Duration
	for i := range 10 * perReport {
		if err := b.execute(ctx, fmt.Sprintf("INSERT INTO source SELECT timestamp_seconds(%d), id %% 10, id FROM range(%d)", i*10, perBatch)); err != nil {
			return err
		}
		start := time.Now()
		if err := b.execute(ctx, "REFRESH STREAMING TABLE lasting"); err != nil {
			return err
		}
		if times = append(times, time.Since(start)); len(times) == perReport {
			if err := b.reportEndurance(i+1, times); err != nil {
				return err
			}
			times = times[:0]
		}
	}
	return b.awaitCount(ctx, "lasting", 10*perReport*perBatch)
}

func (b streamBench) reportEndurance(done int, times []time.Duration) error {
	files := 0
	err := filepath.WalkDir(filepath.Join(b.server.dataFolder, "warehouse"), func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() { // A merge may remove what the walk is about to reach.
			files++
		}
		return nil
	})
	peak, peakErr := b.server.takePeak()
	slices.Sort(times)
	fmt.Printf("%13d %10.2f %9d %16d\n", done, times[len(times)/2].Seconds()*1000, peak>>20, files)
	return errors.Join(err, peakErr)
}
