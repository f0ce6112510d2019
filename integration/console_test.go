package integration

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A visit is a client of the console that can also send what no browser would.
type visit struct {
	t      *testing.T
	base   string
	client *http.Client
	header http.Header
}

func (s *server) visit(t *testing.T) *visit {
	// The certificate is one that the test's own server has signed itself.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	t.Cleanup(transport.CloseIdleConnections)
	return &visit{t, "http://" + s.httpAddress, &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}, http.Header{}}
}

// send takes further headers as pairs.
func (v *visit) send(method, path, body string, headers ...string) (*http.Response, string) {
	v.t.Helper()
	request := must(http.NewRequestWithContext(v.t.Context(), method, v.base+path, strings.NewReader(body)))(v.t)
	request.Header = v.header.Clone()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response := must(v.client.Do(request))(v.t)
	defer response.Body.Close()
	return response, string(must(io.ReadAll(response.Body))(v.t))
}

func (v *visit) expect(status int, method, path, body string, headers ...string) string {
	v.t.Helper()
	response, text := v.send(method, path, body, headers...)
	if response.StatusCode != status {
		v.t.Fatalf("%s %s %v: got %s, want %d: %.300s", method, path, headers, response.Status, status, text)
	}
	return text
}

func (v *visit) tryLogin(user, password string, headers ...string) int {
	v.t.Helper()
	form := url.Values{"user": {user}, "password": {password}}.Encode()
	response, _ := v.send("POST", "/", form, append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
	if key, ok := strings.CutPrefix(response.Header.Get("Location"), "/#key="); ok {
		cookie := response.Cookies()[0]
		v.header = http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}, "Emberhouse-Key": {key}}
	}
	return response.StatusCode
}

func (v *visit) logIn(user, password string) *visit {
	v.t.Helper()
	if status := v.tryLogin(user, password); status != http.StatusSeeOther {
		v.t.Fatalf("logging in as %s: got status %d", user, status)
	}
	return v
}

// open starts a session, and returns its path.
func (v *visit) open() string {
	v.t.Helper()
	return fmt.Sprint("/api/sessions/", decode[struct{ ID int }](v.t, v.expect(200, "POST", "/api/sessions?database=postgres", "")).ID)
}

type listedStatement struct {
	ID                   int
	Text, Outcome, Error string
	Progress             float64
}

func (v *visit) find(text string) (found listedStatement) {
	v.t.Helper()
	for _, statement := range decode[[]listedStatement](v.t, v.expect(200, "GET", "/api/statements", "")) {
		if statement.Text == text {
			return statement
		}
	}
	return found
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func expectText(t testing.TB, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in: %.2000s", want, got)
		}
	}
}

