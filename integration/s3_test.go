package integration

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/integration/outside"
)

// lake is the real program with its warehouse and one allowed folder on S3, behind a gateway.
type lake struct {
	*testing.T
	program
	*outside.Gateway
	direct            outside.S3Endpoint
	data, root, files string
	variables         []string
	running           *process
	conn              *pgconn.PgConn
}

func TestS3(t *testing.T) {
	server, err := outside.StartSeaweedFS(t.Context(), t.TempDir())
	outside.Need(t, err)
	defer server.Stop()
	binary := install(t)
	for name, test := range map[string]func(*lake){
		"paths": (*lake).testPaths, "tables": (*lake).testTables, "requests": (*lake).testRequests, "bounds": (*lake).testBounds,
		"lakehouses": (*lake).testLakehouses, "outages": (*lake).testOutages, "cancel": (*lake).testCancel,
		"kill": (*lake).testKillAndBackup, "credentials": (*lake).testCredentials,
	} {
		t.Run(name, func(t *testing.T) {
			l := &lake{T: t, program: binary, Gateway: server.NewGateway(), direct: server.S3Endpoint, data: t.TempDir(), root: "s3://" + outside.S3Bucket + "/" + name}
			t.Cleanup(l.Close)
			l.files, l.variables = l.root+"/files", append(l.Variables(), "AWS_MAX_ATTEMPTS=1")
			l.serve()
			test(l)
		})
	}
}

func (l *lake) serve() {
	command := l.command(l.data, password, "--warehouse", l.root+"/warehouse", "--allow-path", strings.Replace(l.files, "s3:", "s3a:", 1))
	command.Env = append(command.Env, l.variables...)
	l.running = startProcess(l.T, command)
	l.conn = connect(l.T, urlOf(l.running.address, "spark"))
}

// sql puts the allowed folder in the place of each ~.
func (l *lake) sql(text string) string { return strings.ReplaceAll(text, "~", l.files) }

func (l *lake) run(text string)          { l.Helper(); query(l.T, l.conn, l.sql(text)) }
func (l *lake) expect(text, want string) { l.Helper(); expect(l.T, l.conn, l.sql(text), want) }

func (l *lake) refuses(text, state, mention string) {
	l.Helper()
	expectErrorAbout(l.T, l.conn, l.sql(text), state, l.sql(mention))
}

func expectErrorAbout(t *testing.T, conn *pgconn.PgConn, sql, state, mention string) {
	t.Helper()
	_, err := runSimple(t.Context(), conn, sql)
	if got := fmt.Sprint(err); !strings.Contains(got, "SQLSTATE "+state) || !strings.Contains(got, mention) || strings.Contains(got, outside.S3Secret) {
		t.Errorf("%s: got %s, want %s and %q", sql, got, state, mention)
	}
}

func (l *lake) keyOf(url string) *string {
	return aws.String(strings.TrimPrefix(l.sql(url), "s3://"+outside.S3Bucket+"/"))
}

func (l *lake) put(url, text string) {
	must(l.direct.Client().PutObject(l.Context(), &s3.PutObjectInput{Bucket: aws.String(outside.S3Bucket), Key: l.keyOf(url), Body: strings.NewReader(text)}))(l)
}

// expectObjects allows time, since on a busy machine deleting may go on behind a statement's end.
func (l *lake) expectObjects(folder string, want int) {
	l.Helper()
	for deadline := time.Now().Add(time.Minute); ; {
		listed := must(l.direct.Client().ListObjectsV2(l.Context(), &s3.ListObjectsV2Input{Bucket: aws.String(outside.S3Bucket), Prefix: l.keyOf(folder + "/")}))(l)
		if got := len(listed.Contents); got == want {
			return
		} else if got < want || time.Now().After(deadline) {
			l.Fatalf("%s has %d objects, want %d", folder, got, want)
		}
	}
}

