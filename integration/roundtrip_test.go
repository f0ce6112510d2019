package integration

import (
	"context"
	"strconv"
	"strings"
	"testing"
)

// BenchmarkRoundTrips is for profiles of what a statement costs before it does any work. The client's share is included.
func BenchmarkRoundTrips(b *testing.B) {
	const rows = 500_000
	conn := startServer(b, "--memory", "1GiB").connect(b, "postgres")
	query(b, conn, `CREATE TABLE orders (id bigint PRIMARY KEY, customer int, price numeric(12, 2), placed timestamp, note text);
		INSERT INTO orders SELECT n, n * 31 % 1000, n % 99991 * 0.01, timestamp '2020-01-01' + n * interval '7 seconds', 'order number ' || n
		FROM generate_series(1, `+strconv.Itoa(rows)+`) AS g(n)`)
	for _, statement := range []struct{ name, text string }{
		{"select-one", "SELECT $1::int"},
		{"lookup", "SELECT * FROM orders WHERE id = $1"},
		{"next-page", "SELECT * FROM orders WHERE id >= $1 ORDER BY id LIMIT 20"},
		{"last-page", "SELECT * FROM orders WHERE id < $1 ORDER BY id DESC LIMIT 20"},
	} {
		measure := func(protocol string, run func(key string) error) {
			b.Run(statement.name+"/"+protocol, func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					check(b, run(strconv.Itoa(i*7919%rows+1)))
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