func TestConsoleIsClosedWithoutALogin(t *testing.T) {
	server := startServer(t)
	v := server.visit(t)
	response, page := v.send("GET", "/", "")
	expectText(t, page, `type="password"`)
	expectText(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	for _, path := range []string{"/web/main.js", "/web/console.html", "/api/about", "/api/schemas", "/api/statements", "/api/streams", "/api/tables/16385"} {
		v.expect(401, "GET", path, "")
	}
	v.expect(401, "POST", "/api/sessions?database=postgres", "")

	tab := v.logIn("postgres", password).open()
	v.expect(200, "GET", "/web/main.js", "")
	v.expect(401, "POST", tab+"/run", "SELECT 1", "Emberhouse-Key", "")
	v.expect(401, "POST", tab+"/run", "SELECT 1", "Cookie", "")
	server.visit(t).logIn("postgres", password).expect(410, "POST", tab+"/run", "SELECT 1")
	v.expect(200, "POST", "/api/logout", "")
	v.expect(401, "GET", "/api/about", "")
	eventually(t, "the session ended", func() bool { return server.engine.Statistics().Sessions == 0 })
}

func TestConsoleRefusesOtherSites(t *testing.T) {
	server := startServer(t, "--http-host", "console.test")
	v := server.visit(t).logIn("postgres", password)
	run := v.open() + "/run"
	for _, headers := range [][]string{{"Origin", "http://other.test"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "null"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}} {
		v.expect(403, "POST", run, "CREATE TABLE t (a int)", headers...)
		if status := v.tryLogin("postgres", password, headers...); status != 403 {
			t.Errorf("a login with %v: got status %d", headers, status)
		}
	}
	for _, host := range []string{"other.test", "localhost.other.test:4040", "127.0.0.1.other.test"} {
		v.expect(421, "GET", "/", "", "Host", host)
		v.expect(421, "POST", run, "CREATE TABLE t (a int)", "Host", host, "Origin", "http://"+host)
		v.expect(200, "GET", "/healthz", "", "Host", host)
	}
	for _, host := range []string{"localhost:4040", "[::1]:4040", "Console.test"} {
		expectText(t, v.expect(200, "POST", run, "SELECT count(*) FROM pg_class WHERE relname = 't'", "Host", host, "Origin", "http://"+host), `[["0"]]`)
	}
}

func TestConsoleThrottlesFailedLogins(t *testing.T) {
	server := startServer(t)
	query(t, server.connect(t, "postgres"), "CREATE USER ann PASSWORD 'a'; CREATE ROLE group_only PASSWORD 'g'")
	v := server.visit(t)
	for range 10 {
		v.logIn("ann", "a")
	}
	if status := v.tryLogin("group_only", "g"); status != 401 {
		t.Errorf("a role without LOGIN: got status %d", status)
	}
	guesses := 0
	for ; v.tryLogin("postgres", "guess") == 401; guesses++ {
		if guesses > 100 {
			t.Fatal("guessing is not throttled")
		}
	}
	if guesses < 5 {
		t.Errorf("throttled after %d failures", guesses)
	}
	v.logIn("ann", "a")
}

func TestConsoleNeedsTLSWithACertificate(t *testing.T) {
	certificate, key := writeCertificate(t)
	server := startServer(t, "--tls-cert", certificate, "--tls-key", key)
	v := server.visit(t)
	v.expect(200, "GET", "/metrics", "")
	v.expect(302, "GET", "/", "")
	if status := v.tryLogin("postgres", password); status != 403 {
		t.Errorf("a login in plain text: got status %d", status)
	}
	v.base = "https://" + server.httpAddress
	v.expect(200, "GET", "/healthz", "")
	expectText(t, v.logIn("postgres", password).expect(200, "POST", v.open()+"/run", "SELECT 6 * 7"), `"42"`)
}

func TestConsoleFollowsPrivileges(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "postgres")
	query(t, admin, "CREATE USER ann PASSWORD 'a'; CREATE TABLE wages (n int) PARTITIONED BY (who text); INSERT INTO wages VALUES (1, 'boss')")
	root, ann := server.visit(t).logIn("postgres", password), server.visit(t).logIn("ann", "a")
	files := "/api/tables/" + query(t, admin, "SELECT 'wages'::regclass::oid")
	expectText(t, root.expect(200, "GET", files, ""), `"Path":"who=boss","Files":1,"Rows":1`)
	ann.expect(403, "GET", files, "")
	expectText(t, ann.expect(200, "POST", ann.open()+"/run", "SELECT * FROM wages"), `"42501"`)

	const long = "SELECT count(*) FROM generate_series(1, 100000000000) AS n WHERE n % 7 = 3"
	running := admin.Exec(t.Context(), long)
	eventually(t, "it made progress", func() bool { return root.find(long).Progress > 0 })
	path := fmt.Sprint("/api/statements/", root.find(long).ID)
	if ann.find(long).ID != 0 || ann.find("SELECT * FROM wages").Outcome != "error" {
		t.Errorf("ann sees: %s", ann.expect(200, "GET", "/api/statements", ""))
	}
	ann.expect(404, "GET", path, "")
	ann.expect(403, "POST", path+"/cancel", "")
	root.expect(200, "POST", path+"/cancel", "")
	expectState(t, running.Close(), "57014")
	query(t, admin, "GRANT pg_read_all_stats TO ann")
	if own, other := root.find(long), ann.find(long); own.Outcome != "cancelled" || own.Error == "" || other.Outcome != "cancelled" || other.Error != "" {
		t.Errorf("its user sees %+v, and another %+v", own, other)
	}
}

func TestConsoleLoginEndsWithItsPassword(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "postgres")
	for _, change := range []string{"ALTER USER ann PASSWORD 'b'", "ALTER USER ann NOLOGIN", "ALTER USER ann VALID UNTIL '2001-01-01'",
		"DROP USER ann", "DROP USER ann; CREATE USER ann PASSWORD 'a'"} {
		query(t, admin, "DROP USER IF EXISTS ann; CREATE USER ann PASSWORD 'a'")
		ann, ended := server.visit(t).logIn("ann", "a"), make(chan string)
		run := ann.open() + "/run"
		go func() { ended <- ann.expect(200, "POST", run, "SELECT pg_sleep(600)") }()
		eventually(t, "it ran", func() bool { return ann.find("SELECT pg_sleep(600)").Outcome == "running" })
		query(t, admin, change)
		expectText(t, <-ended, "57P01")
		ann.expect(401, "GET", "/api/about", "")
	}
}

