package integration

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// broker is a fake Kafka on the loopback interface. Its topic, named events, starts with two partitions.
type broker struct {
	*kfake.Cluster
	options []kfake.Opt
	address string
	client  *kgo.Client
}

func startBroker(t *testing.T, options ...kfake.Opt) *broker {
	t.Helper()
	b := &broker{options: append(options, kfake.NumBrokers(1), kfake.DataDir(t.TempDir()), kfake.SeedTopics(2, "events"))}
	b.Cluster = must(kfake.NewCluster(b.options...))(t)
	t.Cleanup(func() { b.Close() })
	b.address = b.ListenAddrs()[0]
	b.client = b.connect(t)
	return b
}

// startAgain follows Close.
func (b *broker) startAgain(t *testing.T) {
	t.Helper()
	_, port, _ := net.SplitHostPort(b.address)
	b.Cluster = must(kfake.NewCluster(append(b.options, kfake.Ports(must(strconv.Atoi(port))(t)))...))(t)
	b.client = b.connect(t)
}

func (b *broker) connect(t *testing.T, options ...kgo.Opt) *kgo.Client {
	t.Helper()
	client := must(kgo.NewClient(append(options, kgo.SeedBrokers(b.address), kgo.DefaultProduceTopic("events"), kgo.ProducerLinger(0),
		kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.DisableClientMetrics())...))(t)
	t.Cleanup(client.Close)
	return client
}

func (b *broker) produce(t *testing.T, records ...*kgo.Record) {
	t.Helper()
	check(t, b.client.ProduceSync(t.Context(), records...).FirstErr())
}

// reader is the topic in FROM.
func (b *broker) reader(options ...string) string {
	return fmt.Sprintf("read_kafka(%s)", strings.Join(append(options, "bootstrapServers => '"+b.address+"'", "subscribe => 'events'"), ", "))
}

func messages(partition int32, numbers ...int) (records []*kgo.Record) {
	for _, n := range numbers {
		records = append(records, &kgo.Record{Partition: partition, Value: fmt.Appendf(nil, `{"n": %d}`, n)})
	}
	return records
}

const selectNumbers = "SELECT from_json(CAST(value AS string), 'n int').n AS n FROM "

func TestKafkaAsABatchTable(t *testing.T) {
	b, conn := startBroker(t), startServer(t).connect(t, "spark")
	b.produce(t, append(messages(0, 1, 2, 3), &kgo.Record{Partition: 1, Key: []byte("k"), Headers: []kgo.RecordHeader{{Key: "h", Value: []byte("v")}}})...)
	query(t, conn, "CREATE TABLE topic USING kafka OPTIONS (kafka.bootstrap.servers '"+b.address+"', subscribePattern 'ev.*', includeHeaders 'true')")
	expect(t, conn, "SELECT topic, partition, offset, string(key), string(value), headers[0].key, timestamp <= now() FROM topic WHERE offset = 0 ORDER BY 2",
		`events|0|0|NULL|{"n": 1}|NULL|t; events|1|0|k|NULL|h|t`)
	expect(t, conn, selectNumbers+b.reader(`startingOffsets => '{"events": {"0": 1, "1": -1}}'`, `endingOffsets => '{"events": {"0": 2}}'`), "2")
	for sql, state := range map[string]string{
		"SELECT * FROM " + b.reader("unknown => 1"):                                           "22023",
		"SELECT * FROM " + b.reader(`startingOffsets => '{"events": {"0": 9}}'`):              "55000",
		"SELECT * FROM read_kafka(bootstrapServers => '" + b.address + "', subscribe => 'x')": "42704",
		"CREATE USER u; SET ROLE u; SELECT * FROM " + b.reader():                              "42501",
	} {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, state)
	}
}

