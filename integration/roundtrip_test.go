package integration

import (
	"context"
	"strconv"
	"strings"
	"testing"
)

// BenchmarkRoundTrips is for profiles of what a statement costs before it does any work. The client's share is included.
func BenchmarkRoundTrips(b *testing.B) {
	measureRoundTrips(b, 500_000, []roundTrip{
		{"select-one", "SELECT $1::int"},
		{"lookup", "SELECT * FROM orders WHERE id = $1"},
		{"next-page", "SELECT * FROM orders WHERE id >= $1 ORDER BY id LIMIT 20"},
		{"last-page", "SELECT * FROM orders WHERE id < $1 ORDER BY id DESC LIMIT 20"},
	})
}

// BenchmarkCommits is the same for statements that each commit one row.
func BenchmarkCommits(b *testing.B) {
	for _, rows := range []int{10, 50_000, 500_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			measureRoundTrips(b, rows, []roundTrip{
				{"insert", "INSERT INTO events VALUES ($1, 7, 1.25, timestamp '2020-01-01', 'a note')"},
				{"update", "UPDATE orders SET price = price + 1 WHERE id = $1"},
				{"upsert", "INSERT INTO orders (id, price) VALUES ($1, 1) ON CONFLICT (id) DO UPDATE SET price = excluded.price"},
				{"delete", "DELETE FROM orders WHERE id = $1"},
			})
		})
	}
}

// roundTrip is a statement whose parameter is a key of the table orders.
type roundTrip struct{ name, text string }

func measureRoundTrips(b *testing.B, rows int, statements []roundTrip) {
	conn := startServer(b, "--memory", "1GiB").connect(b, "postgres")
	query(b, conn, `CREATE TABLE orders (id bigint PRIMARY KEY, customer int, price numeric(12, 2), placed timestamp, note text);
		INSERT INTO orders SELECT n, n * 31 % 1000, n % 99991 * 0.01, timestamp '2020-01-01' + n * interval '7 seconds', 'order number ' || n
		FROM generate_series(1, `+strconv.Itoa(rows)+`) AS g(n);
		CREATE TABLE events AS SELECT * FROM orders LIMIT 0`)
	runs := 0
	for _, statement := range statements {
		measure := func(protocol string, run func(key string) error) {
			b.Run(statement.name+"/"+protocol, func(b *testing.B) {
				b.ReportAllocs()
				for ; b.Loop(); runs++ {
					check(b, run(strconv.Itoa(runs*7919%rows+1)))
				}
			})
		}
		ctx := context.Background() // One that can end costs pgconn a goroutine for each statement.
		must(conn.Prepare(ctx, statement.name, statement.text, nil))(b)
		measure("extended", func(key string) error {
			_, err := conn.ExecPrepared(ctx, statement.name, [][]byte{[]byte(key)}, nil, []int16{1}).Close()
			return err
		})
		measure("simple", func(key string) error { return conn.Exec(ctx, strings.Replace(statement.text, "$1", key, 1)).Close() })
	}
}
