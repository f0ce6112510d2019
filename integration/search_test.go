package integration

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/integration/outside"
)

const searchMapping = `{"settings": {"number_of_shards": 2, "analysis": {"normalizer": {"lower": {"filter": ["lowercase"]}}}}, "mappings": {"properties": {
	"id": {"type": "integer"}, "big": {"type": "long"}, "ratio": {"type": "double"}, "single": {"type": "float"}, "flag": {"type": "boolean"},
	"word": {"type": "keyword"}, "short": {"type": "keyword", "ignore_above": 2}, "folded": {"type": "keyword", "normalizer": "lower"},
	"filled": {"type": "keyword", "null_value": "a"}, "title": {"type": "text", "fields": {"raw": {"type": "keyword", "ignore_above": 5}}},
	"at": {"type": "date"}, "tags": {"type": "keyword"}, "place": {"type": "geo_point"}, "data": {"type": "binary"},
	"owner": {"properties": {"name": {"type": "keyword"}, "age": {"type": "byte"}}}, "items": {"type": "nested", "properties": {"n": {"type": "short"}}}}}}`

var searchDocuments = []string{
	`{"id": 1, "filled": null, "word": null, "tags": []}`,
	`{"id": 2, "big": 9223372036854775807, "ratio": -0.0, "single": 0.1, "flag": true, "word": "a", "short": "a", "folded": "a", "filled": "a", "title": "a",
	  "at": "2024-02-29T21:00:00.000001+09:00", "tags": ["x", "y"], "place": [1, 2], "data": "AP8=", "owner": {"name": "ann", "age": 30}, "items": [{"n": 1}, {"n": 2}]}`,
	`{"id": "3", "big": -9223372036854775808, "ratio": 0, "single": "1.5", "flag": "false", "word": "A", "short": "long", "folded": "A", "filled": "A", "title": "A long title",
	  "at": 1709208000000, "tags": "x", "owner.name": "bob", "owner.age": 40, "items": {"n": 3}}`,
	`{"id": 4, "big": 7.9, "ratio": 1e308, "single": "", "flag": "", "word": "", "short": ["é"], "title": "", "at": "1969-12-31", "owner": {"age": "5"}}`,
	`{"id": 5, "big": "9007199254740993", "ratio": 0.1, "word": 5, "title": "a b", "at": "2024"}`,
}

var searchFilters = []string{
	"big = 7", "big > 9007199254740992", "big <= -9223372036854775808", "big IN (7, 9007199254740993)", "big < 7.5", "id > 3000000000",
	"ratio = 0", "ratio >= 0", "ratio < 0.1", "ratio < 'NaN'", "single = 0.1::real", "single > 0.1", "single IS NULL", "flag", "NOT flag", "flag IS NULL",
	"word = 'a'", "word = ''", "word = '5'", "word <> 'a'", "word > 'A'", "word IS NULL", "word IS NOT NULL", "word LIKE 'a%'", "word = 'a' OR big = 7", "word = 'a' OR big % 2 = 1",
	"short = 'long'", "short IS NOT NULL", "short IS NULL", "folded = 'A'", "filled = 'a'", "filled IS NULL", "title = 'a'", "title = 'A long title'", "title = ''",
	"at > '2024-02-29 12:00:00+00'", "at = '2024-02-29 12:00:00.000001+00'", "at <= '2024-01-01'", "at < '1970-01-01'",
	"(owner).name = 'bob'", "(owner).age < 35", "_id IN ('2', '')", "_id = '3'", "id IN (SELECT n FROM generate_series(2, 3) AS n)",
}

func askSearch(t *testing.T, method, url, body string) string {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)))(t)
	request.Header.Set("Content-Type", "application/json")
	response := must(http.DefaultClient.Do(request))(t)
	defer response.Body.Close()
	reply := string(must(io.ReadAll(response.Body))(t))
	if response.StatusCode >= http.StatusMultipleChoices || strings.Contains(reply, `"errors":true`) {
		t.Fatalf("%s %s: %.1000s", method, url, reply)
	}
	return reply
}

