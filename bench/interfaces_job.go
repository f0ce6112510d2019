package main

import (
	"context"
	"hash/crc32"
	"strconv"
	"strings"
	"time"
)

// A job is what a client is asked to do, in terms that any client can put into its own.
type job struct {
	action action
	// text has a ? for each argument. It is run once for each row of them, or else once.
	text      string
	arguments [][]string
	// inTransaction puts all those runs in one.
	inTransaction bool
	// count is the rows in a page, the number of connections, or the structs in a slice.
	count int
	// format is that of printed rows, or of COPY.
	format string
	// data is a CSV file with a header.
	data []byte
	// answer, if not nil, takes the rows. Otherwise they are only fetched.
	answer *digest
}

// An action is a kind of job. The programs in interfaces/ know them by these names.
type action string

// Without an action, each run's result is awaited before the next.
const (
	// runBatch hands all the runs to the driver at once.
	runBatch action = "batch"
	// fetchPages takes a query's rows a page at a time.
	fetchPages action = "pages"
	// reconnect runs the text on one new connection after another.
	reconnect action = "connect"
	// browse asks the driver about the tables of a schema, as a database tool does. The text is the schema.
	browse action = "browse"
	// load makes the table "loaded" of the data. The text creates it empty, for a client that needs that.
	load action = "load"
	// unload is COPY of a query to the client.
	unload action = "unload"
	// readStructs gives a query's rows as Go structs, and saveStructs makes the table "loaded" of some.
	readStructs action = "read structs"
	saveStructs action = "save structs"
)

// A client does jobs on one engine through one interface, and says how long they took.
type client interface {
	do(ctx context.Context, j job) (time.Duration, error)
}

func timeOf(work func() error) (time.Duration, error) {
	start := time.Now()
	err := work()
	return time.Since(start), err
}

// statements spells a job out for a client that has no parameters.
func (j job) statements() (texts []string) {
	for _, row := range j.arguments {
		texts = append(texts, j.withMarkers(func(i int) string { return literal(row[i]) }))
	}
	if texts == nil {
		texts = []string{j.text}
	}
	if j.inTransaction {
		texts = append(append([]string{"BEGIN"}, texts...), "COMMIT")
	}
	return texts
}

// withMarkers replaces each ? of the text.
func (j job) withMarkers(marker func(i int) string) string {
	pieces := strings.Split(j.text, "?")
	for i := range pieces[1:] {
		pieces[i] += marker(i)
	}
	return strings.Join(pieces, "")
}

func literal(value string) string {
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		return value
	}
	return quote(value)
}

// A digest stands for some rows, in any order.
type digest struct{ rows, checksum uint64 }

// add does nothing to a nil digest. It ignores how a number is spelled.
func (d *digest) add(values ...string) {
	if d == nil {
		return
	}
	var sum uint32
	for _, value := range values {
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			value = strconv.FormatFloat(number, 'g', -1, 64)
		}
		sum = crc32.Update(sum, crc32.IEEETable, []byte(value+"\t"))
	}
	d.rows, d.checksum = d.rows+1, d.checksum+uint64(sum)
}

// addEach is [digest.add] for values that are not text yet.
func addEach[T any](d *digest, values []T, text func(T) string) {
	if d == nil {
		return
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = text(value)
	}
	d.add(texts...)
}
