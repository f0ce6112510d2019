package integration

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
)

// The reference is rational arithmetic, with each quotient rounded half away from zero at 18 places.
func TestSumOfChainedQuotientsIsExact(t *testing.T) {
	t.Parallel()
	const rows, places = 10_000, 18
	conn := startServer(t).connect(t, "postgres")
	query(t, conn, fmt.Sprintf(`CREATE TABLE t AS SELECT nullif(n * n * 7919 %% 50000017 - 9000000, -8992081) AS bytes, n * 31 %% 3600 * 2 - 999 AS seconds
		FROM generate_series(1::bigint, %d) AS g(n)`, rows))
	rounded := func(value *big.Rat) *big.Rat {
		value.SetString(value.FloatString(places))
		return value
	}
	for _, unit := range []string{"1024.0", "7.0", "1.25", "-3.0"} {
		divisor, _ := new(big.Rat).SetString(unit)
		sum := new(big.Rat)
		for n := int64(2); n <= rows; n++ { // The first row's bytes are NULL.
			value := big.NewRat(n*n*7919%50000017-9000000, 1)
			rounded(value.Quo(rounded(value.Quo(value, divisor)), big.NewRat(n*31%3600*2-999, 1)))
			sum.Add(sum, value.Mul(value, big.NewRat(8, 1)))
		}
		expect(t, conn, "SELECT sum(bytes / "+unit+" / seconds * 8) FROM t", strings.TrimRight(sum.FloatString(places), "0"))
	}
	for sql, state := range map[string]string{
		"SELECT sum(bytes / 1024.0 / (seconds - 1)) FROM t":                               "22012",
		"SELECT max(bytes / 7.0 * 100000000000000) FROM t":                                "22003",
		"SELECT sum(abs(bytes)::numeric(38, 0) * 1000000000000000000000000000000) FROM t": "22003",
	} {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, state)
	}
}
