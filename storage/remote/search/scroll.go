package search

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// scroll pages through the hits of one search. It is what both products have had in every version.
type scroll struct {
	table  *table
	search object
	memory *memory.Account

	hasBegun bool
	id       string
	// left counts the hits that the first page promised, and that are yet to come.
	left int64
	page bytes.Buffer
}

// next returns the hits of the next page, which last until the one after it, or none at the end.
func (s *scroll) next(ctx context.Context) ([]jsontext.Value, error) {
	if s.hasBegun && s.left == 0 {
		return nil, nil
	}
	keepAlive := cmp.Or(s.table.keepAlive, "10m")
	path, body := "/_search/scroll", object{"scroll": keepAlive, "scroll_id": s.id}
	if !s.hasBegun {
		path = "/" + url.PathEscape(s.table.index) + "/_search?allow_partial_search_results=false&scroll=" + url.QueryEscape(keepAlive)
		body = s.search
		body["size"], body["sort"], body["track_total_hits"] = s.table.pageSize, "_doc", true
	}
	s.memory.Release(int64(s.page.Cap()))
	reply, err := s.table.call(ctx, http.MethodPost, path, body, &s.page)
	if s.memory.Charge(int64(s.page.Cap())); err != nil {
		return nil, err
	}
	hits, err := s.read(reply)
	if err != nil {
		return nil, s.table.Blame(err)
	}
	return hits, nil
}

// read takes a page apart. A cluster answers 200 even when shards have failed or run out of time.
func (s *scroll) read(reply jsontext.Value) (hits []jsontext.Value, err error) {
	parts := map[string]jsontext.Value{}
	for name, value := range reply.Members() {
		parts[string(name.Text())] = value
	}
	s.id = cmp.Or(string(parts["_scroll_id"].Text()), s.id)
	if failures := member(parts["_shards"], "failures"); string(member(parts["_shards"], "failed")) != "0" {
		return nil, sqlerr.New(sqlerr.RemoteError, "some shards failed").WithDetail("%.500s", []byte(failures))
	}
	if string(parts["timed_out"]) == "true" {
		return nil, sqlerr.New(sqlerr.RemoteError, "the search ran out of time")
	}
	if !s.hasBegun {
		s.hasBegun = true
		if s.left, err = strconv.ParseInt(string(member(parts["hits"], "total", "value")), 10, 64); err != nil {
			return nil, sqlerr.New(sqlerr.RemoteError, "the reply does not count its hits").WithHint("It takes Elasticsearch 7 or later, or OpenSearch.")
		}
	}
	if list := member(parts["hits"], "hits"); list.Kind() == jsontext.Array {
		hits = slices.Collect(list.Elements())
	}
	if s.left -= int64(len(hits)); s.left < 0 || s.left > 0 && (len(hits) == 0 || s.id == "") {
		return nil, sqlerr.New(sqlerr.RemoteError, "the scroll did not give the number of documents that it promised")
	}
	return hits, nil
}

// close frees the scroll, without making the statement wait for a cluster that is not answering.
func (s *scroll) close() {
	s.memory.Release(int64(s.page.Cap()))
	if s.id == "" {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		if response, err := s.table.send(ctx, http.MethodDelete, "/_search/scroll", object{"scroll_id": s.id}); err == nil {
			_ = response.Body.Close() // A scroll that is not freed expires.
		}
	}()
}
