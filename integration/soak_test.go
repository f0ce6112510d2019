package integration

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/sql/memory"
)

var (
	soakTime    = flag.Duration("soak", 3*time.Second, "how long TestSoak keeps up its load")
	soakClients = flag.Int("clients", 8, "how many clients TestSoak has")
)

// TestSoak mixes reads, writes, spills, cancels and dropped connections. Every answer must be right,
// and what the server holds after the whole load must be what it held after the first quarter.
func TestSoak(t *testing.T) {
	data := t.TempDir()
	server := startServer(t, "--data", data, "--memory", fmt.Sprint(max(4**soakClients, 100), "MiB"))
	admin := server.connect(t, "postgres")
	query(t, admin, `CREATE TABLE accounts AS SELECT n AS id, 100 AS balance FROM generate_series(1, 50) n;
		CREATE TABLE events (client int, n int); CREATE TABLE numbers AS SELECT n FROM generate_series(1, 300000) n`)
	clients := make([]*soakClient, *soakClients)
	for i := range clients {
		clients[i] = &soakClient{t: t, id: i, url: urlOf(server.address, "postgres"), random: rand.New(rand.NewPCG(1, uint64(i)))}
	}
	load := func(length time.Duration) holdings {
		var running sync.WaitGroup
		for _, client := range clients {
			running.Go(func() { client.work(time.Now().Add(length)) })
		}
		running.Wait()
		for server.engine.Statistics().Sessions > 1 { // A session that never ends is caught by the test's timeout.
			time.Sleep(10 * time.Millisecond)
		}
		query(t, admin, "CLEAR CACHE")
		return measureHoldings(server, data)
	}
	warm := load(*soakTime / 4)
	end := load(*soakTime * 3 / 4)
	for tries := 100; end.exceeds(warm) && tries > 0; tries-- { // A merge of small files may be under way.
		time.Sleep(100 * time.Millisecond)
		end = measureHoldings(server, data)
	}
	t.Logf("%d statements; held %+v, and then %+v", server.engine.Statistics().Statements, warm, end)
	if end.exceeds(warm) {
		t.Error("the server holds more than it did")
	}
	if left := must(os.ReadDir(filepath.Join(data, "spill")))(t); len(left) > 0 {
		t.Errorf("%d spill files are left", len(left))
	}
}

// holdings are the whole process's. A spill file has no name, so it shows among the open files.
type holdings struct {
	goroutines, files      int
	heap, charged, spilled int64
}

func measureHoldings(server *server, data string) holdings {
	// Idle buffers fill whatever part of the budget the last statements left, which would hide a leak or pass for one.
	memory.ReleaseIdle()
	runtime.GC() // A second collection empties every sync.Pool.
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	open, _ := os.ReadDir("/dev/fd")
	held := holdings{goroutines: runtime.NumGoroutine(), files: len(open), heap: int64(heap.HeapAlloc), charged: server.engine.Statistics().MemoryUsed}
	for _, descriptor := range open {
		link := filepath.Join("/dev/fd", descriptor.Name())
		if target, _ := os.Readlink(link); strings.HasPrefix(target, filepath.Join(data, "spill")) {
			if file, err := os.Stat(link); err == nil {
				held.spilled += file.Size()
			}
		}
	}
	return held
}

func (h holdings) exceeds(earlier holdings) bool {
	const heapSlack, chargeSlack = 4 << 20, 1 << 20
	return h.spilled > 0 || h.goroutines > earlier.goroutines+2 || h.files > earlier.files+2 || h.heap > earlier.heap+heapSlack || h.charged > earlier.charged+chargeSlack
}

type soakClient struct {
	t      *testing.T
	id     int
	url    string
	random *rand.Rand
	conn   *pgconn.PgConn
	// events is how many rows the client has been told are in that table. They are numbered from 1.
	events int
}

