package integration

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// testKilledStreams gives the same events to a folder, a table and a topic, in pieces of random sizes.
// It kills the server at random moments, and all the streams must end at what their batch queries give.
func (p program) testKilledStreams(t *testing.T) {
	const schema = "id bigint, at timestamp, name string, n int, x double, price decimal(9, 2), kind int"
	data, folder, broker := t.TempDir(), t.TempDir(), startBroker(t)
	running := p.start(t, data, password, "--allow-path", folder)
	conn := connect(t, urlOf(running.address, "spark"))
	query(t, conn, createEvents)
	query(t, conn, fmt.Sprintf("CREATE STREAMING TABLE from_files AS SELECT * FROM STREAM read_json('%s', schema => '%s')", folder, schema))
	query(t, conn, fmt.Sprintf("CREATE STREAMING TABLE from_kafka AS SELECT e.* FROM (SELECT from_json(CAST(value AS string), '%s') AS e FROM STREAM %s)", schema, broker.reader()))
	wanted := map[string]string{"from_files": "SELECT * FROM events", "from_kafka": "SELECT * FROM events"}
	for i, sql := range streamQueries {
		name, source := fmt.Sprint("s", i), []string{"events", "from_files", "from_kafka"}[i%3]
		query(t, conn, "CREATE STREAMING TABLE "+name+" AS "+strings.ReplaceAll(sql, "events", source))
		wanted[name] = asBatch(sql)
	}
	const most = 2000
	lines := strings.Split(query(t, conn, "SELECT to_json(struct(*)) FROM ("+eventsBetween(0, most)+") ORDER BY id"), "; ")
	sent := 0
	for seed := range uint64(*kills) {
		random, victim := rand.New(rand.NewPCG(seed, 1)), running.Process
		inTable := must(strconv.Atoi(query(t, conn, "SELECT count(*) FROM events")))(t)
		time.AfterFunc(time.Duration(random.IntN(250_000))*time.Microsecond, func() { _ = victim.Kill() })
		for range 1 + random.IntN(4) {
			piece := lines[sent:min(most, sent+1+random.IntN(30))]
			check(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(sent, "-", len(piece), ".json")), []byte(strings.Join(piece, "\n")), 0o600))
			for _, line := range piece {
				broker.produce(t, &kgo.Record{Partition: random.Int32N(2), Value: []byte(line)})
			}
			sent += len(piece)
			sql := "INSERT INTO events " + eventsBetween(inTable, sent) + []string{"", "; OPTIMIZE events", "; OPTIMIZE from_files"}[random.IntN(3)]
			if _, err := runSimple(t.Context(), conn, sql); err == nil {
				inTable = sent
			} else if !conn.IsClosed() && !strings.Contains(err.Error(), "40001") {
				t.Fatalf("%s: %v", sql, err)
			}
		}
		_ = running.Wait() // It is being killed.
		running = p.start(t, data, password, "--allow-path", folder)
		conn = connect(t, urlOf(running.address, "spark"))
	}
	query(t, conn, "INSERT INTO events "+eventsBetween(must(strconv.Atoi(query(t, conn, "SELECT count(*) FROM events")))(t), sent))
	for name, sql := range wanted {
		awaitRows(t, conn, "SELECT * FROM "+name, rowsInAnyOrder(t, conn, sql))
	}
}
