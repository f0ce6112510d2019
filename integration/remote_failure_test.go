package integration

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"math"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/integration/outside"
)

// startRelay returns a port that leads to another. Each connection passes some bytes of the server's, and then
// closes as if all were well, or stalls.
func startRelay(t *testing.T, port string, bytes int64, stalls bool) string {
	return startRelayOver(t, port, bytes, stalls, func(client net.Conn) net.Conn { return client })
}

func startRelayOver(t *testing.T, port string, bytes int64, stalls bool, wrap func(net.Conn) net.Conn) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", "127.0.0.1:"+port)
		if err != nil {
			return
		}
		defer server.Close()
		go func() {
			_, _ = io.Copy(server, client)
			_ = server.Close()
		}()
		if _, err := io.CopyN(client, server, bytes); err == nil && stalls {
			<-t.Context().Done()
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go func(client net.Conn) { relay(wrap(client)) }(client)
		}
	}()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func (r remoteDatabase) through(port string) remoteDatabase {
	r.url = strings.Replace(r.url, r.port, port, 1)
	return r
}

func (r remoteDatabase) testSlow(t *testing.T) {
	conn := r.server.connect(t, "postgres")
	query(t, conn, "CREATE TEMP VIEW impatient (n string) "+r.using(", query '%s', queryTimeout 1", r.sleep))
	expectFailure(t, conn, "SELECT * FROM impatient", "08006", r.url+": no answer within 1s")
	query(t, conn, "CREATE TEMP VIEW slow (n string) "+r.using(", query '%s'", r.sleep))
	expectFailure(t, conn, "SET LOCAL statement_timeout = '2s'; SELECT * FROM slow", "57014", r.url)
	if r.sleepers == "" {
		return
	}
	r.awaitThere(t, r.sleepers, "0")
	ended := make(chan error)
	go func() {
		_, err := runSimple(t.Context(), conn, "SELECT * FROM slow")
		ended <- err
	}()
	r.awaitThere(t, r.sleepers, "1")
	check(t, conn.CancelRequest(t.Context()))
	expectState(t, <-ended, "57014")
	r.awaitThere(t, r.sleepers, "0")
}

func (r remoteDatabase) testBroken(t *testing.T) {
	many := fmt.Sprintf(r.series, 200_000)
	read := func(from remoteDatabase, options, state string) {
		t.Helper()
		query(t, r.conn, "CREATE OR REPLACE TEMP VIEW broken (n bigint) "+from.using(", query '%s'%s", many, options))
		expectFailure(t, r.conn, "SELECT sum(n + 1) FROM broken", state, from.url)
	}
	for _, bytes := range []int64{100_000, 100_001, 100_007, 1_000_000} {
		read(r.through(startRelay(t, r.port, bytes, false)), "", "08006")
	}
	read(r.through(startRelay(t, r.port, 100_000, true)), ", queryTimeout 2", "08006")
	read(r.through(startRelay(t, r.port, 0, false)), "", "08001")
	read(r.through(startRelay(t, r.port, 0, true)), ", loginTimeout 1", "08001")

	// A query that has all the rows that it needs leaves the rest unread.
	query(t, r.conn, "CREATE TEMP VIEW endless "+r.using(", query '%s'", map[string]string{"mysql": fmt.Sprintf(r.series, 1<<50),
		"postgres": "SELECT generate_series(1, 1e15::bigint) AS n"}[r.kind]))
	expect(t, r.conn, "SELECT n FROM endless WHERE n % 2 = 0 LIMIT 2", "2; 4")
}

func (r remoteDatabase) testSecrets(t *testing.T) {
	const password = outside.DatabasePassword
	conn, watcher := r.server.connect(t, "spark"), r.server.connect(t, "postgres")
	var shown strings.Builder
	run := func(text string) error {
		result, err := runSimple(t.Context(), conn, text)
		fmt.Fprintf(&shown, "%s %#v %s\n", formatRows(result.Rows), err, query(t, watcher, "SELECT query FROM pg_stat_activity"))
		return err
	}
	for _, options := range []string{
		fmt.Sprintf("url '%s', user '%s', PASSWORD '%s'", r.url, r.user, password),
		fmt.Sprintf("url '%s?user=%s&password=%s'", r.url, r.user, password),
		fmt.Sprintf("url '%s'", strings.Replace(r.url, "://", "://"+r.user+":"+password+"@", 1)),
	} {
		for _, text := range []string{"CREATE OR REPLACE TABLE guarded USING jdbc OPTIONS (dbtable 'sample', " + options + ")", "SHOW CREATE TABLE guarded",
			"DESCRIBE EXTENDED guarded", "SHOW TBLPROPERTIES guarded", "EXPLAIN SELECT * FROM guarded", "EXPLAIN EXTENDED SELECT * FROM guarded",
			"CREATE OR REPLACE TABLE alike LIKE guarded", "SELECT * FROM pg_class WHERE relname = 'guarded'"} {
			check(t, run(text))
		}
		for _, mistake := range []string{options + " oops", strings.Replace(options, password, password+"x", 1), strings.Replace(options, r.port, "port", 1),
			strings.Replace(options, "jdbc:", "odbc:", 1), strings.Replace(options, password, "%&"+password, 1)} {
			if run("CREATE TABLE bad USING jdbc OPTIONS (dbtable 'sample', "+mistake+")") == nil {
				t.Errorf("the options %s were accepted", mistake)
			}
		}
	}
	for _, misplaced := range []string{"CREATE TABLE bad USING jdbc '%s'", "CREATE TABLE bad USING jdbc OPTIONS (url '%s)", "SELECT * FROM `%s`", "SELECT * FROM csv.`%s`"} {
		if run(fmt.Sprintf(misplaced, r.url+"?password="+password)) == nil {
			t.Errorf("%s was accepted", misplaced)
		}
	}
	if before, _, found := strings.Cut(shown.String(), password); found {
		t.Errorf("the password is shown after: %s", before[max(0, len(before)-300):])
	}
	expect(t, conn, "SELECT count(*) FROM alike", "0")
}

// testEncryption puts TLS in front of PostgreSQL, with the certificate that package httptest has for 127.0.0.1.
func (r remoteDatabase) testEncryption(t *testing.T) {
	model := httptest.NewTLSServer(nil)
	model.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: model.Certificate().Raw})
	encrypted := r.through(startRelayOver(t, r.port, math.MaxInt64, false, func(client net.Conn) net.Conn {
		_, _ = io.ReadFull(client, make([]byte, 8)) // The client asks for TLS, and is told yes.
		_, _ = client.Write([]byte("S"))
		return tls.Server(client, model.TLS)
	}))
	view := "CREATE OR REPLACE TEMP VIEW encrypted "
	for _, options := range []string{"", ", sslmode 'require'", ", ssl true, caCertificate '" + string(authority) + "'"} {
		expect(t, r.conn, view+encrypted.using(", query 'SELECT 1'%s", options)+"; SELECT * FROM encrypted", "1")
	}
	expectFailure(t, r.conn, view+encrypted.using(", query 'SELECT 1', sslmode 'verify-full'"), "08001", "certificate")
	expectFailure(t, r.conn, view+r.using(", query 'SELECT 1', sslmode 'require'"), "08001", "TLS")
}
