package integration

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestKafkaTableCannotBeRedirectedByItsReader(t *testing.T) {
	b, conn := startBroker(t), startServer(t).connect(t, "spark")
	b.produce(t, messages(0, 1, 2)...)
	query(t, conn, "CREATE TABLE topic USING kafka OPTIONS (kafka.bootstrap.servers '"+b.address+"', subscribe 'events')")
	query(t, conn, "CREATE TABLE recent USING kafka OPTIONS (kafka.bootstrap.servers '"+b.address+"', subscribe 'events', startingOffsets 'latest')")
	query(t, conn, "CREATE STREAMING TABLE t AS "+selectNumbers+
		`STREAM topic WITH (startingOffsets = '{"events": {"0": 1}}', failOnDataLoss = 'false', maxOffsetsPerTrigger = 1)`)
	awaitRows(t, conn, "TABLE t", "2")
	refused := []string{"CREATE STREAMING TABLE u AS SELECT value FROM STREAM recent WITH (startingOffsets = 'earliest')"}
	for key, value := range map[string]string{
		"kafka.bootstrap.servers": b.address, "bootstrapServers": b.address, "kafka.security.protocol": "PLAINTEXT", "Subscribe": "events",
		"includeHeaders": "true", "kafka.isolation.level": "read_uncommitted", "kafka.sasl.jaas.config": "login",
	} {
		option := fmt.Sprintf("('%s' = '%s')", key, value)
		refused = append(refused, "CREATE STREAMING TABLE u AS SELECT value FROM STREAM topic WITH "+option,
			"CREATE STREAMING TABLE u TBLPROPERTIES "+option+" AS SELECT value FROM STREAM topic", "ALTER TABLE t SET TBLPROPERTIES "+option)
	}
	for _, sql := range refused {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, "22023")
	}
}

func TestRefreshEndsInTheTransactionThatWroteItsInputs(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	for n := range 3 {
		putFile(t, fmt.Sprint(server.files, "/", n, ".json"), `{"n": 100}`)
	}
	query(t, conn, "CREATE TABLE src (n int); CREATE TABLE factor AS SELECT 1 AS f")
	query(t, conn, "CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS SELECT sum(n * f) AS total FROM (SELECT n FROM STREAM src UNION ALL "+
		"SELECT n FROM STREAM read_json('"+server.files+"', schema => 'n int', maxFilesPerTrigger => 1)) AS s CROSS JOIN factor")
	query(t, conn, "CREATE MATERIALIZED VIEW v AS SELECT sum(n * f) AS total FROM src CROSS JOIN factor")
	const refresh = "REFRESH STREAMING TABLE t; REFRESH MATERIALIZED VIEW v; SELECT t.total, v.total FROM t, v"
	expect(t, conn, "BEGIN; INSERT INTO src VALUES (1);"+refresh, "301|1")
	expect(t, conn, "INSERT INTO src VALUES (2);"+refresh, "303|3")
	expect(t, conn, "COMMIT;"+refresh, "303|3")
	putFile(t, server.files+"/3.json", `{"n": 100}`)
	expect(t, conn, "BEGIN; INSERT INTO factor VALUES (1);"+refresh, "806|6")
	expect(t, conn, "INSERT INTO factor VALUES (1);"+refresh, "1209|9")
	expect(t, conn, "COMMIT;"+refresh, "1209|9")
}

func TestStreamOfAFolderWhoseNamesAreUsedAgain(t *testing.T) {
	server := startServer(t)
	conn, path, aside := server.connect(t, "postgres"), server.files+"/a.json", server.files+"/_aside"
	const refresh = "REFRESH STREAMING TABLE t; SELECT sum(n) FROM t"
	putFile(t, path, `{"n": 1}`)
	query(t, conn, "CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS SELECT n FROM STREAM read_json('"+server.files+"', schema => 'n int')")
	expectStop := func() {
		t.Helper()
		_, err := runSimple(t.Context(), conn, refresh)
		expectState(t, err, "55000")
	}
	check(t, os.Rename(path, aside))
	expect(t, conn, refresh, "1")
	check(t, os.Rename(aside, path))
	expect(t, conn, refresh, "1")

	check(t, os.Remove(path))
	expect(t, conn, refresh, "1")
	time.Sleep(1100 * time.Millisecond) // A name that is free for under a second is taken for an edit.
	putFile(t, path, "{\"n\": 1}\n{\"n\": 2}")
	expectStop()
	putFile(t, path, `{"n": 20}`)
	expect(t, conn, refresh, "21")
	putFile(t, path, `{"n": 300}`) // Starting over would lose the first delivery.
	expectStop()
	expect(t, conn, "REFRESH STREAMING TABLE t FULL; TABLE t", "300")
	putFile(t, path, `{"n": 4000}`)
	expect(t, conn, refresh, "4000")

	check(t, os.Remove(path))
	putFile(t, server.files+"/a.part", `{"n": 50000}`)
	expect(t, conn, refresh, "54000")
	check(t, os.Rename(server.files+"/a.part", path))
	expect(t, conn, refresh, "54000")
	putFile(t, path, `{"n": 6}`)
	expectStop()
}

