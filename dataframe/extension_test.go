package dataframe_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"testing"

	df "github.com/emberhouse/emberhouse/dataframe"
)

func ExampleFuncN() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	check(s.Register("label", df.FuncN(func(name string, width int, tags ...string) string {
		return fmt.Sprintf("%-*s|%s", width, name, strings.Join(tags, ","))
	})))
	printRows(s.SQL("SELECT label('tea', 5, 'hot', 'green')"))
	// Output: [[tea  |hot,green]]
}

func ExampleRegisterSource() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	type Power struct{ N, Power int64 }
	check(df.RegisterSource(s, "powers", func(_ context.Context, options map[string]string, _ df.Pushdown) iter.Seq2[Power, error] {
		return func(yield func(Power, error) bool) {
			base, err := strconv.ParseInt(options["base"], 10, 64)
			for row := (Power{0, 1}); row.N < 4 && yield(row, err); {
				row = Power{row.N + 1, row.Power * base}
			}
		}
	}))
	check(s.Exec(ctx, "CREATE TABLE twos USING powers OPTIONS (base 2)"))
	printRows(s.SQL("SELECT power FROM twos WHERE n > 1"))
	printRows(s.Read().Format("powers").Option("base", 10).Frame().Select("power"))
	// Output:
	// [[4] [8]]
	// [[1] [10] [100] [1000]]
}

func TestFunctionsOfManyArguments(t *testing.T) {
	s := open(t)
	type mean struct{ total, weight float64 }
	for name, f := range map[string]df.Function{
		"answer": df.FuncN(func() int { return 42 }),
		"clamp":  df.Func3(func(n, low, high int32) int32 { return min(max(n, low), high) }),
		"present": df.FuncN(func(values ...*int32) int {
			return len(slices.DeleteFunc(values, func(n *int32) bool { return n == nil }))
		}),
		"parse": df.FuncN(strconv.ParseInt),
		"weighted": df.AggregateN(
			func(m mean, value, weight float64) mean { return mean{m.total + value*weight, m.weight + weight} },
			func(a, b mean) mean { return mean{a.total + b.total, a.weight + b.weight} },
			func(m mean) float64 { return m.total / m.weight }),
		"pieces": df.TableFuncN[string](strings.SplitSeq),
	} {
		check(s.Register(name, f))
	}
	expect(t, s.SQL("SELECT answer(), clamp(n, 2, 5), present(), present(n, 1, n), parse(k, 16, n * 32) FROM t"), "[[42 2 0 3 10] [42 2 0 3 10] [42 <nil> 0 1 <nil>]]")
	expect(t, s.SQL("SELECT weighted(n * 3, n) FROM t"), "[[5]]")
	expect(t, s.SQL("SELECT k, value FROM t, LATERAL pieces(k || '-z', '-') WHERE n = 1"), "[[a a] [a z]]")
	if _, err := s.SQL("SELECT parse(k, 10, 64) FROM t").Collect(ctx); !errors.Is(err, strconv.ErrSyntax) {
		t.Errorf("got %v, want the function's own error", err)
	}
}

func TestBadExtensionsAreRefused(t *testing.T) {
	s := open(t)
	keep := func(n int) int { return n }
	for i, f := range []df.Function{
		df.FuncN(nil), df.FuncN(7), df.FuncN(func() {}), df.FuncN(func(chan int) int { return 0 }), df.FuncN(func() (int, int) { return 0, 0 }),
		df.TableFuncN[int](strings.Lines), df.AggregateN(func(string, int) int { return 0 }, func(a, _ int) int { return a }, keep),
	} {
		if s.Register("f", f) == nil {
			t.Errorf("function %d was registered", i)
		}
	}
	read := func(context.Context, map[string]string, df.Pushdown) iter.Seq2[int, error] { return nil }
	if df.RegisterSource(s, "CSV", read) == nil {
		t.Error("a source took a format's name")
	}
	check(df.RegisterSource(s, "numbers", read))
	if s.Exec(ctx, "CREATE TABLE other (name STRING) USING numbers") == nil {
		t.Error("a table was made with other columns than its source has")
	}
}
