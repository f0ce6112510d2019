package main

import (
	"context"
	"database/sql/driver"
	"errors"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/emberhouse/emberhouse/dataframe"
)

// A sale is a row as a Go program holds it.
type sale struct {
	ID    int64
	Price float64
	Note  string
}

type savedSale struct {
	ID, Customer int64
	Price        float64
	Note         string
}

// openEmbedded runs both engines in this process. Each keeps its tables on the disk.
func (d *doorways) openEmbedded(ctx context.Context) (*doorway, error) {
	session, err := dataframe.Open(ctx, d.path("embedded-data"))
	if err != nil {
		return nil, err
	}
	d.closers = append(d.closers, func() { _ = session.Close() })
	if err := session.Set(ctx, "dialect", "postgres"); err != nil {
		return nil, err
	}
	duck, err := openDuckDB(ctx, d.path("embedded.duckdb"))
	if err != nil {
		return nil, err
	}
	d.closers = append(d.closers, duck.close)
	if err := errors.Join(session.Register(typedFunction, dataframe.Func2(goFunction)), session.Register(listedFunction, dataframe.FuncN(goFunction)),
		session.Register(reflectedFunction, dataframe.FuncN(unlistedSignature(goFunction))),
		duck.register(ctx, typedFunction), duck.register(ctx, listedFunction), duck.register(ctx, reflectedFunction)); err != nil {
		return nil, err
	}
	return d.between(embeddedClient{frames{session}}, "DuckDB", embeddedClient{duck})
}

func goFunction(id, customer int64) int64 { return id % (customer + 1) }

// The names of goFunction. DuckDB's driver has one way to call it, with boxed values, which stands against each of ours.
const typedFunction, listedFunction, reflectedFunction = "go_function", "listed_function", "reflected_function"

// unlistedSignature is a type that FuncN can call only by reflection.
type unlistedSignature func(id, customer int64) int64

// duckFunction is goFunction as DuckDB's driver takes it.
type duckFunction struct{ bigint duckdb.TypeInfo }

func (f duckFunction) Config() duckdb.ScalarFuncConfig {
	return duckdb.ScalarFuncConfig{InputTypeInfos: []duckdb.TypeInfo{f.bigint, f.bigint}, ResultTypeInfo: f.bigint}
}

func (duckFunction) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		return goFunction(values[0].(int64), values[1].(int64)), nil
	}}
}

func (d *duckDB) register(ctx context.Context, name string) error {
	bigint, err := duckdb.NewTypeInfo(duckdb.TYPE_BIGINT)
	if err != nil {
		return err
	}
	conn, err := d.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return duckdb.RegisterScalarUDF(conn, name, duckFunction{bigint})
}

// A library is an engine's Go interface.
type library interface {
	execute(ctx context.Context, statements string) error
	eachRow(ctx context.Context, query string, visit func([]any)) error
	eachSale(ctx context.Context, query string, visit func(sale)) error
	// save makes the table "loaded".
	save(ctx context.Context, sales []savedSale) error
}

type embeddedClient struct{ library }

func (c embeddedClient) do(ctx context.Context, j job) (time.Duration, error) {
	spell := func(value any) string { return cellOf(value).text }
	switch j.action {
	case readStructs:
		return timeOf(func() error {
			return c.eachSale(ctx, j.text, func(s sale) {
				if j.answer != nil {
					j.answer.add(spell(s.ID), spell(s.Price), s.Note)
				}
			})
		})
	case saveStructs:
		sales := make([]savedSale, j.count)
		for i := range sales {
			sales[i] = savedSale{int64(i), int64(i % 1000), float64(i%997) / 4, order(i)[3]}
		}
		return timeOf(func() error { return c.save(ctx, sales) })
	}
	statements := j.statements()
	return timeOf(func() (err error) {
		for i := 0; i < len(statements) && err == nil; i++ {
			if strings.HasPrefix(statements[i], "SELECT") {
				err = c.eachRow(ctx, statements[i], func(values []any) { addEach(j.answer, values, spell) })
			} else {
				err = c.execute(ctx, statements[i])
			}
		}
		return err
	})
}

type frames struct{ *dataframe.Session }

func (f frames) execute(ctx context.Context, statements string) error { return f.Exec(ctx, statements) }

func (f frames) eachRow(ctx context.Context, query string, visit func([]any)) error {
	for row, err := range f.SQL(query).Rows(ctx) {
		if err != nil {
			return err
		}
		visit(row)
	}
	return nil
}

func (f frames) eachSale(ctx context.Context, query string, visit func(sale)) error {
	for s, err := range dataframe.As[sale](f.SQL(query)).All(ctx) {
		if err != nil {
			return err
		}
		visit(s)
	}
	return nil
}

func (f frames) save(ctx context.Context, sales []savedSale) error {
	return dataframe.FromSlice(f.Session, sales).Write().SaveAsTable(ctx, "loaded")
}

func (d *duckDB) eachSale(ctx context.Context, query string, visit func(sale)) error {
	rows, err := d.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for s := (sale{}); rows.Next(); visit(s) {
		if err := rows.Scan(&s.ID, &s.Price, &s.Note); err != nil {
			return err
		}
	}
	return rows.Err()
}

// save uses DuckDB's appender, which is its quickest way in.
func (d *duckDB) save(ctx context.Context, sales []savedSale) error {
	if err := d.execute(ctx, "CREATE TABLE loaded (id bigint, customer bigint, price double, note text)"); err != nil {
		return err
	}
	conn, err := d.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		appender, err := duckdb.NewAppenderFromConn(raw.(*duckdb.Conn), "", "loaded")
		if err != nil {
			return err
		}
		for i := 0; i < len(sales) && err == nil; i++ {
			err = appender.AppendRow(sales[i].ID, sales[i].Customer, sales[i].Price, sales[i].Note)
		}
		return errors.Join(err, appender.Close())
	})
}