func (c *soakClient) work(until time.Time) {
	steps := []func(){c.transfer, c.audit, c.audit, c.record, c.record, c.recall, c.recall, c.sortAll, c.joinInTransaction, c.cancel, c.vanish}
	for time.Now().Before(until) && !c.t.Failed() {
		var err error
		if c.conn == nil {
			if c.conn, err = pgconn.Connect(c.t.Context(), c.url); err != nil {
				c.t.Error(err)
				return
			}
		}
		steps[c.random.IntN(len(steps))]()
	}
	if c.conn != nil {
		c.disconnect()
	}
}

func (c *soakClient) disconnect() {
	_ = c.conn.Conn().Close()
	c.conn = nil
}

// expect reports whether SQL succeeded. Only the states that are given excuse a failure.
func (c *soakClient) expect(sql, want string, excuses ...string) bool {
	result, err := []protocol{runSimple, runExtended}[c.random.IntN(2)](c.t.Context(), c.conn, sql)
	for _, state := range excuses {
		if strings.HasPrefix(describeError(err), "error "+state) {
			return false
		}
	}
	if got := strings.Join(formatRows(result.Rows), "; "); err != nil || got != want {
		c.t.Errorf("%s: got %q and %v, want %q", sql, got, err, want)
	}
	return err == nil
}

func (c *soakClient) halfOfTransfer(amount int) string {
	return fmt.Sprintf("UPDATE accounts SET balance = balance + %d WHERE id = %d", amount, 1+c.random.IntN(50))
}

// transfer may lose a conflict.
func (c *soakClient) transfer() {
	if !c.expect("BEGIN; "+c.halfOfTransfer(-7)+"; "+c.halfOfTransfer(7)+"; COMMIT", "", "40001") {
		c.expect("ROLLBACK", "")
	}
}

func (c *soakClient) audit() { c.expect("SELECT count(*), sum(balance) FROM accounts", "50|5000") }

func (c *soakClient) record() {
	c.events++
	c.expect(fmt.Sprintf("INSERT INTO events VALUES (%d, %d)", c.id, c.events), "")
}

func (c *soakClient) recall() {
	c.expect(fmt.Sprint("SELECT count(*), coalesce(sum(n), 0) FROM events WHERE client = ", c.id), fmt.Sprint(c.events, "|", c.events*(c.events+1)/2))
}

// longQuery needs more memory than its share, when several run at once.
const longQuery = "SELECT count(*), sum(place) FROM (SELECT row_number() OVER (ORDER BY md5(n::text)) AS place FROM numbers) ranked"

func (c *soakClient) sortAll() { c.expect(longQuery, "300000|45000150000") }

// joinInTransaction needs memory when it can no longer start again: after a write, and after its first row.
func (c *soakClient) joinInTransaction() {
	c.expect(`BEGIN; CREATE TEMP TABLE digests AS SELECT md5(n::text) AS digest, sum(n) AS n FROM numbers WHERE n <= 100000 GROUP BY 1`, "")
	c.expect(`SELECT 0::bigint UNION ALL SELECT count(*) FROM digests a JOIN digests b USING (digest) WHERE a.n = b.n`, "0; 100000")
	c.expect("ROLLBACK", "")
}

// cancel reconnects afterwards, as a request that comes late would hit the next statement.
func (c *soakClient) cancel() {
	ctx, stop := context.WithTimeout(c.t.Context(), time.Duration(c.random.IntN(50))*time.Millisecond)
	defer stop()
	var canceller sync.WaitGroup
	canceller.Go(func() {
		<-ctx.Done()
		_ = c.conn.CancelRequest(c.t.Context())
	})
	c.expect(longQuery, "300000|45000150000", "57014")
	canceller.Wait()
	c.disconnect()
}

// vanish leaves in the middle of a transfer and of a result.
func (c *soakClient) vanish() {
	c.expect("BEGIN; "+c.halfOfTransfer(-7), "")
	// The client would watch the test's context until the result is read, and that would keep every dropped connection.
	c.conn.Exec(context.Background(), "SELECT md5(n::text) FROM numbers ORDER BY 1")
	time.Sleep(time.Duration(c.random.IntN(20)) * time.Millisecond)
	c.disconnect()
}
