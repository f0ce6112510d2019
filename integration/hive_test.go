package integration

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/integration/outside"
)

// filledHive is a metastore that testdata/hive/fill.py has filled.
type filledHive struct {
	url, folder string
	// answers are Spark's, by table.
	answers map[string]struct{ Columns, Rows []string }
}

// refusedInHive has a word that the refusal of each table must have.
var refusedInHive = map[string]string{"other.acid": "transactional", "other.delta": "Delta Lake", "other.iceberg": "Iceberg", "other.hudi": "Hudi",
	"other.unknown_serde": "NotQuiteParquetSerDe", "other.hbase": "HBaseStorageHandler", "other.unions": "uniontype",
	"other.hidden_delta": "Delta Lake", "sales.mixed": "day=b", "other.over_acid": "acid"}

func TestHive(t *testing.T) {
	spark, err := outside.FindSpark()
	outside.Need(t, err)
	folder := must(filepath.EvalSymlinks(t.TempDir()))(t)
	metastore, err := spark.StartHiveMetastore(t.Context(), folder)
	outside.Need(t, err)
	defer metastore.Stop()
	script := must(filepath.Abs("testdata/hive/fill.py"))(t)
	check(t, spark.Submit(t.Context(), folder, "--driver-java-options", "-XX:TieredStopAtLevel=1", script, metastore.URL, folder))
	h := &filledHive{url: metastore.URL, folder: folder}
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "answers.json")))(t), &h.answers))

	t.Run("the catalog reads as Spark does", h.testCatalog)
	t.Run("partitions are pruned in the metastore", h.testPruning)
	t.Run("a metastore that fails is named", h.testOutages)
	t.Run("import-hive works with and without a server", h.testCommand)
	t.Run("imported tables take writes", h.testWrites) // It is last, since it changes the files.
}

func (h *filledHive) connect(t *testing.T, url string) *pgconn.PgConn {
	return startServer(t, "--allow-path", h.folder, "--hive-metastore", url).connect(t, "spark")
}

func (h *filledHive) expectSparksAnswers(t *testing.T, conn *pgconn.PgConn, prefix string) {
	for name, want := range h.answers {
		var columns, casts []string
		for _, field := range must(runSimple(t.Context(), conn, "SELECT * FROM "+prefix+name))(t).FieldDescriptions {
			columns, casts = append(columns, field.Name), append(casts, "CAST(`"+field.Name+"` AS string)")
		}
		rows := strings.Split(query(t, conn, "SELECT "+strings.Join(casts, ", ")+" FROM "+prefix+name), "; ")
		if slices.Sort(rows); !slices.Equal(columns, want.Columns) || !slices.Equal(rows, want.Rows) {
			t.Errorf("%s has %q %q, want %q", name, columns, rows, want)
		}
	}
	// The wall clock shows a time that this zone skipped, and an instant is seen in the zone.
	query(t, conn, "SET TIME ZONE 'America/New_York'")
	for _, name := range []string{"other.events", "sales.hive_text", "sales.hive_parquet", "sales.hive_orc"} {
		expect(t, conn, "SELECT typeof(at), hour(at) FROM "+prefix+name+" WHERE id = 1", "timestamp_ntz|2")
	}
	expect(t, conn, "SELECT typeof(at), hour(at), hour(WallClock) FROM "+prefix+"sales.spark_parquet WHERE id = 1", "timestamp|21|2")
	expect(t, conn, "SELECT * FROM "+prefix+"other.late_events", "1")
}