func TestKafkaStreamFollowsAddedPartitionsAndARestart(t *testing.T) {
	b, conn := startBroker(t), startServer(t).connect(t, "spark")
	b.produce(t, messages(0, 1, 2)...)
	query(t, conn, "CREATE STREAMING TABLE everything AS "+selectNumbers+"STREAM "+b.reader("maxOffsetsPerTrigger => 1"))
	query(t, conn, "CREATE STREAMING TABLE later AS "+selectNumbers+"STREAM "+b.reader("startingOffsets => 'latest'"))
	must(kadm.NewClient(b.client).CreatePartitions(t.Context(), 1, "events"))(t)
	b.client = b.connect(t)
	b.produce(t, append(messages(2, 3), messages(1, 4)...)...)
	awaitRows(t, conn, "TABLE everything", "1; 2; 3; 4")
	awaitStatus(t, conn, "everything", "batches", "^[345]$")

	b.Close()
	awaitStatus(t, conn, "everything", "state", "failed")
	b.startAgain(t)
	b.produce(t, messages(2, 5)...)
	awaitRows(t, conn, "TABLE everything", "1; 2; 3; 4; 5")
	awaitRows(t, conn, "TABLE later", "3; 4; 5")
	awaitStatus(t, conn, "everything", "state", "running")
}

func TestKafkaStreamStopsAtExpiredOffsets(t *testing.T) {
	b, conn := startBroker(t), startServer(t).connect(t, "spark")
	b.produce(t, messages(0, 1)...)
	query(t, conn, "CREATE STREAMING TABLE t AS "+selectNumbers+"STREAM "+b.reader())
	awaitRows(t, conn, "TABLE t", "1")
	query(t, conn, "ALTER STREAM t PAUSE")
	b.produce(t, messages(0, 2, 3, 4)...)
	check(t, b.DeleteRecords("events", 0, 3))
	query(t, conn, "ALTER STREAM t RESUME")
	awaitStatus(t, conn, "t", "last_error", `offset 1 of topic "events", partition 0, is lost`)
	expect(t, conn, "TABLE t", "1")
	query(t, conn, "ALTER TABLE t SET TBLPROPERTIES ('failOnDataLoss' = 'false')")
	awaitRows(t, conn, "TABLE t", "1; 4")
	expect(t, conn, "REFRESH STREAMING TABLE t FULL; TABLE t", "4")
}

func TestKafkaStreamKeepsTheRowsOfADeletedTopic(t *testing.T) {
	b, conn := startBroker(t), startServer(t).connect(t, "spark")
	b.produce(t, messages(0, 1)...)
	query(t, conn, "CREATE TABLE factor AS SELECT 1 AS f; CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS SELECT f FROM STREAM "+
		"read_kafka(bootstrapServers => '"+b.address+"', subscribePattern => 'ev.*') CROSS JOIN factor")
	must(kadm.NewClient(b.client).DeleteTopic(t.Context(), "events"))(t)
	query(t, conn, "INSERT INTO factor VALUES (2)")
	expectFailure(t, conn, "REFRESH STREAMING TABLE t", "55000", `topic "events" is gone`)
	expect(t, conn, "TABLE t", "1")
	expect(t, conn, "REFRESH STREAMING TABLE t FULL; SELECT count(*) FROM t", "0")
}

func TestKafkaStreamTakesOnlyCommittedRecords(t *testing.T) {
	b, conn := startBroker(t), startServer(t).connect(t, "spark")
	query(t, conn, "CREATE STREAMING TABLE t AS "+selectNumbers+"STREAM "+b.reader())
	plain, transactional := b.client, b.connect(t, kgo.TransactionalID("one"))
	b.client = transactional
	for n, outcome := range []kgo.TransactionEndTry{kgo.TryCommit, kgo.TryAbort, kgo.TryCommit, kgo.TryAbort} {
		check(t, transactional.BeginTransaction())
		b.produce(t, messages(0, n)...)
		check(t, transactional.EndTransaction(t.Context(), outcome))
	}
	check(t, transactional.BeginTransaction())
	b.produce(t, messages(0, 4)...)
	b.client = plain
	b.produce(t, append(messages(0, 5), messages(1, 6)...)...)
	expect(t, conn, "REFRESH STREAMING TABLE t; SELECT * FROM t ORDER BY n", "0; 2; 6")
	check(t, transactional.EndTransaction(t.Context(), kgo.TryCommit))
	awaitRows(t, conn, "TABLE t", "0; 2; 4; 5; 6")
	awaitStatus(t, conn, "t", "backlog", "^0$")
}

