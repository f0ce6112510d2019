package postgres

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/types"
)

// The reference is pg_query's reading of the whole text. Each ? becomes a constant, so most shapes come from the cache.
func TestShapesReadAsTheirTextsDo(t *testing.T) {
	constants := []string{"0", "1", "7", "007", "24", "25", "-3", "2147483647", "2147483648", "-2147483648", "99999999999999999999", "1.50", "0.5", ".5", "5.",
		"1e3", "1_000", "0x1F", "3L", "'a'", "''", "'0'", "'it''s'", "E'\\n'", "'größe'", "x'1F'", "$1", "NULL"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []string{
		"SELECT ?", "SELECT ?::int, ?", "SELECT -?, - (?)", "SELECT ? AS a, b FROM t ORDER BY ? LIMIT ? OFFSET ?",
		"SELECT * FROM t WHERE a = ? AND b >= ? OR c <> ? AND ? != d", "SELECT a BETWEEN ? AND ?, b LIKE ? ESCAPE ?",
		"SELECT ?::float(?), a = ?::numeric(?, 2)", "SELECT a = ? FETCH FIRST ROW ONLY", "SELECT a FROM t OFFSET ? ROWS FETCH FIRST ? ROWS WITH TIES",
		"SELECT sum(a) OVER (ROWS BETWEEN ? PRECEDING AND ? FOLLOWING)", "SELECT f(a => ?), a ->> ?, a << ?, a = interval ? day",
		"SELECT substring(a = ? FOR ?), a = ? AT TIME ZONE ?", "SELECT a = ? ?", "SELECT a = ? FROM WHERE", "SELECT t.and ?", "SELECT ? INTO t",
		"UPDATE t SET a = ?, b[?] = ? WHERE c < ? RETURNING ?", "DELETE FROM t WHERE a IN (SELECT ? UNION SELECT ?) AND b > ?",
	} {
		for range 200 {
			text := shape
			for strings.Contains(text, "?") {
				text = strings.Replace(text, "?", constants[random.IntN(len(constants))], 1)
			}
			source, _, err := lex.Scan(text, 0, types.Postgres)
			if err != nil {
				t.Fatal(err)
			}
			got, gotErr := Statement(source, types.Postgres)
			want, wantErr := (&converter{source: source, dialect: types.Postgres}).read()
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
				t.Fatalf("%s: the shape reads otherwise than the text. The errors are %v and %v", text, gotErr, wantErr)
			}
		}
	}
}
