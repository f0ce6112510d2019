package outside

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
)

// Gateway stands before an S3 server. It counts requests, and lets a test delay or spoil them.
type Gateway struct {
	S3Endpoint
	server      *httptest.Server
	interceptor atomic.Pointer[Interceptor]

	mutex  sync.Mutex
	counts map[string]int
}

// Interceptor answers a request, which it may hand on to the server.
type Interceptor func(response http.ResponseWriter, request *http.Request, server http.Handler)

// NewGateway listens on loopback until it is closed.
func (e S3Endpoint) NewGateway() *Gateway {
	const keptConnections = 128
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: string(e)[len("http://"):]})
	proxy.Transport, proxy.ErrorLog = &http.Transport{MaxIdleConnsPerHost: keptConnections}, log.New(io.Discard, "", 0)
	g := &Gateway{counts: map[string]int{}}
	g.server = httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		g.count(request)
		if intercept := g.interceptor.Load(); intercept != nil && *intercept != nil {
			(*intercept)(response, request, proxy)
		} else {
			proxy.ServeHTTP(response, request)
		}
	}))
	g.S3Endpoint = S3Endpoint(g.server.URL)
	return g
}

// Intercept passes later requests through a function, or through none if it is nil.
func (g *Gateway) Intercept(intercept Interceptor) { g.interceptor.Store(&intercept) }

// KindOf returns a request's method, except that a listing is LIST and a copy COPY.
func KindOf(request *http.Request) string {
	switch {
	case request.URL.Query().Has("list-type"):
		return "LIST"
	case request.Header.Get("X-Amz-Copy-Source") != "":
		return "COPY"
	}
	return request.Method
}

func (g *Gateway) count(request *http.Request) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.counts[KindOf(request)]++
}

// TakeCounts returns how many requests of each kind came since it was last called.
func (g *Gateway) TakeCounts() map[string]int {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	counts := g.counts
	g.counts = map[string]int{}
	return counts
}

// Close cuts off the requests that are under way, and stops listening.
func (g *Gateway) Close() {
	g.server.CloseClientConnections()
	g.server.Close()
}