func (l *lake) testPaths() {
	for _, format := range []string{"parquet", "orc", "avro", "json", "csv"} {
		l.run(fmt.Sprintf("COPY (SELECT id, md5(string(id)) AS text FROM range(50000)) TO '~/one.%s'", format))
		l.expect(fmt.Sprintf("SELECT count(*), sum(id), count(DISTINCT text) FROM read_%s('~/one.%[1]s')", format), "50000|1249975000|50000")
	}
	l.run("CREATE TABLE t (id bigint, text string); COPY t FROM '~/one.csv'; COPY t FROM '~/one.parquet'; LOAD DATA INPATH '~/one.orc' INTO TABLE t")
	l.expect("SELECT count(*) FROM t", "150000")
	l.refuses("SELECT * FROM orc.`~/one.orc`", "58P01", "~/one.orc")

	for range 2 {
		l.run("COPY (SELECT id, CASE id % 3 WHEN 0 THEN 'a/b c' WHEN 1 THEN 'é+' END AS k FROM range(9)) TO '~/parts' (FORMAT parquet, PARTITION_BY (k))")
	}
	l.expectObjects("~/parts", 3)
	l.expect("SELECT k, sum(id) FROM parquet.`"+strings.Replace(l.files, "s3:", "s3a:", 1)+"/parts/` GROUP BY k ORDER BY k", "NULL|15; a/b c|9; é+|12")
	l.expect("SELECT count(*) FROM read_parquet('~/par*/k={a*,é*}/*.parquet')", "6")

	for _, text := range []string{"n\n1\n", "n\n2\n"} { // Neither the size nor, most likely, the time tells them apart.
		l.put("~/changing.csv", text)
		l.expect("SELECT n FROM read_csv('~/changing.csv')", text[2:3])
	}
	l.refuses("COPY (SELECT 1 / (id - 400000) FROM range(500000)) TO '~/changing.csv'", "22012", "")
	l.expect("SELECT n FROM read_csv('~/changing.csv')", "2")
}

func (l *lake) testTables() {
	l.run(`CREATE TABLE t (id int PRIMARY KEY, k string) PARTITIONED BY (k); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'b')`)
	l.run(`UPDATE t SET id = 4 WHERE id = 3; DELETE FROM t WHERE id = 1; ALTER TABLE t PARTITION (k = 'b') RENAME TO PARTITION (k = 'c'); ALTER TABLE t RENAME TO u`)
	l.refuses("INSERT INTO u VALUES (2, 'z')", "23505", "")
	l.expect("SELECT * FROM u ORDER BY id", "2|c; 4|c")
	l.run("INSERT INTO u VALUES (5, 'c')")
	l.run("OPTIMIZE u")
	l.expectObjects(l.root+"/warehouse/t", 1)

	l.run(`CREATE TABLE x USING parquet PARTITIONED BY (k) LOCATION '~/x' AS SELECT * FROM u; ALTER TABLE x ADD PARTITION (k = 'd') LOCATION '~/apart'`)
	l.run("BEGIN; INSERT OVERWRITE x SELECT id, 'd' FROM range(3000000)")
	l.expect("SELECT count(*) FROM x", "3000000")
	l.expectObjects("~/apart", 1)
	expect(l.T, l.running.connect(l.T), "SELECT count(*) FROM x", "3")
	l.run("ROLLBACK")
	l.expectObjects("~/apart", 0)
	l.run("INSERT INTO x VALUES (6, 'd')")
	l.expect("SELECT count(*) FROM x WHERE input_file_name() LIKE '~/apart/part-%'", "1")
	l.expect("SELECT k, count(*) FROM x GROUP BY k ORDER BY k", "c|3; d|1")

	l.TakeCounts()
	l.expect("CREATE TEMP TABLE scratch AS SELECT id FROM range(3000000); SELECT count(*) FROM scratch", "3000000")
	if counts := l.TakeCounts(); len(counts) > 0 {
		l.Errorf("a temporary table took %v", counts)
	}
	l.expect("CREATE TABLE wide PARTITIONED BY (k) AS SELECT id, id % 70 AS k FROM range(3000000); SELECT count(*), count(DISTINCT k) FROM wide", "3000000|70")
	l.run("DROP TABLE u; DROP TABLE x; DROP TABLE wide")
	l.expectObjects(l.root+"/warehouse", 1)
	l.expectObjects("~", 2)
}

func (l *lake) testRequests() {
	const rows = "SELECT id AS a, hash(id) AS b, hash(id, 1) AS c FROM range(1000000)"
	l.run("CREATE TABLE t AS " + rows + "; CREATE TABLE x USING parquet LOCATION '~/x' AS " + rows)
	l.run("CREATE TABLE parts USING parquet PARTITIONED BY (k) LOCATION '~/parts' AS SELECT id, id AS k FROM range(40)")
	for _, c := range []struct {
		query       string
		gets, lists int
	}{
		{"SELECT sum(b), sum(c) FROM t", 15, 0}, {"SELECT sum(c), sum(b) FROM t", 0, 0},
		{"SELECT sum(b), sum(c) FROM x", 25, 1}, {"SELECT sum(c), sum(b) FROM x", 0, 1},
		{"SELECT id FROM parts WHERE k = 7", 4, 4},
	} {
		l.TakeCounts()
		l.run(c.query)
		if counts := l.TakeCounts(); counts["GET"] > c.gets || counts["LIST"] > c.lists || counts["HEAD"] > 0 {
			l.Errorf("%s took %v", c.query, counts)
		}
	}
	must(l.conn.Prepare(l.Context(), "kept", "SELECT count(*) FROM x a JOIN x b USING (a)", nil))(l)
	for _, want := range []string{"1000000", "1000001"} { // A statement that was prepared sees a file that came later.
		if result := l.conn.ExecPrepared(l.Context(), "kept", nil, nil, nil).Read(); result.Err != nil || string(result.Rows[0][0]) != want {
			l.Errorf("got %s, %v, want %s", result.Rows, result.Err, want)
		}
		l.run("COPY (SELECT -1L AS a, 0 AS b, 0 AS c) TO '~/x/later.parquet'")
	}
}

