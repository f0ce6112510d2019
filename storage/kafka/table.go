package kafka

import (
	"context"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Name is what follows USING.
const Name = "kafka"

// Connector opens topics as tables.
type Connector struct{}

// Open implements [catalog.Connector].
func (Connector) Open(_ context.Context, definition catalog.Definition) (catalog.Table, error) {
	options, err := ParseOptions(definition.Options)
	if err != nil {
		return nil, err
	}
	sameType := func(a, b catalog.Column) bool { return a.Type.Equal(b.Type) }
	if definition.Columns != nil && !slices.EqualFunc(definition.Columns, options.Columns(), sameType) {
		return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "the columns of a Kafka table are fixed").
			WithHint("Leave them out, and take the column value apart with from_json or from_avro.")
	}
	return &table{options}, nil
}

// Columns are those of Spark's source.
func (o *Options) Columns() []catalog.Column {
	columns := []catalog.Column{{Name: "key", Type: types.Binary}, {Name: "value", Type: types.Binary}, {Name: "topic", Type: types.String},
		{Name: "partition", Type: types.Int32}, {Name: "offset", Type: types.Int64}, {Name: "timestamp", Type: types.TimestampTZ},
		{Name: "timestampType", Type: types.Int32}}
	if o.hasHeaders {
		header := types.Struct(types.Field{Name: "key", Type: types.String}, types.Field{Name: "value", Type: types.Binary})
		columns = append(columns, catalog.Column{Name: "headers", Type: types.Array(header)})
	}
	return columns
}

// appenders add a record's value of each column.
var appenders = [...]func(*vector.Builder, *kgo.Record){
	func(out *vector.Builder, r *kgo.Record) { appendOrNull(out, r.Key) },
	func(out *vector.Builder, r *kgo.Record) { appendOrNull(out, r.Value) },
	func(out *vector.Builder, r *kgo.Record) { out.AppendString(r.Topic) },
	func(out *vector.Builder, r *kgo.Record) { out.AppendInt(int64(r.Partition)) },
	func(out *vector.Builder, r *kgo.Record) { out.AppendInt(r.Offset) },
	func(out *vector.Builder, r *kgo.Record) { out.AppendInt(r.Timestamp.UnixMicro()) },
	func(out *vector.Builder, r *kgo.Record) { out.AppendInt(int64(r.Attrs.TimestampType())) },
	func(out *vector.Builder, r *kgo.Record) {
		for _, header := range r.Headers {
			out.Child(0).Child(0).AppendString(header.Key)
			appendOrNull(out.Child(0).Child(1), header.Value)
			out.Child(0).EndStruct()
		}
		if out.EndList(); len(r.Headers) == 0 {
			out.NullifyLast()
		}
	},
}

func appendOrNull(out *vector.Builder, value []byte) {
	if value == nil {
		out.AppendNull()
	} else {
		out.AppendBytes(value)
	}
}

type table struct{ *Options }

// Scan gives each partition a morsel.
func (t *table) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	client, err := t.Connect()
	if err != nil {
		return nil, err
	}
	partitions, err := client.Partitions(ctx)
	if err != nil {
		client.Close()
		return nil, err
	}
	open := func(ctx context.Context, morsel int) (fetcher, error) {
		return client.fetcherOf(ctx, partitions[morsel])
	}
	return &scan{request: request, columns: t.Columns(), morsels: len(partitions), open: open, close: client.Close}, nil
}

// A fetcher returns the next records of a morsel, and none at its end.
type fetcher func() ([]*kgo.Record, error)

func (c *Client) fetcherOf(ctx context.Context, p Partition) (fetcher, error) {
	next, err := c.Reachable(p, c.Starting.In(p))
	p.End = min(p.End, c.Ending.In(p))
	return func() (records []*kgo.Record, err error) {
		for len(records) == 0 && next < p.End && err == nil {
			records, next, err = c.Fetch(ctx, p, next)
		}
		return records, err
	}, err
}

// Table returns records that have been fetched, in order.
func (o *Options) Table(records []*kgo.Record) catalog.Table { return &fetchedTable{o, records} }

type fetchedTable struct {
	*Options
	records []*kgo.Record
}

func (t *fetchedTable) Scan(_ context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	const morselRows = 4 * vector.DefaultBatchSize
	morsels := slices.Collect(slices.Chunk(t.records, morselRows))
	open := func(_ context.Context, morsel int) (fetcher, error) {
		rest := morsels[morsel]
		return func() (records []*kgo.Record, _ error) {
			records, rest = rest, nil
			return records, nil
		}, nil
	}
	return &scan{request: request, columns: t.Columns(), morsels: len(morsels), open: open, close: func() {}}, nil
}

type scan struct {
	request catalog.ScanRequest
	columns []catalog.Column
	morsels int
	open    func(ctx context.Context, morsel int) (fetcher, error)
	close   func()
}

func (s *scan) Morsels() int              { return s.morsels }
func (s *scan) NewReader() catalog.Reader { return &reader{scan: s} }
func (s *scan) Close()                    { s.close() }

type reader struct {
	scan             *scan
	fetch            fetcher
	current, fetched []*kgo.Record
}

func (r *reader) Open(ctx context.Context, morsel int) (err error) {
	r.fetched = nil
	r.fetch, err = r.scan.open(ctx, morsel)
	return err
}

func (r *reader) Next() (n int, err error) {
	if len(r.fetched) == 0 {
		r.fetched, err = r.fetch()
	}
	n = min(len(r.fetched), r.scan.request.BatchSize)
	r.current, r.fetched = r.fetched[:n], r.fetched[n:]
	return n, err
}

func (r *reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	ordinal := r.scan.request.Ordinals[i]
	out := vector.NewBuilder(a, r.scan.columns[ordinal].Type, rows.Len(len(r.current)))
	for _, row := range rows.Positions(a, len(r.current)) {
		appenders[ordinal](out, r.current[row])
	}
	return out.Vector(), nil
}

func (r *reader) Close() {}