func TestOpenSearch(t *testing.T) {
	t.Parallel()
	node, err := outside.StartOpenSearch(t.Context())
	outside.Need(t, err)
	t.Cleanup(node.Stop)
	askSearch(t, http.MethodPut, node.URL()+"/sample", searchMapping)
	var bulk strings.Builder
	for i, document := range searchDocuments {
		fmt.Fprintf(&bulk, "{\"index\": {\"_index\": \"sample\", \"_id\": \"%d\"}}\n%s\n", i+1, strings.ReplaceAll(document, "\n", ""))
	}
	for n := 1; n <= 10_500; n++ { // That is more than one search may return.
		fmt.Fprintf(&bulk, "{\"index\": {\"_index\": \"log-%d\"}}\n{\"n\": %d}\n", n%2, n)
	}
	askSearch(t, http.MethodPost, node.URL()+"/_bulk?refresh=true", bulk.String())
	server := startServer(t)
	on, off := server.connect(t, "postgres"), server.connect(t, "postgres")
	using := func(url, options string) string {
		return " USING opensearch OPTIONS (nodes '" + url + "', " + options + ")"
	}
	query(t, on, "CREATE TABLE sample"+using(node.URL(), "resource 'sample', read.field.as.array.include 'tags', read.metadata true, scroll.size 2"))
	query(t, off, "SET remote_pushdown = off; CREATE TABLE logs USING org.elasticsearch.spark.sql OPTIONS (es.nodes '127.0.0.1', es.port '"+node.Port+"', es.resource 'log-*')")

	expect(t, on, "SELECT _id, big, ratio, single, flag, word, at, tags, place, data, owner, items FROM sample WHERE id < 5 ORDER BY id",
		`1|NULL|NULL|NULL|NULL|NULL|NULL|{}|NULL|NULL|NULL|NULL; `+
			`2|9223372036854775807|-0|0.1|t|a|2024-02-29 12:00:00.000001+00|{x,y}|[1,2]|\x00ff|{"age": 30, "name": "ann"}|[{"n": 1}, {"n": 2}]; `+
			`3|-9223372036854775808|0|1.5|f|A|2024-02-29 12:00:00+00|{x}|NULL|NULL|{"age": 40, "name": "bob"}|[{"n": 3}]; `+
			`4|7|1e+308|NULL|f||1969-12-31 00:00:00+00|NULL|NULL|NULL|{"age": 5, "name": null}|NULL`)
	for _, filter := range searchFilters {
		text := "SELECT id FROM sample WHERE " + filter + " ORDER BY id"
		expect(t, on, text, query(t, off, text))
	}
	for filter, sent := range map[string]string{"big > 5": `"gte":5`, "title = 'a'": `"title.raw":["a"]`, "(owner).name = 'bob'": `"owner.name":["bob"]`, "folded = 'a'": "match_all"} {
		if line := remoteLine(t, on, "SELECT id FROM sample WHERE "+filter); !strings.Contains(line, sent) {
			t.Errorf("%s: sends %s", filter, line)
		}
	}
	expect(t, on, "SELECT count(*), sum(n) FROM logs", "10500|55130250")
	expect(t, on, "SELECT count(*) FROM (SELECT 1 FROM logs LIMIT 3) AS few", "3")
	query(t, on, "CREATE TEMP VIEW matching (id bigint, tags string)"+using(node.URL(), `resource 'sample', query '{"query": {"match": {"title": "a"}}}'`))
	expect(t, on, "SELECT id FROM matching ORDER BY id", "2; 3; 5")
	expectFailure(t, on, "SELECT tags FROM matching", "42804", "several values")
	expectRefused(t, on, "0A000", "INSERT INTO logs VALUES (1)", "CREATE TABLE bad"+using(node.URL(), "resource 'new'")+" AS SELECT 1")
	expectRefused(t, on, "42P01", "CREATE TABLE bad"+using(node.URL(), "resource 'none'"), "CREATE TABLE bad"+using(node.URL(), "resource 'none*'"))
	expectRefused(t, on, "22023", "CREATE TABLE bad"+using(node.URL(), "resource 'sample/_delete_by_query?'"), "CREATE TABLE bad"+using(node.URL(), "resource '_cluster'"))
	for !strings.Contains(askSearch(t, http.MethodGet, node.URL()+"/_nodes/stats/indices/search", ""), `"scroll_current":0`) {
		time.Sleep(10 * time.Millisecond)
	}

	cut := "http://127.0.0.1:" + startRelay(t, node.Port, 3000, false)
	query(t, on, "CREATE TEMP VIEW cut (n bigint)"+using(cut, "resource 'log-*', scroll.size 10000"))
	expectFailure(t, on, "SELECT count(n) FROM cut", "08006", cut)
}

// TestSearchNeverEndsEarly has replies that a healthy node cannot be made to give.
func TestSearchNeverEndsEarly(t *testing.T) {
	t.Parallel()
	page := func(state, hits string) string {
		return `{"_scroll_id": "s", ` + state + `, "hits": {"total": {"value": 2, "relation": "eq"}, "hits": [` + hits + `]}}`
	}
	const well, hit = `"timed_out": false, "_shards": {"failed": 0}`, `{"_source": {"n": 1}}`
	conn := startServer(t).connect(t, "postgres")
	for _, c := range []struct{ second, state, words string }{
		{page(well, ""), "HV000", "promised"},
		{page(`"_shards": {"failed": 1}`, hit), "HV000", "shards failed"},
		{page(`"timed_out": true, "_shards": {"failed": 0}`, hit), "HV000", "out of time"},
		{page(well, hit)[:70], "08006", "not a whole JSON"},
		{"", "08006", "no answer within"},
	} {
		node := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			switch user, password, _ := r.BasicAuth(); {
			case user != "ann" || password != "hunter2":
				w.WriteHeader(http.StatusUnauthorized)
			case strings.HasSuffix(r.URL.Path, "_mapping"):
				fmt.Fprint(w, `{"i": {"mappings": {"properties": {"n": {"type": "long"}}}}}`)
			case r.URL.Path == "/i/_search" || r.Method == http.MethodDelete:
				fmt.Fprint(w, page(well, hit))
			case c.second == "":
				<-r.Context().Done()
			default:
				fmt.Fprint(w, c.second)
			}
		}))
		timeout := map[bool]string{true: "3s", false: "5m"}[c.second == ""]
		query(t, conn, fmt.Sprintf("CREATE OR REPLACE TABLE i (n bigint) USING elasticsearch OPTIONS (nodes '%s', resource 'i', http.timeout '%s', "+
			"es.net.http.auth.user 'ann', es.net.http.auth.pass 'hunter2')", node.URL, timeout))
		expectFailure(t, conn, "SELECT sum(n) FROM i", c.state, c.words)
		node.Close() // It waits for the request that was left to be cancelled.
		expectFailure(t, conn, "SELECT sum(n) FROM i", "08001", node.URL+"/i")
	}
	if shown := query(t, conn, "SHOW CREATE TABLE i"); strings.Contains(shown, "hunter2") {
		t.Errorf("the password is shown in %s", shown)
	}
}
