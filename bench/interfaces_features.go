package main

import (
	"crypto/md5"
	"fmt"
	"strconv"
	"strings"
)

// tinySize is where fixed costs show.
const tinySize = 10

// A feature is something that people do. In its SQL, {n} is the size, {run} is new each time, and {folder} is for files.
type feature struct {
	name string
	// through has the names of the doorways that suit it.
	through string
	size    int
	// isFlat says that the size is only that of a table, and the job stays the same.
	isFlat bool
	// tables give the statements that make them, which run once. before runs ahead of each job.
	tables []func(n int) string
	before string
	job    func(n, run int) job
	// check is a query of what the job did. Without one, the job's own rows are compared.
	check string
}

const (
	orderColumns   = "(id bigint, customer int, price numeric(12, 2), placed timestamp, note text)"
	keyedColumns   = "(id bigint PRIMARY KEY, customer int, price numeric(12, 2), placed timestamp, note text)"
	seriesOfOrders = `SELECT n::bigint AS id, (n * 31 % 1000)::int AS customer, (n % 99991 * 0.01)::numeric(12, 2) AS price,
		timestamp '2020-01-01' + n * interval '7 seconds' AS placed, 'leave order ' || n || ' at the door' AS note FROM generate_series(1, {n}) AS g(n)`
	orderTotals = "SELECT count(*), sum(id)::bigint, sum(customer)::bigint, sum(price * 100)::bigint AS cents, sum(length(note))::bigint FROM "

	dropLoaded  = "DROP TABLE IF EXISTS loaded; "
	emptyLoaded = dropLoaded + "CREATE TABLE loaded " + orderColumns
	keyedLoaded = dropLoaded + "CREATE TABLE loaded " + keyedColumns
	fullLoaded  = keyedLoaded + "; INSERT INTO loaded " + seriesOfOrders
	insertOrder = "INSERT INTO loaded VALUES (?, ?, ?, timestamp '2020-01-01', ?)"
)

func fixed(text string) func(int) string { return func(int) string { return text } }

func keyedOrders(name string) []func(int) string {
	return []func(int) string{fixed(fmt.Sprintf("CREATE TABLE %[1]s %[2]s; INSERT INTO %[1]s %[3]s; ANALYZE %[1]s", name, keyedColumns, seriesOfOrders))}
}

var (
	// orders is only read, and stock is changed.
	orders, stock = keyedOrders("orders_{n}"), keyedOrders("stock_{n}")
	// accounts has keys in no order.
	accounts = []func(int) string{fixed(`CREATE TABLE accounts_{n} (code text PRIMARY KEY, balance int);
		INSERT INTO accounts_{n} SELECT md5(n::text), n % 1000 FROM generate_series(1, {n}) AS g(n); ANALYZE accounts_{n}`)}
	typed = []func(int) string{fixed(`CREATE TABLE typed_{n} AS SELECT n AS id, (n * 1.37)::numeric(12, 2) AS price, (n * 1234567.891)::numeric(30, 8) AS amount,
		n / 7::float8 AS ratio, date '2020-01-01' + n % 1500 AS day, timestamptz '2020-01-01 00:00+00' + n * interval '7.001 seconds' AS moment,
		repeat(md5(n::text), 1 + n % 8) AS note, ARRAY[n, n % 7, n % 100] AS numbers, ARRAY['a b', 'tag' || n % 50] AS tags,
		('{"id": ' || n || ', "tags": ["a", "b"]}')::jsonb AS document FROM generate_series(1, {n}) AS g(n)`)}
	wideTable = []func(int) string{fixed("CREATE TABLE wide_{n} AS SELECT " + listOf(100, ", ", func(i int) string {
		return fmt.Sprintf("n + %d AS number_%[1]d, 'text ' || n %% %d AS text_%[1]d", i, i+2)
	}) + " FROM generate_series(1, {n}) AS g(n)")}
	manyTables = []func(int) string{func(n int) string {
		return "DROP SCHEMA IF EXISTS bench_many_{n} CASCADE; CREATE SCHEMA bench_many_{n}; " +
			listOf(n, "; ", func(i int) string { return fmt.Sprintf("CREATE TABLE bench_many_{n}.t%d %s", i, keyedColumns) })
	}}
	orderFile = []func(int) string{fixed("COPY (" + seriesOfOrders + ") TO '{folder}/orders_{n}.csv' (FORMAT csv, HEADER)")}
)

