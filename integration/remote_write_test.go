package integration

import (
	"strings"
	"testing"
)

func (r remoteDatabase) testWrites(t *testing.T) {
	r.attach(t, "ledger", "(n int PRIMARY KEY, label varchar(5) DEFAULT 'none' CHECK (length(label) < 6))")
	query(t, r.conn, "INSERT INTO ledger SELECT n, 'row' FROM generate_series(1, 10000) AS n; INSERT INTO ledger (n) VALUES (0)")
	r.expectThere(t, "SELECT sum(n) FROM ledger", "50005000")
	r.expectThere(t, "SELECT label FROM ledger WHERE n = 0", "none")

	// Each of these fails after thousands of rows have been sent.
	expectFailure(t, r.conn, "INSERT INTO ledger SELECT 20000 - n, 'row' FROM generate_series(1, 10000) AS n", "23505", r.url)
	expectRefused(t, r.conn, "22012", "INSERT OVERWRITE ledger SELECT n + 0 / (n - 50000), 'new' FROM generate_series(1, 50000) AS n")
	expectRefused(t, r.conn, "2", "INSERT INTO ledger VALUES (-1, 'too long')")
	r.expectThere(t, "SELECT count(*) FROM ledger", "10001")

	query(t, r.conn, "INSERT OVERWRITE ledger SELECT -n, label FROM ledger WHERE n % 2 = 1")
	r.expectThere(t, "SELECT sum(n) FROM ledger", "-25000000")
	must(r.conn.CopyFrom(t.Context(), strings.NewReader("1\tone\n"), "COPY ledger FROM STDIN"))(t)
	r.expectThere(t, "SELECT label FROM ledger WHERE n = 1", "one")
	expectRefused(t, r.conn, "0A000", "UPDATE ledger SET n = 1", "DELETE FROM ledger", "TRUNCATE ledger", "ALTER TABLE ledger ADD COLUMN c int",
		"INSERT INTO ledger VALUES (2) RETURNING label", "INSERT INTO ledger VALUES (1) ON CONFLICT DO NOTHING", "CREATE UNIQUE INDEX ON ledger (n)",
		"CREATE TABLE bad (n int PRIMARY KEY) "+r.using(", dbtable 'ledger'"), "OPTIMIZE ledger", "LOAD DATA LOCAL INPATH '"+r.server.files+"' INTO TABLE ledger",
		"INSERT OVERWRITE DIRECTORY '"+r.server.files+"/out' "+r.using(", dbtable 'ledger'")+" SELECT 1")
	query(t, r.conn, "ALTER TABLE ledger RENAME TO renamed; ALTER TABLE renamed RENAME TO ledger; COMMENT ON TABLE ledger IS 'ours'; ANALYZE ledger")
	query(t, r.conn, "DROP TABLE ledger")
	r.expectThere(t, "SELECT count(*) FROM ledger", "5001")

	const columns = "id, small, big, price, ratio, word, flag, day, at, data"
	query(t, r.conn, "CREATE TABLE exported "+r.using(", dbtable 'exported'")+" AS SELECT "+columns+" FROM sample")
	query(t, r.conn, "CREATE TEMP VIEW inferred "+r.using(", dbtable 'exported'"))
	expect(t, r.conn, "SELECT * FROM inferred ORDER BY id", query(t, r.conn, "SELECT "+columns+" FROM sample ORDER BY id"))
	query(t, r.conn, "CREATE TABLE bare "+r.using(", dbtable 'bare', createTableColumnTypes 'word VARCHAR(3)'")+" AS SELECT word FROM sample WHERE false")
	r.expectThere(t, "SELECT count(word) FROM bare", "0")
	expectRefused(t, r.conn, "42P07", "CREATE TABLE again "+r.using(", dbtable 'exported'")+" AS SELECT 1 AS n")
	expectRefused(t, r.conn, "22012", "CREATE TABLE failed "+r.using(", dbtable 'failed'")+" AS SELECT 1 / (id - 5) AS n FROM sample")
	expectRefused(t, r.conn, "42P01", "CREATE TABLE failed "+r.using(", dbtable 'failed'"))
	r.expectThere(t, "SELECT count(*) FROM exported", "11")
}

func (r remoteDatabase) testCascades(t *testing.T) {
	r.attach(t, "staff", "(id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE CASCADE)")
	query(t, r.conn, "INSERT INTO staff VALUES (1, NULL), (2, 1); INSERT OVERWRITE staff VALUES (3, NULL)")
	r.expectThere(t, "SELECT sum(id) FROM staff", "3")

	r.attach(t, "customers", "(id int PRIMARY KEY)")
	r.run(t, "INSERT INTO customers VALUES (1); CREATE VIEW clients AS SELECT id FROM customers")
	query(t, r.conn, "CREATE TABLE clients "+r.using(", dbtable 'clients'"))
	for _, action := range []string{"CASCADE", "SET NULL"} {
		r.run(t, "CREATE TABLE orders (customer int, FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE "+action+"); INSERT INTO orders VALUES (1)")
		if overwrite := "INSERT OVERWRITE customers SELECT * FROM customers"; r.kind == "sqlite" {
			query(t, r.conn, overwrite)
		} else {
			expectFailure(t, r.conn, overwrite, "0A000", "orders")
			expectRefused(t, r.conn, "0A000", "INSERT OVERWRITE clients VALUES (1)", "INSERT INTO customers VALUES (2); "+overwrite)
		}
		r.expectThere(t, "SELECT count(customer) FROM orders", "1")
		r.run(t, "DROP TABLE orders")
	}
	query(t, r.conn, "INSERT OVERWRITE customers VALUES (7)")
	r.expectThere(t, "SELECT sum(id) FROM customers", "7")
}

func (r remoteDatabase) testTransactions(t *testing.T) {
	r.attach(t, "entries", "(n int PRIMARY KEY)")
	conn := r.server.connect(t, "postgres")
	query(t, conn, "BEGIN; INSERT INTO entries VALUES (1)")
	expect(t, conn, "SELECT count(*) FROM entries", "1")
	r.expectThere(t, "SELECT count(*) FROM entries", "0")
	query(t, conn, "ROLLBACK")
	expect(t, conn, "SELECT count(*) FROM entries", "0")

	query(t, conn, "BEGIN; INSERT INTO entries VALUES (1), (2); SAVEPOINT s; INSERT INTO entries VALUES (3); ROLLBACK TO s")
	expectRefused(t, conn, "23505", "INSERT INTO entries VALUES (4), (1)")
	query(t, conn, "ROLLBACK TO s; INSERT INTO entries SELECT n + 10 FROM entries UNION ALL SELECT n + 20 FROM entries")
	expect(t, conn, "SELECT a.n FROM entries AS a JOIN entries AS b ON a.n = b.n + 10 ORDER BY 1 LIMIT 3", "11; 12; 21")
	query(t, conn, "COMMIT")
	r.expectThere(t, "SELECT sum(n) FROM entries", "69")

	expectRefused(t, conn, "22012", "INSERT INTO entries VALUES (5); SELECT 1 / 0")
	expectRefused(t, conn, "25006", "BEGIN READ ONLY; INSERT INTO entries VALUES (5)")
	query(t, conn, "ROLLBACK; BEGIN; INSERT INTO entries VALUES (6)")
	check(t, conn.Close(t.Context()))
	query(t, r.conn, "INSERT INTO entries VALUES (6)") // It waits for the other's lock.
	r.expectThere(t, "SELECT sum(n) FROM entries", "75")
}