func (h *filledHive) testCatalog(t *testing.T) {
	conn := h.connect(t, h.url)
	query(t, conn, "CREATE SCHEMA other; CREATE TABLE other.items (item string, cost int); CREATE TEMP TABLE orders (id int)")
	h.expectSparksAnswers(t, conn, "hive.")
	for sql, want := range map[string]string{
		"SHOW CATALOGS": "hive; spark_catalog", "SHOW DATABASES IN hive": "default; other; sales",
		"SHOW TABLES IN hive.sales LIKE 'o*'": "sales|orders|f", "SHOW VIEWS IN hive.sales": "sales|a_total|f; sales|costs|f",
		"SHOW COLUMNS IN hive.sales.orders":                                "id; item; day; region",
		"SHOW PARTITIONS hive.sales.orders PARTITION (region = 1)":         "day=2024-01-01/region=1; day=2024-01-03/region=1; day=2024-01-04/region=1; day=a%2Fb%3Ac%3Dd%25/region=1",
		"DESCRIBE hive.other.events":                                       "id|int|NULL; at|timestamp_ntz|NULL",
		"DESCRIBE HIVE.Sales.Orders id":                                    "col_name|id; data_type|int; comment|The key",
		"SHOW TBLPROPERTIES hive.other.events":                             "skip.header.line.count|1",
		"CREATE VIEW ours AS FROM hive.sales.a_total SELECT *; TABLE ours": "3.5",
	} {
		expect(t, conn, sql, want)
	}
	for sql, want := range map[string]string{"DESCRIBE EXTENDED hive.sales.orders": h.folder + "/orders", "DESCRIBE DATABASE hive.sales": "What was sold",
		"SHOW CREATE TABLE hive.sales.spark_csv": "USING csv"} {
		if got := query(t, conn, sql); !strings.Contains(got, want) {
			t.Errorf("%s: %s", sql, got)
		}
	}
	for name, mention := range refusedInHive {
		expectErrorAbout(t, conn, "SELECT * FROM hive."+name, "0A000", mention)
	}
	for _, sql := range []string{"INSERT INTO hive.other.items VALUES ('a', 1, 'b')", "DROP TABLE IF EXISTS hive.other.items", "CREATE TABLE hive.other.t (n int)",
		"DELETE FROM hive.other.items", "ALTER TABLE hive.other.items ADD COLUMN n int", "DROP DATABASE hive.other CASCADE", "USE hive.other"} {
		expectErrorAbout(t, conn, sql, "0A000", "read-only")
	}
	expectErrorAbout(t, conn, "SELECT * FROM hive.other.absent", "42P01", "other.absent")
	expectErrorAbout(t, conn, "SHOW TABLES IN hive.absent", "3F000", "absent")
	expectErrorAbout(t, startServer(t, "--hive-metastore", h.url).connect(t, "spark"), "SELECT * FROM hive.sales.orders", "42501", "allowed paths")

	query(t, conn, "CREATE USER guest; GRANT SELECT ON ours TO guest; SET ROLE guest")
	expect(t, conn, "SELECT * FROM ours", "3.5")
	for _, sql := range []string{"SELECT * FROM hive.sales.costs", "SHOW PARTITIONS hive.sales.orders", "SHOW DATABASES IN hive", "DESCRIBE hive.other.items", "IMPORT HIVE"} {
		expectErrorAbout(t, conn, sql, "42501", "")
	}
}

// relay stands before the metastore, and lets a function copy each connection's replies.
func (h *filledHive) relay(t *testing.T, copyReplies func(client, server net.Conn)) (url string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	context.AfterFunc(t.Context(), func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial("tcp", strings.TrimPrefix(h.url, "thrift://")); err == nil {
				go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
				go func() { copyReplies(client, server); _ = client.Close() }()
			}
		}
	}()
	return "thrift://" + listener.Addr().String()
}

// transcript keeps what is written to it.
type transcript struct {
	sync.Mutex
	text string
}

func (r *transcript) Write(data []byte) (int, error) {
	r.Lock()
	defer r.Unlock()
	r.text += string(data)
	return len(data), nil
}

func (r *transcript) take() (text string) {
	r.Lock()
	defer r.Unlock()
	text, r.text = r.text, ""
	return text
}

func (h *filledHive) testPruning(t *testing.T) {
	var replies transcript
	conn := h.connect(t, h.relay(t, func(client, server net.Conn) { _, _ = io.Copy(io.MultiWriter(&replies, client), server) }))
	query(t, conn, "CREATE TABLE whole AS SELECT * FROM hive.sales.orders")
	for _, c := range []struct{ condition, call string }{
		{"day = '2024-01-01'", "by_filter"}, {"day IN ('2024-01-03', 'no') AND region = 1", "by_filter"}, {"region < 2 AND region >= -3", "by_filter"},
		{"region = 2 OR day = '2024-01-03'", "by_filter"}, {"day = '2024-01-01' AND item <> 'x' AND region % 2 = 0", "by_filter"},
		{"day < '2024-01-02'", "by_names"}, {"day = 'it\\'s'", "by_names"}, {`day = 'x" or day <> "'`, "get_partition_names"}, {"day = 'a/b:c=d%'", "by_names"},
		{"day IS NULL", "by_names"}, {"region <> 10", "by_names"}, {"upper(day) = 'IT\\'S' OR region = 2", "by_names"},
		{"day = '__HIVE_DEFAULT_PARTITION__'", "by_filter"}, {"region > 9223372036854775806", ""},
	} {
		want := query(t, conn, "SELECT sort_array(collect_list(id)) FROM whole WHERE "+c.condition)
		replies.take()
		expect(t, conn, "SELECT sort_array(collect_list(id)) FROM hive.sales.orders WHERE "+c.condition, want)
		if sent := replies.take(); !strings.Contains(sent, c.call) || strings.Contains(sent, "orders/day=2024-01-02") || c.call == "by_filter" && strings.Contains(sent, "get_partition_names") {
			t.Errorf("%s: want only %s, and nothing of another partition, in %q", c.condition, c.call, sent)
		}
	}
}

