package dataframe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	df "github.com/emberhouse/emberhouse/dataframe"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func rowsInAnyOrder(f *df.Frame) string {
	var rows []string
	for _, row := range must(f.Collect(ctx)) {
		rows = append(rows, fmt.Sprint(row))
	}
	slices.Sort(rows)
	return fmt.Sprint(must(f.Schema(ctx)).Names(), rows)
}

func TestAStreamOfAFrameEqualsTheFrame(t *testing.T) {
	s := open(t)
	check(s.Exec(ctx, "CREATE TABLE events (k STRING, n INT, at TIMESTAMP)"))
	frames := []func(*df.Frame) *df.Frame{
		func(f *df.Frame) *df.Frame {
			return f.Filter("n BETWEEN -1 AND 50 AND k NOT LIKE 'z%'").WithColumn("n", df.Col("n").Times(2.5)).WithColumn("odd `name", df.Lit(`it's \`)).Drop("at")
		},
		func(f *df.Frame) *df.Frame {
			return f.As("e").Filter("e.n IS NOT NULL").Join(s.Table("t"), df.Left, "e.k = t.k").Select("e.k", "t.n").WithColumnRenamed("n", "m").FillNulls(0)
		},
		func(f *df.Frame) *df.Frame {
			return f.WithWatermark("at", time.Hour).GroupBy(df.TimeWindow("at", "10 seconds", "5 seconds"), "k").Agg(df.Sum("n"), df.Expr("count(DISTINCT n) FILTER (WHERE n > 3)"))
		},
		func(f *df.Frame) *df.Frame { return f.GroupBy("k", df.SessionWindow("at", "3 seconds")).Count() },
		func(f *df.Frame) *df.Frame {
			return f.Select("k").Distinct("k").Union(s.FromRows("k STRING", df.Row{"fixed"}))
		},
		func(f *df.Frame) *df.Frame { return f.Agg(df.Expr("max(at + INTERVAL 1 DAY)"), df.Count("*")) },
		func(f *df.Frame) *df.Frame { return f.Rollup("k").Count() },
		func(f *df.Frame) *df.Frame {
			return f.Select(df.Expr("transform(array(n, -n), x -> x div 2)[1]"), df.Expr("CASE WHEN n IN (1, 2) THEN try_cast(k AS decimal(4, 1)) END"),
				df.Expr("trim(LEADING 'a' FROM k)"), df.Expr("extract(SECOND FROM at)"), df.Expr("named_struct('a', at > DATE '1970-01-01').a"),
				df.Expr("timestampadd(DAY, n, at)"), df.Expr("k RLIKE 'a' OR NOT n <=> 3"))
		},
	}
	var streams []*df.Stream
	for i, frame := range frames {
		streams = append(streams, must(frame(s.ReadStream().Table("events")).WriteStream().ToTable(ctx, fmt.Sprint("s", i))))
	}
	for round := range 2 {
		check(s.Exec(ctx, fmt.Sprintf("INSERT INTO events SELECT chr(97 + id %% 3), id, timestamp_seconds(id + id div 7 * 5) FROM range(%d, %d)", round*20, round*20+20)))
		for i, frame := range frames {
			check(streams[i].ProcessAllAvailable(ctx))
			if got, want := rowsInAnyOrder(s.Table(fmt.Sprint("s", i))), rowsInAnyOrder(frame(s.Table("events"))); got != want {
				t.Errorf("frame %d: got %s, want %s", i, got, want)
			}
		}
	}
	_, err := s.ReadStream().Table("events").Limit(1).WriteStream().ToTable(ctx, "refused")
	if !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		t.Errorf("got %v for a limit", err)
	}
	if _, err := frames[0](s.ReadStream().Table("events")).WriteStream().ToTable(ctx, "s1"); err == nil || !strings.Contains(err.Error(), "another query") {
		t.Errorf("got %v for a name that is taken", err)
	}
}

func TestAProgramFindsItsStreamAgain(t *testing.T) {
	data, folder := t.TempDir(), t.TempDir()
	for run, want := range []string{"[[1]]", "[[3]]"} {
		check(os.WriteFile(filepath.Join(folder, fmt.Sprint(run, ".json")), fmt.Appendf(nil, `{"n": %d}`, run+1), 0o600))
		s := must(df.Open(ctx, data))
		total := s.ReadStream().Schema("n INT").Load("json", folder).Agg(df.Sum("n").As("total"))
		stream := must(total.WriteStream().AvailableNow().ToTable(ctx, "total"))
		expect(t, s.Table("total"), want)
		check(stream.Pause(ctx))
		if status := must(stream.Status(ctx)); status.State != "paused" || status.Batches != int64(run+1) || status.Rows != int64(run+1) {
			t.Errorf("the stream is %+v", status)
		}
		check(stream.Resume(ctx))
		check(s.Close())
	}
}
