package integration

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
)

const quotientPlaces = 18

// asQuotient rounds half away from zero, in place. The reference is rational arithmetic with each quotient so rounded.
func asQuotient(value *big.Rat) *big.Rat {
	value.SetString(value.FloatString(quotientPlaces))
	return value
}

func TestSumOfChainedQuotientsIsExact(t *testing.T) {
	t.Parallel()
	const rows = 10_000
	conn := startServer(t).connect(t, "postgres")
	query(t, conn, fmt.Sprintf(`CREATE TABLE t AS SELECT nullif(n * n * 7919 %% 50000017 - 9000000, -8992081) AS bytes, n * 31 %% 3600 * 2 - 999 AS seconds
		FROM generate_series(1::bigint, %d) AS g(n)`, rows))
	for _, unit := range []string{"1024.0", "7.0", "1.25", "-3.0"} {
		divisor, _ := new(big.Rat).SetString(unit)
		sum := new(big.Rat)
		for n := int64(2); n <= rows; n++ { // The first row's bytes are NULL.
			value := big.NewRat(n*n*7919%50000017-9000000, 1)
			asQuotient(value.Quo(asQuotient(value.Quo(value, divisor)), big.NewRat(n*31%3600*2-999, 1)))
			sum.Add(sum, value.Mul(value, big.NewRat(8, 1)))
		}
		expect(t, conn, "SELECT sum(bytes / "+unit+" / seconds * 8) FROM t", strings.TrimRight(sum.FloatString(quotientPlaces), "0"))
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

func TestSumOverDivisorsThatAreQuotientsIsExact(t *testing.T) {
	t.Parallel()
	const rows = 10_000
	conn := startServer(t).connect(t, "postgres")
	query(t, conn, fmt.Sprintf(`CREATE TABLE t AS SELECT n * n * 7919 %% 50000017 - 9000000 AS bytes, nullif(n * 31 %% 3600 * 2 - 999, 1) AS seconds
		FROM generate_series(1::bigint, %d) AS g(n)`, rows))
	for _, unit := range []int64{60, 1_000_000} { // The second gives divisors of one word, and some very large quotients.
		sum := new(big.Rat)
		for n := int64(1); n <= rows; n++ {
			if seconds := n*31%3600*2 - 999; seconds != 1 {
				sum.Add(sum, asQuotient(new(big.Rat).Quo(big.NewRat(n*n*7919%50000017-9000000, 1), asQuotient(big.NewRat(seconds, unit)))))
			}
		}
		expect(t, conn, fmt.Sprintf("SELECT sum(bytes / (seconds / %d.0)) FROM t", unit), strings.TrimRight(sum.FloatString(quotientPlaces), "0"))
	}
	_, err := runSimple(t.Context(), conn, "SELECT sum(bytes / ((seconds - 3) / 60.0)) FROM t")
	expectState(t, err, "22012")
}