func (h *filledHive) testOutages(t *testing.T) {
	for _, limit := range []int64{0, 30, 1500} { // The last lets the table's definition through, but not its partitions.
		url := h.relay(t, func(client, server net.Conn) { _, _ = io.CopyN(client, server, limit) })
		conn := h.connect(t, url)
		expectErrorAbout(t, conn, "SELECT * FROM hive.sales.orders", "08006", url)
		expectErrorAbout(t, conn, "IMPORT HIVE", "08006", url)
		expect(t, h.connect(t, url+","+h.url), "SELECT count(*) FROM hive.sales.orders", "7")
	}
	arrived, ended := make(chan struct{}), make(chan error)
	conn := h.connect(t, h.relay(t, func(_, server net.Conn) {
		close(arrived)
		_, _ = io.Copy(io.Discard, server)
	}))
	go func() {
		_, err := runSimple(t.Context(), conn, "SELECT * FROM hive.sales.orders")
		ended <- err
	}()
	<-arrived
	check(t, conn.CancelRequest(t.Context()))
	expectState(t, <-ended, "57014")
}

func (h *filledHive) testCommand(t *testing.T) {
	binary, data := install(t), filepath.Join(t.TempDir(), "data")
	expectOutcomes := func(usual string, flags ...string) {
		t.Helper()
		command := exec.Command(string(binary), append([]string{"import-hive", "--data", data, "--hive-metastore", h.url, "-o", "csv"}, flags...)...)
		command.Env, command.Stderr = []string{}, t.Output()
		rows := must(csv.NewReader(strings.NewReader(string(must(command.Output())(t)))).ReadAll())(t)
		for _, row := range rows[1:] {
			mention, isRefused := refusedInHive[row[0]]
			if isRefused && (row[2] != "refused" || !strings.Contains(row[3], mention) || row[4] == "") || !isRefused && row[2] != usual {
				t.Errorf("%v gave %q", flags, row)
			}
		}
		if want := len(h.answers) + len(refusedInHive) + 2; len(rows)-1 != want {
			t.Errorf("%v gave %d rows, want %d", flags, len(rows)-1, want)
		}
	}
	expectOutcomes("imported", "--dry-run")
	expectOutcomes("imported")
	running := binary.start(t, data, "", "--allow-path", h.folder)
	expectOutcomes("unchanged")
	running.kill()
	h.expectSparksAnswers(t, connect(t, urlOf(binary.start(t, data, password, "--allow-path", h.folder).address, "spark")), "")
}

func (h *filledHive) testWrites(t *testing.T) {
	conn := h.connect(t, h.url)
	outcomeOf := func(name string) string {
		for row := range strings.SplitSeq(query(t, conn, "IMPORT HIVE"), "; ") {
			if fields := strings.Split(row, "|"); fields[0] == name {
				return fields[2]
			}
		}
		return "absent"
	}
	query(t, conn, "IMPORT HIVE DRY RUN")
	expect(t, conn, "SHOW DATABASES", "default")
	query(t, conn, "CREATE TABLE plain (mine int)")
	if got := fmt.Sprint(outcomeOf("default.plain"), " ", outcomeOf("other.everything")); got != "refused refused" {
		t.Errorf("a name that is taken, and a view of it, were %s", got)
	}
	query(t, conn, "DROP TABLE sales.spark_csv; ALTER TABLE sales.hive_sequence RENAME TO sales.spark_csv")
	if got := outcomeOf("sales.spark_csv"); got != "refused" {
		t.Errorf("a name that another imported table has taken was %s", got)
	}
	const ids = "SELECT concat_ws(' ', sort_array(collect_list(id))) FROM "
	for _, step := range [][2]string{
		{"INSERT INTO sales.orders VALUES (9, 'new', '2025-01-01', 1), (10, 'apart', '2024-01-03', 1)", "1 2 3 4 5 7 8 9 10"},
		{"INSERT OVERWRITE TABLE sales.orders PARTITION (day = '2024-01-01', region = 1) VALUES (11, 'over')", "2 3 4 5 7 8 9 10 11"},
		{"ALTER TABLE sales.orders DROP PARTITION (day = '2025-01-01')", "2 3 4 5 7 8 10 11"},
		{"INSERT OVERWRITE TABLE sales.orders PARTITION (day = '2023-12-31', region = 1) VALUES (12, 'not 6')", "2 3 4 5 7 8 10 11 12"},
		{"MSCK REPAIR TABLE sales.orders", "2 3 4 5 7 8 9 10 11 12"},
		{"ALTER TABLE sales.orders DROP PARTITION (region = 2)", "3 4 5 7 8 9 10 11 12"},
	} {
		query(t, conn, step[0])
		expect(t, conn, ids+"sales.orders", step[1])
	}
	if got := fmt.Sprint(outcomeOf("sales.orders"), " ", outcomeOf("sales.orders")); got != "updated unchanged" {
		t.Errorf("a partition that only Hive has made it %s", got)
	}
	expect(t, conn, ids+"sales.orders", "2 3 4 5 7 8 9 10 11 12")
	expect(t, conn, ids+"hive.sales.orders", "2 3 4 5 7 8 10 11")
	query(t, conn, "INSERT INTO sales.hive_text SELECT * FROM sales.hive_text")
	expect(t, conn, "SELECT count(DISTINCT id, at, list), count(*) FROM hive.sales.hive_text", "1|4")
	expect(t, conn, "DROP TABLE sales.hive_avro; SELECT name FROM hive.sales.hive_avro", "a")
}
