package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/emberhouse/emberhouse/integration/outside"
)

const (
	requestDelay = 20 * time.Millisecond
	bucketURL    = "s3://" + outside.S3Bucket
)

// onS3 runs the suite on a second server, whose tables are on SeaweedFS behind a gateway that delays each request.
func (b *benchmark) onS3(ctx context.Context) error {
	if b.ours.server == nil {
		return errors.New("it starts its own servers, so it cannot go with --url")
	}
	folder, err := os.MkdirTemp(b.scratch, "s3")
	if err != nil {
		return err
	}
	store, err := outside.StartSeaweedFS(ctx, folder)
	if err != nil {
		return err
	}
	defer store.Stop()
	gateway := store.NewGateway()
	defer gateway.Close()
	gateway.Intercept(func(response http.ResponseWriter, request *http.Request, server http.Handler) {
		time.Sleep(requestDelay)
		server.ServeHTTP(response, request)
	})
	local := b.ours.server
	remote := &emberhouse{schema: b.ours.schema, server: &server{binary: local.binary, dataFolder: filepath.Join(folder, "data"),
		allowedPath: local.allowedPath, password: local.password, port: local.port + 2, variables: gateway.Variables(),
		flags: []string{"--warehouse", bucketURL + "/warehouse", "--allow-path", bucketURL + "/files"}}}
	remote.url = remote.server.url()
	defer remote.close(ctx)
	if err := b.loadOnS3(ctx, remote, store.Client()); err != nil {
		return err
	}
	fmt.Println("Requests:", describeCounts(gateway.TakeCounts()))
	peers, err := b.openPeers(ctx, false)
	for _, peer := range peers {
		defer peer.close()
	}
	if err != nil {
		return err
	}
	trial := s3Trial{b, remote, gateway, peers[0], map[string][]row{}}
	return errors.Join(trial.table(ctx, "cold", 1), trial.table(ctx, "warm", b.runs))
}

func (b *benchmark) loadOnS3(ctx context.Context, remote *emberhouse, client *s3.Client) error {
	data := b.data
	for i := 0; b.external && i < len(data.tables); i++ {
		file, err := os.Open(b.data.file(data.tables[i]))
		if err != nil {
			return err
		}
		_, err = client.PutObject(ctx, &s3.PutObjectInput{Bucket: aws.String(outside.S3Bucket), Key: aws.String("files/" + filepath.Base(file.Name())), Body: file})
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		data.folder = bucketURL + "/files"
	}
	if err := remote.connect(ctx); err != nil {
		return err
	}
	if err := remote.load(ctx, data, b.external); err != nil {
		return err
	}
	return remote.execute(ctx, "SET search_path = "+remote.schema, "SET dialect = "+b.dialect)
}

// s3Trial sets the server on S3 against the local one.
type s3Trial struct {
	*benchmark
	remote  *emberhouse
	gateway *outside.Gateway
	peer    *duckDB
	// wanted has DuckDB's answer to each query.
	wanted map[string][]row
}

// table times each query. A cold run follows CLEAR CACHE, and warm ones a run that is not timed.
func (t s3Trial) table(ctx context.Context, state string, runs int) error {
	const line = "%-16s %10.1f %10.1f %8.2fx  %s\n"
	fmt.Printf("\n%-16s %10s %10s %9s  %s\n", state, "local ms", "S3 ms", "S3/local", "requests")
	var timings []timing
	total := map[string]int{}
	for _, q := range t.data.queries {
		best, counts, err := t.time(ctx, q, state == "cold", runs)
		if err != nil {
			return fmt.Errorf("query %s: %w", q.name, err)
		}
		for kind, count := range counts {
			total[kind] += count
		}
		timings = append(timings, best)
		fmt.Printf(line, q.name, best.ours, best.theirs, best.theirs/best.ours, describeCounts(counts))
	}
	mean := geometricMean(timings)
	fmt.Printf(line, "geometric mean", mean.ours, mean.theirs, mean.theirs/mean.ours, describeCounts(total)+" in all")
	return nil
}

// time returns the local time as ours and that on S3 as theirs, and the requests of the last run.
func (t s3Trial) time(ctx context.Context, q query, isCold bool, runs int) (best timing, counts map[string]int, err error) {
	preparation := q.text
	if isCold {
		preparation = "CLEAR CACHE"
	}
	if err := errors.Join(t.ours.execute(ctx, preparation), t.remote.execute(ctx, preparation)); err != nil {
		return best, nil, err
	}
	best = timing{math.Inf(1), math.Inf(1)}
	var near, far answer
	for range runs {
		t.gateway.TakeCounts()
		if near, err = t.ours.query(ctx, q.text); err != nil {
			return best, nil, err
		}
		if far, err = t.remote.query(ctx, q.text); err != nil {
			return best, nil, err
		}
		best = timing{min(best.ours, milliseconds(near.elapsed)), min(best.theirs, milliseconds(far.elapsed))}
	}
	return best, t.gateway.TakeCounts(), t.check(ctx, q, far.rows)
}

func (t s3Trial) check(ctx context.Context, q query, got []row) error {
	text := cmp.Or(q.peerText, q.text)
	if _, isKnown := t.wanted[q.name]; !isKnown {
		want, err := t.peer.query(ctx, text)
		if err != nil {
			return err
		}
		t.wanted[q.name] = want.rows
	}
	return checkAnswer(ctx, t.peer, text, t.wanted[q.name], got)
}

func describeCounts(counts map[string]int) string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