func (l *lake) testBounds() {
	l.run("CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE x (n int, k int) USING csv PARTITIONED BY (k) LOCATION '~/x'")
	l.TakeCounts()
	for _, path := range []string{l.root + "/other", l.root + "/files2", "~/../other", l.root + "/warehouse/t", l.root + "/*", "s3://another/x", "s3a://another/*"} {
		for _, statement := range []string{"SELECT * FROM csv.`%s`", "COPY t TO '%s'", "COPY t FROM '%s' (FORMAT csv)", "LOAD DATA INPATH '%s' INTO TABLE t",
			"CREATE TABLE y (n int) USING csv LOCATION '%s'", "ALTER TABLE x SET LOCATION '%s'", "INSERT OVERWRITE DIRECTORY '%s' USING csv SELECT 1"} {
			l.refuses(fmt.Sprintf(statement, path), "42501", "allowed paths")
		}
	}
	l.refuses("SELECT * FROM csv.`s3://"+outside.S3KeyID+":"+outside.S3Secret+"@lake/x`", "22023", "plain bucket")
	l.refuses("SET fs.s3a.endpoint = "+string(l.direct), "0A000", "fs.s3a.endpoint")
	l.refuses("CREATE TABLE y (n int) USING parquet OPTIONS ('fs.s3a.secret.key' '"+outside.S3Secret+"') LOCATION '~/y'", "0A000", "fs.s3a.secret.key")
	l.run("CREATE USER guest; SET ROLE guest")
	l.refuses("SELECT * FROM csv.`~/x`", "42501", "")
	if counts := l.TakeCounts(); len(counts) > 0 {
		l.Errorf("refusals took %v", counts)
	}
}

func (l *lake) testLakehouses() {
	for marker, kind := range map[string]string{"_delta_log/0.json": "Delta Lake", ".hoodie/hoodie.properties": "Hudi",
		"metadata/v1.metadata.json": "Iceberg", "k=1/delta_0000001_0000001_0000/bucket_00000": "transactional Hive"} {
		folder := "~/" + strings.Fields(kind)[0]
		l.put(folder+"/"+marker, "{}")
		l.put(folder+"/k=1/rows.csv", "1\n")
		for _, path := range []string{folder, folder + "/k=1", folder + "/*/*.csv"} {
			l.refuses("SELECT * FROM csv.`"+path+"`", "0A000", kind)
		}
		l.refuses("CREATE TABLE x (n int, k int) USING csv PARTITIONED BY (k) LOCATION '"+folder+"'; SELECT * FROM x", "0A000", kind)
	}
}

// testOutages spoils each request of a query in turn, and all that follow it.
func (l *lake) testOutages() {
	l.run("COPY (SELECT id, id % 2 AS k FROM range(200000)) TO '~/text' (FORMAT 'json', PARTITION_BY (k), COMPRESSION gzip)")
	l.run("COPY (SELECT id FROM range(200000)) TO '~/one.csv'; CREATE TABLE t AS SELECT id FROM range(200000)")
	for _, sql := range []string{"SELECT count(id) FROM json.`~/text`", "SELECT count(id) FROM t WHERE hash(id) <> 0",
		"CREATE TEMP TABLE copied (id int); COPY copied FROM '~/one.csv'; SELECT count(*) FROM copied"} {
		for good, hasFailed := 0, true; hasFailed && !l.Failed(); good++ {
			l.run("CLEAR CACHE")
			l.Intercept(cutOffAfter(good))
			result, err := runSimple(l.Context(), l.conn, l.sql(sql))
			if hasFailed = err != nil; hasFailed && !strings.Contains(err.Error(), l.root) || !hasFailed && (good == 0 || formatRows(result.Rows)[0] != "200000") {
				l.Errorf("%s after %d requests: %v, %v", sql, good, result, err)
			}
		}
	}
	l.run("CLEAR CACHE")
	l.Close()
	l.refuses("SELECT sum(id) FROM t", "58030", l.root+"/warehouse/t/")
	l.refuses("INSERT INTO t VALUES (1)", "58030", l.root+"/warehouse/t/")
}

