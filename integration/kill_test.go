package integration

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

var kills = flag.Int("kills", 8, "how many times the server is killed at a seeded moment")

// ledger models a table of ids and values that is partitioned by id % 4.
type ledger struct {
	name   string
	values map[int]int
	nextID int
}

func (l ledger) String() string {
	var rows []string
	for _, id := range slices.Sorted(maps.Keys(l.values)) {
		rows = append(rows, fmt.Sprintf("%d|%d|%d", id, l.values[id], id%4))
	}
	return l.name + ": " + strings.Join(rows, "; ")
}

// step returns a transaction, and the table as it leaves it. It may use a folder that SQL is allowed.
func (l ledger) step(random *rand.Rand, folder string) (sql string, next ledger) {
	next = ledger{l.name, maps.Clone(l.values), l.nextID}
	divisor, part, other := 2+random.IntN(4), random.IntN(4), map[string]string{"one": "two", "two": "one"}[l.name]
	switch random.IntN(9) {
	case 0:
		for id := range l.values {
			if id%divisor == 0 {
				next.values[id]++
			}
		}
		return fmt.Sprintf("UPDATE %s SET value = value + 1 WHERE id %% %d = 0", l.name, divisor), next
	case 1:
		maps.DeleteFunc(next.values, func(id, _ int) bool { return id%divisor == 1 })
		return fmt.Sprintf("DELETE FROM %s WHERE id %% %d = 1", l.name, divisor), next
	case 2:
		maps.DeleteFunc(next.values, func(id, value int) bool { return id%4 == part && value > 0 })
		return fmt.Sprintf("INSERT OVERWRITE %s PARTITION (part = %d) SELECT id, value FROM %[1]s WHERE part = %[2]d AND value = 0", l.name, part), next
	case 3:
		return "OPTIMIZE " + l.name, next
	case 4:
		next.name = other
		return fmt.Sprintf("ALTER TABLE %s RENAME TO %s", l.name, other), next
	case 5:
		next.name = other
		return fmt.Sprintf("CREATE TABLE %s USING parquet PARTITIONED BY (part) AS SELECT * FROM %s; DROP TABLE %[2]s", other, l.name), next
	case 6:
		id, file := l.nextID, filepath.Join(folder, fmt.Sprint(rand.Uint64(), ".parquet"))
		next.values[id], next.nextID = 0, id+1
		return fmt.Sprintf("COPY (SELECT %d AS id, 0 AS value) TO '%s'; COMMIT; LOAD DATA INPATH '%[2]s' INTO TABLE %s PARTITION (part = %d)", id, file, l.name, id%4), next
	}
	for ; next.nextID < l.nextID+10; next.nextID++ {
		next.values[next.nextID] = 0
	}
	return fmt.Sprintf("INSERT INTO %s SELECT id, 0, id %% 4 FROM generate_series(%d, %d) AS id", l.name, l.nextID, next.nextID-1), next
}

func readLedger(t *testing.T, conn *pgconn.PgConn) string {
	name := query(t, conn, "SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'")
	return name + ": " + query(t, conn, "SELECT * FROM "+name+" ORDER BY id")
}

const createLedger = "CREATE TABLE one (id int, value int, part int) USING parquet PARTITIONED BY (part)"

func (p program) testSeededKills(t *testing.T) {
	data, files, acknowledged := t.TempDir(), t.TempDir(), ledger{name: "one", values: map[int]int{}}
	running := p.start(t, data, password, "--allow-path", files)
	conn := running.connect(t)
	query(t, conn, createLedger)
	for seed := range uint64(*kills) {
		random, victim, attempted := rand.New(rand.NewPCG(seed, 0)), running.Process, acknowledged
		time.AfterFunc(time.Duration(random.IntN(150_000))*time.Microsecond, func() { _ = victim.Kill() })
		for err := error(nil); err == nil; {
			var sql string
			acknowledged = attempted
			sql, attempted = acknowledged.step(random, files)
			if _, err = runSimple(t.Context(), conn, sql); err != nil && !conn.IsClosed() {
				t.Fatalf("%s: %v", sql, err)
			}
		}
		running.kill()
		running = p.start(t, data, password, "--allow-path", files)
		conn = running.connect(t)
		if found := readLedger(t, conn); found == attempted.String() {
			acknowledged = attempted
		} else if found != acknowledged.String() {
			t.Fatalf("seed %d: found\n%s\nafter acknowledging\n%s\nand attempting\n%s", seed, found, acknowledged, attempted)
		}
		expectOnlyFilesOf(t, conn, acknowledged.name, data)
	}
}

// expectOnlyFilesOf requires the warehouse to hold as many files as a table has, all in its folder.
func expectOnlyFilesOf(t *testing.T, conn *pgconn.PgConn, table, data string) {
	t.Helper()
	inside := must(filepath.Glob(filepath.Join(data, "warehouse", table, "*/*.parquet")))(t)
	all := slices.Concat(must(filepath.Glob(filepath.Join(data, "warehouse/*/part-*")))(t), must(filepath.Glob(filepath.Join(data, "warehouse/*/*/*")))(t))
	if described := query(t, conn, "DESCRIBE EXTENDED "+table); len(all) != len(inside) || !strings.Contains(described, fmt.Sprintf(" %d files", len(all))) {
		t.Fatalf("the warehouse has %v, and the table is %s", all, described)
	}
}

// testBackup takes backups while the table is rewritten, renamed and dropped.
func (p program) testBackup(t *testing.T) {
	data, files, random, state := t.TempDir(), t.TempDir(), rand.New(rand.NewPCG(1, 2)), ledger{name: "one", values: map[int]int{}}
	running := p.start(t, data, password, "--allow-path", files)
	conn := running.connect(t)
	query(t, conn, createLedger)
	statesDuring := map[string][]string{}
	for range 3 {
		copied, done := filepath.Join(t.TempDir(), "copy"), make(chan error, 1)
		command := exec.Command(string(p), "backup", copied, "--data", data)
		command.Stderr = t.Output()
		for steps := 0; len(done) == 0; steps++ {
			if statesDuring[copied] = append(statesDuring[copied], state.String()); steps == 10 {
				statesDuring[copied] = statesDuring[copied][steps:]
				go func() { done <- command.Run() }()
			}
			var sql string
			sql, state = state.step(random, files)
			query(t, conn, sql)
		}
		check(t, <-done)
		statesDuring[copied] = append(statesDuring[copied], state.String())
	}
	for _, refused := range []string{filepath.Join(data, "inside"), filepath.Dir(string(p))} {
		if err := exec.Command(string(p), "backup", refused, "--data", data).Run(); err == nil {
			t.Errorf("a backup went into %s", refused)
		}
	}
	running.kill()
	check(t, os.RemoveAll(data))
	for copied, states := range statesDuring {
		conn := p.start(t, copied, password).connect(t)
		found := readLedger(t, conn)
		if !slices.Contains(states, found) {
			t.Errorf("the backup holds what the table did not while it ran: %s", found)
		}
		expectOnlyFilesOf(t, conn, found[:len("one")], copied)
	}
}
