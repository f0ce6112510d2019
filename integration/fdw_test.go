package integration

import (
	"fmt"
	"net"
	"testing"

	"github.com/emberhouse/emberhouse/integration/outside"
)

func TestPostgresFDW(t *testing.T) {
	t.Parallel()
	started, err := outside.StartPostgres(t.Context(), "timezone=UTC")
	outside.Need(t, err)
	t.Cleanup(started.Stop)
	postgres, server := connect(t, started.URL()), startShop(t)
	host, port, err := net.SplitHostPort(server.address)
	check(t, err)
	query(t, server.connect(t, "postgres"), "CREATE VIEW shop.slow AS SELECT pg_sleep(600) AS slept")
	query(t, postgres, fmt.Sprintf(`CREATE EXTENSION postgres_fdw;
		CREATE SERVER ember FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '%s', port '%s', dbname 'postgres', batch_size '40');
		CREATE USER MAPPING FOR postgres SERVER ember OPTIONS (user 'postgres', password '%s');
		IMPORT FOREIGN SCHEMA shop FROM SERVER ember INTO public`, host, port, password))

	expect(t, postgres, "SELECT format_type(atttypid, atttypmod), attnotnull FROM pg_attribute WHERE attrelid = 'item'::regclass AND attnum IN (2, 3)",
		"character varying(12)|t; numeric(8,2)|f")
	expect(t, postgres, "SELECT * FROM item WHERE price < 1 AND added = '2024-01-31'", "1|nut|0.25|2024-01-31|2024-01-31 12:00:00.5+00|{small,steel}|t")
	expect(t, postgres, "SELECT count(*), sum(n) FROM numbers JOIN item ON id = n % 10", "200|99300")
	// The first is fetched page by page, while the second is opened again and again with a parameter.
	expect(t, postgres, "SELECT count((SELECT code FROM item WHERE id = n)), count(*) FROM (SELECT n FROM numbers WHERE n <= 250 OFFSET 0) AS paged", "2|250")

	_, err = runSimple(t.Context(), postgres, "SET LOCAL statement_timeout = 500; SELECT * FROM slow")
	expectState(t, err, "57014")

	query(t, postgres, "INSERT INTO loaded SELECT n, 'row' FROM generate_series(1, 100) AS n")
	query(t, postgres, "UPDATE loaded SET label = NULL WHERE n > 10")
	query(t, postgres, "BEGIN; DELETE FROM loaded; ROLLBACK")
	expect(t, server.connect(t, "postgres"), "SELECT sum(n), count(label) FROM shop.loaded", "5050|10")
}
