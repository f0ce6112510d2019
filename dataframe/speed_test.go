package dataframe_test

import (
	"fmt"
	"testing"

	df "github.com/emberhouse/emberhouse/dataframe"
)

// BenchmarkRows sums the numbers below a count of rows in each way, and checks the total.
func BenchmarkRows(b *testing.B) {
	type sale struct {
		ID    int64
		Price float64
		Item  string
	}
	type unlisted func(int64) int64
	s := open(b)
	abs := func(n int64) int64 { return max(n, -n) }
	check(s.Register("go_abs", df.Func1(abs)))
	check(s.Register("listed_abs", df.FuncN(abs)))
	check(s.Register("reflected_abs", df.FuncN(unlisted(abs))))
	for _, rows := range []int64{1000, 10_000_000} {
		sales := make([]sale, rows)
		for i := range sales {
			sales[i] = sale{int64(i), float64(i), "a pot of tea"}
		}
		dataset, ids := df.FromSlice(s, sales), s.Range(0, rows)
		measure := func(name string, sum func() int64) {
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				for b.Loop() {
					if got := sum(); got != rows*(rows-1)/2 {
						b.Fatalf("the sum is %d", got)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(rows), "ns/row")
			})
		}
		collecting := func(f *df.Frame) func() int64 {
			return func() int64 { return must(f.Collect(ctx))[0][0].(int64) }
		}
		measure("sql", collecting(s.SQL(fmt.Sprintf("SELECT sum(abs(id)) FROM range(0, %d)", rows))))
		measure("frame", collecting(ids.Agg(df.Sum(df.Call("abs", "id")))))
		measure("go function", collecting(ids.Agg(df.Sum(df.Call("go_abs", "id")))))
		measure("listed function", collecting(ids.Agg(df.Sum(df.Call("listed_abs", "id")))))
		measure("reflected function", collecting(ids.Agg(df.Sum(df.Call("reflected_abs", "id")))))
		measure("structs in", collecting(dataset.Agg(df.Sum("id"))))
		measure("structs in and out", func() (sum int64) {
			for value, err := range dataset.All(ctx) {
				check(err)
				sum += value.ID
			}
			return sum
		})
	}
}