func listOf(n int, separator string, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

func always(j job) func(int, int) job { return func(int, int) job { return j } }

func once(text string) func(int, int) job { return always(job{text: text}) }

// byKey runs a statement for some keys that are spread over a table, and differ from run to run.
func byKey(times int, text string, arguments func(key int) []string) func(n, run int) job {
	return func(n, run int) job {
		j := job{text: text}
		for i := range times {
			j.arguments = append(j.arguments, arguments((run*times+i)*7919%n+1))
		}
		return j
	}
}

func id(key int) []string   { return []string{strconv.Itoa(key)} }
func code(key int) []string { return []string{fmt.Sprintf("%x", md5.Sum([]byte(strconv.Itoa(key))))} }

func order(i int) []string {
	return []string{strconv.Itoa(i), strconv.Itoa(i % 1000), fmt.Sprintf("%d.%02d", i%997, i%100), fmt.Sprintf("leave order %d at the door", i)}
}

// forOrders gives a job one row of arguments for each unit of the size.
func forOrders(j job) func(n, run int) job {
	return func(n, _ int) job {
		j.arguments = make([][]string, n)
		for i := range n {
			j.arguments[i] = order(i)
		}
		return j
	}
}

func loading(create string) func(n, run int) job {
	return func(n, _ int) job {
		lines := listOf(n, "", func(i int) string {
			values := order(i)
			return fmt.Sprintf("%s,2020-01-01 10:%02d:00,%s\n", strings.Join(values[:3], ","), i%60, values[3])
		})
		return job{action: load, text: "CREATE TABLE loaded " + create, data: []byte("id,customer,price,placed,note\n" + lines)}
	}
}

func fetching(name, columns string) feature {
	return feature{name: "fetch-" + name, through: "simple extended jdbc", size: 20_000, tables: typed, job: once("SELECT " + columns + " FROM typed_{n}")}
}

func calling(name, function string) feature {
	return feature{name: name, through: "dataframe", size: 50_000, tables: orders, job: once("SELECT sum(" + function + "(id, customer))::bigint FROM orders_{n}")}
}

func printing(format string) feature {
	return feature{name: "print-" + format, through: "command", size: 50_000, tables: orders, job: always(job{text: "SELECT * FROM orders_{n}", format: format})}
}

func unloading(format string) feature {
	return feature{name: "unload-" + format, through: "copy", size: 20_000, tables: typed,
		job: always(job{action: unload, text: "SELECT * FROM typed_{n}", format: format})}
}

var readFeatures = []feature{
	{name: "lookup", through: "simple extended jdbc odbc dataframe", size: 50_000, isFlat: true, tables: orders,
		job: byKey(200, "SELECT * FROM orders_{n} WHERE id = ?", id)},
	{name: "lookup-unordered", through: "extended dataframe", size: 50_000, isFlat: true, tables: accounts,
		job: byKey(200, "SELECT balance FROM accounts_{n} WHERE code = ?", code)},
	{name: "next-page", through: "extended jdbc", size: 50_000, isFlat: true, tables: orders,
		job: byKey(100, "SELECT * FROM orders_{n} WHERE id >= ? ORDER BY id LIMIT 20", id)},
	{name: "report", through: "extended console dataframe command", size: 50_000, tables: orders,
		job: once("SELECT customer, count(*), sum(price) FROM orders_{n} GROUP BY customer ORDER BY 3 DESC, 1 LIMIT 10")},
	{name: "fetch", through: "simple extended jdbc odbc dataframe", size: 10_000, tables: orders, job: once("SELECT * FROM orders_{n}")},
	{name: "fetch-grid", through: "console", size: 1000, tables: orders, job: once("SELECT * FROM orders_{n}")},
	{name: "fetch-structs", through: "dataframe", size: 50_000, tables: orders,
		job: always(job{action: readStructs, text: "SELECT id, price::float8 AS price, note FROM orders_{n}"})},
	calling("go-function", typedFunction), calling("listed-function", listedFunction), calling("reflected-function", reflectedFunction),
	fetching("decimals", "price, amount"), fetching("floats", "ratio"), fetching("timestamps", "day, moment"),
	fetching("text", "note"), fetching("arrays", "numbers, tags"), fetching("json", "document"),
	{name: "fetch-wide", through: "simple jdbc odbc console", size: 200, tables: wideTable, job: once("SELECT * FROM wide_{n}")},
	{name: "cursor", through: "simple jdbc odbc", size: 10_000, tables: orders,
		job: always(job{action: fetchPages, text: "SELECT * FROM orders_{n}", count: 100})},
	unloading("csv"), unloading("text"), printing("table"), printing("csv"), printing("json"),
}

// changingOne runs a statement for a few keys, each in a transaction of its own.
func changingOne(name, through, text string) feature {
	return feature{name: name + "-one", through: through, size: 50_000, isFlat: true, tables: stock, job: byKey(20, text, id), check: orderTotals + "stock_{n}"}
}

func changingMany(name, text string) feature {
	return feature{name: name + "-many", through: "simple dataframe", size: 10_000, tables: orders, before: fullLoaded, job: once(text), check: orderTotals + "loaded"}
}

func filling(name, through string, size int, before string, work func(n, run int) job) feature {
	return feature{name: name, through: through, size: size, before: before, job: work, check: orderTotals + "loaded"}
}

var writeFeatures = []feature{
	filling("insert-autocommit", "simple extended jdbc odbc dataframe", 30, emptyLoaded, forOrders(job{text: insertOrder})),
	filling("insert-transaction", "simple extended jdbc", 200, emptyLoaded, forOrders(job{text: insertOrder, inTransaction: true})),
	filling("insert-batch", "extended jdbc odbc", 1000, emptyLoaded, forOrders(job{action: runBatch, text: insertOrder})),
	filling("insert-batch-keyed", "extended jdbc", 1000, keyedLoaded, forOrders(job{action: runBatch, text: insertOrder})),
	filling("upsert-batch", "extended jdbc", 100, fullLoaded,
		forOrders(job{action: runBatch, text: insertOrder + " ON CONFLICT (id) DO UPDATE SET price = excluded.price"})),
	filling("update-batch", "extended jdbc", 100, fullLoaded, func(n, run int) job {
		j := byKey(n, "UPDATE loaded SET price = price + 1 WHERE id = ?", id)(n, run)
		j.action = runBatch
		return j
	}),
	filling("insert-values", "simple jdbc console command", 1000, emptyLoaded, func(n, _ int) job {
		rows := forOrders(job{text: "(?, ?, ?, '2020-01-01 10:00:00', ?)"})(n, 0).statements()
		return job{text: "INSERT INTO loaded VALUES " + strings.Join(rows, ", ")}
	}),
	filling("insert-script", "simple console command", 200, emptyLoaded, func(n, _ int) job {
		return job{text: strings.Join(forOrders(job{text: insertOrder, inTransaction: true})(n, 0).statements(), ";\n")}
	}),
	{name: "insert-unordered", through: "extended dataframe", size: 50_000, isFlat: true, tables: accounts, check: "SELECT count(*), max(code) FROM accounts_{n}",
		job: func(_, run int) job {
			return byKey(20, "INSERT INTO accounts_{n} VALUES (?, 0)", func(key int) []string { return code(-key) })(1<<40, run)
		}},
	filling("load", "copy console", 20_000, dropLoaded, loading(orderColumns)),
	filling("load-keyed", "copy", 20_000, dropLoaded, loading(keyedColumns)),
	filling("save-structs", "dataframe", 50_000, dropLoaded, func(n, _ int) job { return job{action: saveStructs, count: n} }),
	{name: "load-file", through: "dataframe command", size: 50_000, tables: orderFile, before: dropLoaded, check: orderTotals + "loaded",
		job: once("CREATE TABLE loaded AS SELECT * FROM read_csv('{folder}/orders_{n}.csv')")},
	{name: "create-as", through: "simple dataframe command", size: 50_000, tables: orders, before: dropLoaded, check: orderTotals + "loaded",
		job: once("CREATE TABLE loaded AS SELECT * FROM orders_{n}")},
	{name: "write-partitions", through: "dataframe command", size: 50_000, tables: orders, check: orderTotals + "read_parquet('{folder}/{run}/*/*.parquet')",
		job: once("COPY (SELECT *, id % 50 AS part FROM orders_{n}) TO '{folder}/{run}' (FORMAT parquet, PARTITION_BY (part))")},
	changingOne("update", "extended jdbc dataframe", "UPDATE stock_{n} SET price = price + 1 WHERE id = ?"),
	changingOne("upsert", "extended dataframe", "INSERT INTO stock_{n} (id, price) VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET price = excluded.price"),
	changingOne("merge", "extended dataframe", `MERGE INTO stock_{n} t USING (SELECT ?::bigint AS id) s ON t.id = s.id
		WHEN MATCHED THEN UPDATE SET price = 2 WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)`),
	changingOne("delete", "extended dataframe", "DELETE FROM stock_{n} WHERE id = ?"),
	{name: "alter-columns", through: "simple dataframe", size: 10_000, tables: orders, before: dropLoaded + "CREATE TABLE loaded AS SELECT * FROM orders_{n}",
		job: once("ALTER TABLE loaded RENAME placed TO ordered; ALTER TABLE loaded ADD extra int DEFAULT 7"), check: "SELECT count(ordered), sum(extra)::bigint FROM loaded"},
	changingMany("update", "UPDATE loaded SET price = price + 1 WHERE customer < 300"),
	changingMany("delete", "DELETE FROM loaded WHERE customer < 300"),
	changingMany("upsert", "INSERT INTO loaded SELECT id * 2, customer, price, placed, note FROM orders_{n} ON CONFLICT (id) DO UPDATE SET price = 1"),
	changingMany("merge", `MERGE INTO loaded t USING orders_{n} s ON t.id = s.id * 2
		WHEN MATCHED THEN UPDATE SET price = 2 WHEN NOT MATCHED THEN INSERT (id, price) VALUES (s.id * 2, s.price)`),
}

var sessionFeatures = []feature{
	{name: "connect", through: "extended jdbc odbc", size: 3, job: func(n, _ int) job { return job{action: reconnect, text: "SELECT 1", count: n} }},
	{name: "select-one", through: "simple extended jdbc odbc", size: 200, job: func(n, run int) job { return byKey(n, "SELECT ?::int", id)(n, run) }},
	{name: "query-script", through: "simple command", size: 100, tables: keyedOrders("orders_{n}"), job: func(n, run int) job {
		return job{text: strings.Join(byKey(n, "SELECT count(*), max(price) FROM orders_{n} WHERE customer < ?", id)(n, run).statements(), ";\n")}
	}},
	{name: "browse", through: "jdbc odbc", size: 50, tables: manyTables, job: always(job{action: browse, text: "bench_many_{n}"})},
	{name: "define", through: "simple dataframe", size: 50, isFlat: true, tables: manyTables,
		before: "DROP TABLE IF EXISTS defined", check: "SELECT count(extra) FROM defined",
		job: func(int, int) job {
			return job{text: "CREATE TABLE defined " + keyedColumns + "; ALTER TABLE defined ADD COLUMN extra int"}
		}},
}
