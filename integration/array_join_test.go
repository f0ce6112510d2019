package integration

import "testing"

// Each multiple of 100 up to 1,000 is in that many of the arrays, and each later one in 1,000 of them.
func TestJoinsOnLongArraysStayWithinMemory(t *testing.T) {
	t.Parallel()
	conn := startServer(t, "--memory", "256MiB").connect(t, "postgres")
	query(t, conn, "CREATE TABLE few AS SELECT n * 100 AS id FROM generate_series(1, 20) AS n; CREATE TABLE many AS SELECT n FROM generate_series(1, 20000) AS n")
	const join = "SELECT count(*) FROM few LEFT JOIN many ON id = ANY (sequence(n, n + 999))"
	expect(t, conn, join, "15500")
	expect(t, conn, "SET disabled_rules = 'chooseBuildSides'; "+join, "15500")
}
