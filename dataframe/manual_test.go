package dataframe_test

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	df "github.com/emberhouse/emberhouse/dataframe"
)

// The code in docs/dataframes.md is excerpts of this file, which the manual's tests check.

func countByAge() error {
	s, err := df.Open(ctx, "") // A throwaway data folder. Give a path to keep tables.
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Read().Load("json", "testdata/people.json").Filter("age > 21").GroupBy("age").Count().Show(ctx)
}

func ExampleOpen() {
	check(countByAge())
	// Output:
	// +---+-----+
	// |age|count|
	// +---+-----+
	// | 34|    2|
	// +---+-----+
}

func TestManualStream(t *testing.T) {
	t.Chdir(t.TempDir())
	check(os.Mkdir("readings", 0o700))
	check(os.WriteFile("readings/1.json", []byte(`{"sensor": 7, "at": "2025-03-01 10:01:00"} {"sensor": 7, "at": "2025-03-01 10:04:00"}`), 0o600))
	s := open(t)
	counts := s.ReadStream().Schema("sensor int, at timestamp").Load("json", "readings").
		WithWatermark("at", 10*time.Minute).GroupBy(df.TimeWindow("at", "5 minutes"), "sensor").Count()
	stream, err := counts.WriteStream().ToTable(ctx, "counts")
	check(err)
	check(stream.ProcessAllAvailable(ctx))
	expect(t, s.Table("counts").Select("sensor", "count"), "[[7 2]]")
}

func TestManualSource(t *testing.T) {
	s := open(t)
	check(df.RegisterSource(s, "powers", func(_ context.Context, options map[string]string, _ df.Pushdown) iter.Seq2[int, error] {
		return func(yield func(int, error) bool) { yield(strconv.Atoi(options["base"])) }
	}))
	err := s.Exec(ctx, "CREATE TABLE twos USING powers OPTIONS (base 2)")
	tens := s.Read().Format("powers").Option("base", 10).Frame()
	check(err)
	expect(t, s.Table("twos"), "[[2]]")
	expect(t, tens, "[[10]]")
}

func TestManualDatabase(t *testing.T) {
	s, url := open(t), "jdbc:sqlite:"+filepath.Join(t.TempDir(), "shop.db")
	check(s.SQL("SELECT 7 AS id").Write().Format("jdbc").Option("url", url).Option("dbtable", "orders").Send(ctx))
	orders := s.Read().Format("jdbc").Option("url", url).Option("dbtable", "orders").Frame()
	err := orders.Write().Format("jdbc").Option("url", url).Option("dbtable", "archive").Mode(df.Append).Send(ctx)
	check(err)
	expect(t, s.Read().Format("jdbc").Option("url", url).Option("dbtable", "archive").Frame(), "[[7]]")
}
