package dataframe_test

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	df "github.com/emberhouse/emberhouse/dataframe"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

var ctx = context.Background()

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func printRows(f *df.Frame) { fmt.Println(must(f.Collect(ctx))) }

func Example() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	people := s.Read().Load("json", "testdata/people.json")
	check(people.PrintSchema(ctx))
	check(people.Filter(df.Col("age").Gt(21)).GroupBy("age").Count().Show(ctx))
	// Output:
	// root
	//  |-- name: string
	//  |-- age: bigint
	// +---+-----+
	// |age|count|
	// +---+-----+
	// | 34|    2|
	// +---+-----+
}

func ExampleMap() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	type Visit struct {
		Page   string
		Status int
	}
	visits := df.Map(s.Read().Lines("testdata/visits.tsv"), func(line string) (Visit, error) {
		page, status, _ := strings.Cut(line, "\t")
		code, err := strconv.Atoi(status)
		return Visit{page, code}, err
	})
	check(visits.CreateOrReplaceTempView(ctx, "visits"))
	printRows(s.SQL("SELECT page FROM visits WHERE status = 404"))
	// Output: [[/old]]
}

func ExampleReader_Option() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	log := s.Read().Option("sep", "\t").Load("csv", "testdata/visits.tsv").Rename("page", "status")
	printRows(log.GroupBy("page").Count().OrderBy(df.Col("count").Desc()))
	// Output: [[/home 2] [/old 1]]
}

// JSON becomes Parquet, and that JSON again.
func ExampleWriter_Format() {
	s, folder := must(df.Open(ctx, "")), must(os.MkdirTemp("", "people"))
	defer os.RemoveAll(folder)
	defer s.Close()
	parquet, json := filepath.Join(folder, "parquet"), filepath.Join(folder, "json")
	check(s.Read().Load("json", "testdata/people.json").Write().Save(ctx, parquet))
	check(s.Read().Load("parquet", parquet).Write().Format("json").Save(ctx, json))
	printRows(s.Read().Load("json", json).Filter("age < 21"))
	// Output: [[Bo 19]]
}

// JSON becomes Avro, and Avro becomes Parquet in a folder for each age.
func ExampleWriter_Save() {
	s, folder := must(df.Open(ctx, "")), must(os.MkdirTemp("", "people"))
	defer os.RemoveAll(folder)
	defer s.Close()
	avro, parquet := filepath.Join(folder, "avro"), filepath.Join(folder, "parquet")
	check(s.Read().Load("json", "testdata/people.json").Write().Format("avro").Save(ctx, avro))
	check(s.Read().Load("avro", avro).DropNulls().Write().PartitionBy("age").Save(ctx, parquet))
	printRows(s.Read().Load("parquet", parquet).OrderBy("name"))
	printRows(s.Read().Load("parquet", filepath.Join(parquet, "age=19")))
	// Output:
	// [[Ada 34] [Bo 19] [Cy 34]]
	// [[Bo]]
}

func ExampleSession_Register() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	check(s.Register("shout", df.Func1(strings.ToUpper)))
	printRows(df.FromSlice(s, []string{"hello"}).Select(df.Call("shout", "value")))
	printRows(s.SQL("SELECT shout('world'), shout(NULL)"))
	// Output:
	// [[HELLO]]
	// [[WORLD <nil>]]
}

func ExampleFromSlice() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	check(s.Exec(ctx, "CREATE TABLE src (key INT, value STRING); LOAD DATA LOCAL INPATH 'testdata/kv.txt' INTO TABLE src"))
	type Record struct {
		Key  int32
		Note string
	}
	printRows(s.Table("src").JoinUsing(df.FromSlice(s, []Record{{2, "even"}}).Frame, df.Inner, "key"))
	// Output: [[2 two even]]
}

// The top three of each category, a running total, and growth from month to month.
func ExampleWindow() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	sales := s.FromRows("category STRING, month INT, amount INT",
		df.Row{"tea", 1, 10}, df.Row{"tea", 2, 20}, df.Row{"tea", 3, 30}, df.Row{"tea", 4, 15}, df.Row{"jam", 1, 5})
	category := df.PartitionBy("category")
	ranked := sales.WithColumn("rank", df.Rank().Over(category.OrderBy(df.Col("amount").Desc())))
	printRows(ranked.Filter("rank <= 3").OrderBy("category", "rank").Select("category", "amount"))
	byMonth := category.OrderBy("month")
	total := df.Sum("amount").Over(byMonth.RowsBetween(df.UnboundedPreceding, df.CurrentRow))
	growth := df.Col("amount").Divide(df.Lag("amount", 1).Over(byMonth)).Minus(1)
	printRows(sales.Filter("category = 'tea'").Select("month", total, growth).OrderBy("month"))
	// Output:
	// [[jam 5] [tea 30] [tea 20] [tea 15]]
	// [[1 10 <nil>] [2 30 1] [3 60 0.5] [4 75 -0.5]]
}

func ExampleReduceByKey() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	words := df.FlatMap(df.FromSlice(s, []string{"to be or", "not to be"}), strings.FieldsSeq)
	ones := df.Map(words, func(word string) (df.Pair[string, int], error) { return df.Pair[string, int]{Key: word, Value: 1}, nil })
	printRows(df.ReduceByKey(ones, func(a, b int) int { return a + b }).OrderBy("key"))
	// Output: [[be 2] [not 1] [or 1] [to 2]]
}

// The rule caps what any sort gives at two rows.
func ExampleSession_AddRule() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	s.AddRule(plan.Rule{Name: "capSorts", Apply: func(node plan.Node) plan.Node {
		if _, ok := node.(*plan.Sort); ok {
			return &plan.Limit{Input: node, Count: expr.NewLiteral(types.Int64, 2)}
		}
		return node
	}})
	printRows(s.SQL("SELECT id FROM range(100) ORDER BY id DESC"))
	// Output: [[99] [98]]
}

func ExampleFromSource() {
	s := must(df.Open(ctx, ""))
	defer s.Close()
	type Square struct{ N, Square int64 }
	squares := df.FromSource(s, "squares", func(_ context.Context, wanted df.Pushdown) iter.Seq2[Square, error] {
		fmt.Println(wanted.Filters)
		return func(yield func(Square, error) bool) {
			for n := int64(0); n < 10 && yield(Square{n, n * n}, nil); {
				n++
			}
		}
	})
	check(squares.CreateOrReplaceGlobalTempView(ctx, "squares"))
	other := must(s.NewSession())
	defer other.Close()
	printRows(other.SQL("SELECT square FROM global_temp.squares WHERE n > 7"))
	// Output:
	// [{n > 7}]
	// [[64] [81]]
}
