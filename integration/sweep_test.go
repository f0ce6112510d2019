package integration

import (
	"fmt"
	"strings"
	"testing"
)

// A join that is swept must give what its pairs do.
func TestSweptJoins(t *testing.T) {
	server := startServer(t)
	swept, paired := server.connect(t, "postgres"), server.connect(t, "postgres")
	query(t, paired, "SET disabled_rules = 'sweepJoins'")
	query(t, swept, `CREATE TABLE t AS SELECT id, nullif(id % 3, 2) AS part, nullif(id * 7 % 1201, 5) AS moment, nullif(id % 13, 0) AS amount
		FROM generate_series(1, 3600) AS g(id)`)
	for _, shape := range []string{
		"SELECT id, (SELECT (count(*), sum(amount), max(amount) FILTER (WHERE id > 9), avg(amount)) FROM t b WHERE b.moment %s a.moment) FROM t a",
		"SELECT id, (SELECT count(amount) FROM t b WHERE b.part = a.part AND a.moment %s b.moment) FROM t a",
		"SELECT a.amount, count(*), sum(b.amount) FROM t a JOIN t b ON b.moment %s a.moment GROUP BY a.amount",
		"SELECT id, (SELECT id FROM t b WHERE b.part = a.part AND b.moment %s a.moment ORDER BY amount DESC, id LIMIT 1) FROM t a",
	} {
		for _, operator := range []string{"<", "<=", ">", ">="} {
			sql := fmt.Sprintf(shape, operator) + " ORDER BY 1"
			if plan := query(t, swept, "EXPLAIN "+sql); !strings.Contains(plan, "Union All") {
				t.Errorf("%s is not swept:\n%s", sql, plan)
			}
			if query(t, swept, sql) != query(t, paired, sql) {
				t.Errorf("%s has another answer when it is swept", sql)
			}
		}
	}
}