func TestConsoleUpload(t *testing.T) {
	data := t.TempDir()
	server := startServer(t, "--data", data)
	admin := server.connect(t, "postgres")
	query(t, admin, "CREATE USER ann PASSWORD 'a'; CREATE SCHEMA own AUTHORIZATION ann")
	query(t, admin, "COPY (SELECT 7 AS n) TO '"+filepath.Join(server.files, "n.parquet")+"'")
	parquet := string(must(os.ReadFile(filepath.Join(server.files, "n.parquet")))(t))
	ann := server.visit(t).logIn("ann", "a")
	tab := ann.open()
	for _, c := range []struct{ schema, table, file, content, want string }{
		{"own", "a", "../../it's.csv", "n\n1\n2\n", `"SELECT 2"`},
		{"own", `b"; --`, "b.parquet", parquet, `"SELECT 1"`},
		{"own", "c", "c.jsonl", `{"n": 1}`, `"SELECT 1"`},
		{"public", "d", "d.csv", "n\n1\n", `"42501"`},
		{"own", "a", "a.csv", "n\n1\n", `"42P07"`},
		{"own", "e", "e.parquet", "not Parquet at all", `"22000"`},
		{"own", "f", "f.csv", "n\n\xff\n", `file \"f.csv\", line 2`},
		{"own", "f", "f.csv", "", "the file is empty"},
		{"own", "g", "g.xlsx", "n\n1\n", `"22023"`},
	} {
		path := tab + "/upload?" + url.Values{"schema": {c.schema}, "table": {c.table}, "file": {c.file}}.Encode()
		expectText(t, ann.expect(200, "POST", path, c.content), c.want)
	}
	expect(t, admin, `SELECT (SELECT sum(n) FROM own.a), n FROM own."b""; --"`, "3|7")
	expectText(t, ann.expect(200, "POST", tab+"/run", "SELECT * FROM read_parquet('"+server.files+"/n.parquet')"), `"42501"`)
	ann.expect(413, "POST", tab+"/run", strings.Repeat(" ", 4<<20+1))
	expectText(t, ann.breakOff(tab+"/upload?schema=own&table=h&file=h.csv", 1<<30+1), "413", "1.0 GiB")
	expectText(t, ann.breakOff(tab+"/upload?schema=own&table=h&file=h.csv", 100), "did not arrive whole")
	expect(t, admin, "SELECT count(*) FROM pg_tables WHERE schemaname = 'own'", "3")
	expectEmpty(t, filepath.Join(data, "console-uploads"))
}

// breakOff announces a body of some length, sends only the start of it, and returns the response.
func (v *visit) breakOff(path string, length int) string {
	v.t.Helper()
	socket := must(net.Dial("tcp", strings.TrimPrefix(v.base, "http://")))(v.t)
	defer socket.Close()
	must(fmt.Fprintf(socket, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n", path, length))(v.t)
	check(v.t, v.header.Write(socket))
	must(io.WriteString(socket, "\r\nn\n1\n"))(v.t)
	check(v.t, socket.(*net.TCPConn).CloseWrite())
	return string(must(io.ReadAll(socket))(v.t))
}

func TestConsoleCutsResultsShortWithoutCuttingWrites(t *testing.T) {
	server := startServer(t, "--memory", "64MiB")
	v := server.visit(t).logIn("postgres", password)
	run := v.open() + "/run"
	type operator struct {
		Kind     string
		Measured struct{ Spilled int64 }
		Inputs   []operator
	}
	type answer struct {
		Results []struct {
			Rows    [][]string
			HasMore bool
			Plan    operator
		}
	}
	results := decode[answer](t, v.expect(200, "POST", run, `CREATE TABLE t (n bigint); INSERT INTO t SELECT * FROM generate_series(1, 30000) RETURNING n;
		SELECT * FROM t; SELECT count(*) FROM t; SELECT repeat('x', 3000) FROM t; SELECT md5(n::text) FROM generate_series(1, 1000000) AS n ORDER BY 1`)).Results
	if len(results) != 6 || len(results[1].Rows) != 10_000 || !results[2].HasMore || results[3].Rows[0][0] != "30000" || len(results[4].Rows) > 6000 {
		t.Fatalf("got %.500v", fmt.Sprint(results))
	}
	sorting := results[5].Plan
	for sorting.Kind != "Sort" {
		sorting = sorting.Inputs[0]
	}
	if sorting.Measured.Spilled == 0 || sorting.Inputs[0].Measured.Spilled != 0 {
		t.Errorf("the spill is not the sort's: %+v", sorting)
	}
}