func TestRefreshSaysWhyEarlierRowsWereReplaced(t *testing.T) {
	server := startServer(t)
	var notices []string
	config := must(pgconn.ParseConfig(urlOf(server.address, "postgres")))(t)
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { notices = append(notices, notice.Message) }
	conn, path := must(pgconn.ConnectConfig(t.Context(), config))(t), server.files+"/a.json"
	defer conn.Close(t.Context())
	putFile(t, path, `{"n": 1}`)
	query(t, conn, "CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS SELECT n FROM STREAM read_json('"+server.files+"', schema => 'n int')")
	check(t, os.Remove(path))
	putFile(t, path, `{"n": 20}`)
	expect(t, conn, "REFRESH STREAMING TABLE t; REFRESH STREAMING TABLE t FULL; TABLE t", "20")
	if want := `"t" was computed anew because file "a.json" was rewritten after it was read`; len(notices) != 1 || notices[0] != want {
		t.Errorf("the notices are %q, want only %q", notices, want)
	}
}

func TestRunningStreamRecordsARemoval(t *testing.T) {
	server := startServer(t)
	conn, path := server.connect(t, "postgres"), server.files+"/a.json"
	putFile(t, path, `{"n": 1}`)
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT n FROM STREAM read_json('"+server.files+"')")
	awaitRows(t, conn, "TABLE t", "1")
	check(t, os.Remove(path))
	putFile(t, server.files+"/b.json", `{"n": 2}`)
	awaitRows(t, conn, "TABLE t", "1; 2")
	time.Sleep(1100 * time.Millisecond) // A name that is free for under a second is taken for an edit.
	putFile(t, server.files+"/_a", `{"n": 3}`)
	check(t, os.Rename(server.files+"/_a", path))
	awaitRows(t, conn, "TABLE t", "1; 2; 3")
}

func TestStreamStartsOverWhenItsSourceIsReplaced(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "spark")
	putFile(t, server.files+"/a.json", `{"n": 2}`)
	query(t, conn, "CREATE TABLE src AS SELECT 1 AS n; CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS SELECT n FROM STREAM src")
	query(t, conn, "CREATE OR REPLACE TABLE src (n int) USING json LOCATION '"+server.files+"'")
	expect(t, conn, "REFRESH STREAMING TABLE t; TABLE t", "2")
	query(t, conn, "CREATE OR REPLACE TABLE src AS SELECT 3 AS n")
	expect(t, conn, "REFRESH STREAMING TABLE t; TABLE t", "3")

	b := startBroker(t)
	b.produce(t, messages(0, 1, 2)...)
	query(t, conn, "CREATE TABLE topic AS SELECT 9L AS offset; CREATE STREAMING TABLE u TRIGGER AVAILABLE NOW AS SELECT offset FROM STREAM topic")
	query(t, conn, "CREATE OR REPLACE TABLE topic USING kafka OPTIONS (kafka.bootstrap.servers '"+b.address+`', subscribe 'events',
		startingOffsets '{"events": {"0": 1}}')`)
	expect(t, conn, "REFRESH STREAMING TABLE u; TABLE u", "1")
}

func TestRefreshFollowsAnExternalTablesDefinition(t *testing.T) {
	server := startServer(t)
	conn, located := server.connect(t, "spark"), " LOCATION '"+server.files+"/elsewhere'"
	putFile(t, server.files+"/elsewhere/a.txt", "a;b,c\n")
	query(t, conn, "CREATE EXTERNAL TABLE ext (s string) PARTITIONED BY (p int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE "+
		"LOCATION '"+server.files+"/ext'; ALTER TABLE ext ADD PARTITION (p = 1)"+located)
	query(t, conn, "CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS SELECT * FROM STREAM ext; CREATE MATERIALIZED VIEW v AS SELECT * FROM ext")
	const refresh = "REFRESH STREAMING TABLE t; REFRESH MATERIALIZED VIEW v; SELECT * FROM t, v"
	expect(t, conn, refresh, "a;b|1|a;b|1")
	query(t, conn, "ALTER TABLE ext SET SERDEPROPERTIES ('field.delim' = ';')")
	expect(t, conn, refresh, "a|1|a|1")
	query(t, conn, "ALTER TABLE ext DROP PARTITION (p = 1); ALTER TABLE ext ADD PARTITION (p = 2)"+located)
	expect(t, conn, refresh, "a|2|a|2")
	query(t, conn, "ALTER TABLE ext SET TBLPROPERTIES ('serialization.null.format' = 'a')")
	expect(t, conn, refresh, "NULL|2|NULL|2")
}

func TestRefreshFollowsAllOfAFunctionOrAView(t *testing.T) {
	conn := startServer(t).connect(t, "postgres")
	query(t, conn, `SET dialect = postgres; CREATE TABLE src AS SELECT 7 AS n; CREATE VIEW half AS SELECT CAST(7 / 2 AS float8) AS h;
		CREATE FUNCTION f(a int, b int DEFAULT 1) RETURNS int RETURN a - b; CREATE MATERIALIZED VIEW v AS SELECT f(n), h FROM src, half`)
	for _, step := range [][2]string{
		{"CREATE OR REPLACE FUNCTION f(a int, b int DEFAULT 2) RETURNS int RETURN a - b", "5|3"},
		{"CREATE OR REPLACE FUNCTION f(b int, a int DEFAULT 2) RETURNS int RETURN a - b", "-5|3"},
		{"SET dialect = spark; CREATE OR REPLACE VIEW half AS SELECT CAST(7 / 2 AS float8) AS h", "-5|3.5"},
	} {
		expect(t, conn, step[0]+"; REFRESH MATERIALIZED VIEW v; TABLE v", step[1])
	}
}