// cutOffAfter ends each reply but the first few after a few bytes.
func cutOffAfter(good int) outside.Interceptor {
	var mutex sync.Mutex
	return func(response http.ResponseWriter, request *http.Request, server http.Handler) {
		mutex.Lock()
		if good--; good < 0 {
			response = cutResponse{response}
		}
		mutex.Unlock()
		server.ServeHTTP(response, request)
	}
}

type cutResponse struct{ http.ResponseWriter }

func (r cutResponse) Write(data []byte) (int, error) {
	_, _ = r.ResponseWriter.Write(data[:min(len(data)/2, 10)])
	_ = http.NewResponseController(r.ResponseWriter).Flush()
	panic(http.ErrAbortHandler)
}

// hang holds each request of some kinds until its sender gives up. The channel tells of the first.
func (l *lake) hang(kinds ...string) <-chan struct{} {
	arrived := make(chan struct{}, 1)
	l.Intercept(func(response http.ResponseWriter, request *http.Request, server http.Handler) {
		if !slices.Contains(kinds, outside.KindOf(request)) {
			server.ServeHTTP(response, request)
			return
		}
		_, _ = io.Copy(io.Discard, request.Body)
		select {
		case arrived <- struct{}{}:
		default:
		}
		<-request.Context().Done()
	})
	return arrived
}

func (l *lake) testCancel() {
	l.run("CREATE TABLE t AS SELECT id FROM range(10); CREATE TABLE x USING parquet LOCATION '~/x' AS SELECT * FROM t")
	other := l.running.connect(l.T)
	for sql, kind := range map[string]string{"SELECT sum(id) FROM t": "GET", "SELECT sum(id) FROM x": "LIST", "INSERT INTO t VALUES (1)": "PUT",
		"COPY t FROM '~/x.csv'": "HEAD", "COPY (SELECT md5(string(id)) FROM range(500000)) TO '~/large.csv'": "PUT"} {
		l.run("CLEAR CACHE")
		arrived, ended := l.hang(kind), make(chan error)
		go func() {
			_, err := runSimple(l.Context(), l.conn, l.sql(sql))
			ended <- err
		}()
		<-arrived
		query(l.T, other, "CREATE OR REPLACE VIEW commits_go_on AS SELECT 1")
		check(l.T, l.conn.CancelRequest(l.Context()))
		expectState(l.T, <-ended, "57014")
	}
	l.Intercept(nil)
	l.expect("SELECT count(*) FROM t", "10")
}

func (l *lake) testKillAndBackup() {
	l.run("CREATE TABLE t AS SELECT id FROM range(10); CREATE TABLE x USING parquet LOCATION '~/x' AS SELECT * FROM t")
	l.run("BEGIN; INSERT OVERWRITE t SELECT id FROM range(3000000); INSERT INTO x SELECT * FROM t")
	l.expectObjects("~/x", 2)
	copied := filepath.Join(l.TempDir(), "copy")
	backup := exec.Command(string(l.program), "backup", copied, "--data", l.data, "--warehouse", l.root+"/warehouse")
	backup.Env, backup.Stderr = l.variables, l.Output()
	check(l.T, backup.Run())
	l.running.kill()
	l.serve()
	l.expect("SELECT count(*) FROM t UNION ALL SELECT count(*) FROM x", "10; 10")
	l.expectObjects(l.root, 3)
	expect(l.T, l.start(l.T, copied, password).connect(l.T), "SELECT sum(id) FROM t", "45")
}

// testCredentials keeps the endpoint on loopback and the instance metadata service switched off throughout.
func (l *lake) testCredentials() {
	l.running.kill()
	profiles := filepath.Join(l.TempDir(), "credentials")
	text := "[right]\naws_access_key_id = %s\naws_secret_access_key = %s\n[wrong]\naws_access_key_id = %[1]s\naws_secret_access_key = %[2]s!\n"
	check(l.T, os.WriteFile(profiles, fmt.Appendf(nil, text, outside.S3KeyID, outside.S3Secret), 0o600))
	keyless := slices.Clip(append(l.variables, "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=", "AWS_SHARED_CREDENTIALS_FILE="+profiles))
	wrong := l.command(l.data, password, "--warehouse", l.root+"/warehouse")
	wrong.Env = append(keyless, "AWS_PROFILE=wrong")
	if output, err := wrong.CombinedOutput(); err == nil || !strings.Contains(string(output), l.root) || strings.Contains(string(output), outside.S3Secret) {
		l.Errorf("a wrong key gave %v: %s", err, output)
	}
	l.variables = append(keyless, "AWS_PROFILE=right")
	l.serve()
	l.expect("CREATE TABLE t AS SELECT 7 AS n; SELECT n FROM t", "7")
}
