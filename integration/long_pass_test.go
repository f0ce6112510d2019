package integration

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/analyzer"
	parser "github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/optimizer"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/builtin"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// withBig has enough rows for several of [vector.InStretches].
const withBig = "WITH big AS (SELECT n, n * 2654435761 % 200003 AS k FROM generate_series(1::bigint, 150000) n) "

// longPasses each go over all rows at once. The answers are PostgreSQL's, with the DISTINCT windows written as subqueries.
var longPasses = []struct{ sql, want string }{
	{"SELECT percentile_disc(0.3) WITHIN GROUP (ORDER BY k) FROM big", "60014"},
	{"SELECT sum(m)::bigint FROM (SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY k::text)::int AS m FROM big GROUP BY n % 3) t", "192097"},
	{"SELECT mode() WITHIN GROUP (ORDER BY least(k, 190000)) FROM big", "190000"},
	{"SELECT sum(m)::bigint FROM (SELECT mode() WITHIN GROUP (ORDER BY k / 3) AS m FROM big GROUP BY n % 2) t", "46"},
	{"SELECT md5(string_agg(n::text, ',' ORDER BY k)) FROM big", "1cc9fd74ab22653fa354593e86987a37"},
	{"SELECT sum(a[40000])::bigint FROM (SELECT array_agg(k ORDER BY n) AS a FROM big GROUP BY n % 2) t", "13787"},
	{"SELECT sum(g)::bigint FROM (SELECT CASE WHEN n < 100000 THEN n ELSE k END * 1000000 AS g FROM big GROUP BY 1 HAVING count(*) > 1) t", "1249480122000000"},
	{"SELECT sum(g)::bigint FROM (SELECT CASE WHEN n < 100000 THEN n ELSE k END AS g FROM big GROUP BY 1 HAVING count(*) > 1) t", "1249480122"},
	{"SELECT count(*) FROM big a JOIN big b ON b.k <= a.n * 3 AND b.k + 1 >= a.n * 3", "100000"},
	{"SELECT sum(a.n - b.n)::bigint FROM big a JOIN big b ON a.k = b.n OR a.n = b.n / 2 AND b.n % 2 = 0", "-2812760821"},
	{"SELECT sum(b.n)::bigint FROM big a FULL JOIN big b ON a.k = b.n + 7 WHERE a.n IS NULL", "2812841914"},
	{"SELECT sum(c)::bigint FROM (SELECT count(DISTINCT k / 2) OVER (ORDER BY n) AS c FROM big) t", "9999855895"},
	{"SELECT sum(c)::bigint FROM (SELECT count(DISTINCT k % 50) OVER (ORDER BY n ROWS 30 PRECEDING) AS c FROM big) t", "2138420"},
	{"SELECT sum(m)::bigint FROM (SELECT count(DISTINCT k % 50) OVER (PARTITION BY n % 3 ORDER BY n RANGE BETWEEN 20 PRECEDING AND 9 FOLLOWING) AS m FROM big) t", "1499919"},
}

// countdown is a context that is cancelled once it has been asked a number of times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func cancelledAfter(t *testing.T, looks int64) *countdown {
	c := &countdown{Context: t.Context()}
	c.left.Store(looks)
	return c
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// planWithoutTables bypasses the session, whose own contexts would hide a countdown.
func planWithoutTables(t *testing.T, sql string) (*plan.Query, *function.Env) {
	env := &function.Env{Dialect: types.Postgres, Zone: time.UTC}
	statement := must(parser.Statements(sql, parser.Options{Dialect: env.Dialect}))(t)[0]
	analyzed := must(analyzer.New(t.Context(), analyzer.Options{Functions: builtin.Registry(), Env: env}).Query(statement.AST.(*ast.Query)))(t)
	return must(optimizer.Optimize(t.Context(), analyzed.Query, optimizer.Options{Functions: builtin.Registry(), Env: env}))(t), env
}

func TestALongPassThatIsCutShortGivesNoResult(t *testing.T) {
	const points = 25
	for _, pass := range longPasses {
		query, env := planWithoutTables(t, withBig+pass.sql)
		run := func(ctx context.Context) (got string, err error) {
			budget := memory.NewBudget(1 << 30)
			err = execution.Run(ctx, query, execution.Options{Env: env, Threads: 1, Memory: budget.Open()}, func(batch vector.Batch) error {
				got = fmt.Sprint(batch.Columns[0].Value(0))
				return nil
			})
			if budget.Used() != 0 {
				t.Errorf("%s: %d bytes were not released", pass.sql, budget.Used())
			}
			return got, err
		}
		whole := cancelledAfter(t, math.MaxInt64)
		if got, err := run(whole); got != pass.want || err != nil {
			t.Fatalf("%s gave %s and %v, want %s", pass.sql, got, err, pass.want)
		}
		looks := math.MaxInt64 - whole.left.Load()
		for point := range int64(points) {
			ctx := cancelledAfter(t, looks*point/points)
			got, err := run(ctx)
			wasTold := ctx.left.Load() < 0 // Random pivots make some runs shorter.
			if errors.Is(err, context.Canceled) != wasTold || (got != "" || !wasTold) && got != pass.want {
				t.Errorf("%s, cancelled at look %d of %d, gave %q and %v", pass.sql, looks*point/points, looks, got, err)
			}
		}
	}
}

// cancellingDisk cancels a statement whenever that writes, and counts the writes.
type cancellingDisk struct {
	vfs.Local
	cancel context.CancelFunc
	writes int
}

type cancellingFile struct {
	vfs.WritableFile
	disk *cancellingDisk
}

func (d *cancellingDisk) Create(path string) (vfs.WritableFile, error) {
	file, err := d.Local.Create(path)
	return cancellingFile{file, d}, err
}

func (f cancellingFile) Write(data []byte) (int, error) {
	f.disk.cancel()
	f.disk.writes++
	return f.WritableFile.Write(data)
}

func TestSpillingStopsAtACancel(t *testing.T) {
	const fewRows = "WITH big AS NOT MATERIALIZED (SELECT md5(n::text) AS s FROM generate_series(1, 100000) n) "
	for _, sql := range []string{
		fewRows + "SELECT count(*) FROM big a JOIN big b USING (s)",
		fewRows + "SELECT s FROM big GROUP BY s HAVING count(*) = 2",
		fewRows + "SELECT s FROM big ORDER BY s",
		withBig + "SELECT (SELECT max(k + random()) FROM big), (SELECT max(n + k + random()) FROM big)",
	} {
		query, env := planWithoutTables(t, sql)
		ctx, cancel := context.WithCancel(t.Context())
		disk := &cancellingDisk{cancel: cancel}
		options := execution.Options{Env: env, Threads: 1, Files: disk, SpillFolder: t.TempDir(), OperatorMemory: 1 << 20}
		if err := execution.Run(ctx, query, options, func(vector.Batch) error { return nil }); !errors.Is(err, context.Canceled) || disk.writes != 1 {
			t.Errorf("%s: %d writes, and %v", sql, disk.writes, err)
		}
	}
}