func TestKafkaStreamStopsAtABadRecord(t *testing.T) {
	b, conn := startBroker(t), startServer(t).connect(t, "spark")
	bad := func(text string) []*kgo.Record { return []*kgo.Record{{Partition: 1, Value: []byte(text)}} }
	b.produce(t, slices.Concat(messages(1, 1, 2), bad("{"), messages(1, 3), bad(`{"n": "four"}`), messages(1, 5))...)
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT sum(n) AS n FROM ("+selectNumbers+"STREAM "+b.reader()+")")
	query(t, conn, "CREATE STREAMING TABLE lenient AS SELECT from_json(string(value), 'n int', map('mode', 'PERMISSIVE')).n FROM STREAM "+b.reader())
	awaitStatus(t, conn, "t", "last_error", `topic "events", partition 1, offset 2 stops the stream: malformed record`)
	awaitStatus(t, conn, "t", "state", "failed")
	expect(t, conn, "TABLE t", "3")
	query(t, conn, "ALTER TABLE t SET TBLPROPERTIES ('skipBadRecords' = 'true')")
	awaitRows(t, conn, "TABLE t", "11")
	awaitStatus(t, conn, "t", "skipped_rows", "^2$")
	awaitRows(t, conn, "TABLE lenient", "1; 2; 3; 5; NULL; NULL")
}

func TestKafkaStreamOfAvroBehindAPassword(t *testing.T) {
	const login = `org.apache.kafka.common.security.scram.ScramLoginModule required username="ann" password="hunter2";`
	const schema = `{"type": "record", "name": "r", "fields": [{"name": "n", "type": "long"}, {"name": "s", "type": ["null", "string"]}]}`
	b, conn := startBroker(t, kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-256", "ann", "hunter2")), startServer(t).connect(t, "spark")
	b.client = b.connect(t, kgo.SASL(scram.Auth{User: "ann", Pass: "hunter2"}.AsSha256Mechanism()))
	b.produce(t, &kgo.Record{Value: []byte("\x54\x02\x04hi")}, &kgo.Record{Value: []byte("\x01\x00")}, &kgo.Record{Value: []byte("\x01\x06")})
	query(t, conn, fmt.Sprintf(`CREATE TABLE topic USING kafka OPTIONS (kafka.bootstrap.servers '%s', subscribe 'events',
		kafka.security.protocol 'SASL_PLAINTEXT', kafka.sasl.mechanism 'SCRAM-SHA-256', kafka.sasl.jaas.config '%s')`, b.address, login))
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT r.* FROM (SELECT from_avro(value, '"+schema+"') AS r FROM STREAM topic)")
	awaitStatus(t, conn, "t", "last_error", "offset 2 stops the stream: malformed Avro value")
	expect(t, conn, "SELECT * FROM t ORDER BY n", "-1|NULL; 42|hi")
	if shown := query(t, conn, "SHOW CREATE TABLE topic") + query(t, conn, "DESCRIBE EXTENDED topic"); strings.Contains(shown, "hunter2") {
		t.Errorf("the password is shown: %s", shown)
	}
	query(t, conn, "CREATE VIEW plain AS SELECT password, 'http://ann:x@host/' AS url FROM (SELECT 'read_kafka' AS password) WHERE password = 'password'")
	query(t, conn, "CREATE FUNCTION is_weak(password string) RETURNS boolean RETURN password = 'password'")
	for _, form := range []string{
		"CREATE STREAMING TABLE leak AS SELECT * FROM STREAM %s", "CREATE MATERIALIZED VIEW leak AS SELECT * FROM %s",
		"CREATE VIEW leak AS SELECT * FROM %s", "ALTER VIEW plain AS SELECT * FROM %s",
		"CREATE FUNCTION leak() RETURNS TABLE RETURN SELECT * FROM %s", "CREATE FUNCTION leak() RETURNS bigint RETURN (SELECT count(*) FROM %s)",
	} {
		expectFailure(t, conn, fmt.Sprintf(form, b.reader("`kafka.sasl.jaas.config` => '"+login+"'")), "0A000", "a password in a stored query")
	}
}
