// Package console serves HTTP: the web console, /healthz for load balancers and /metrics for Prometheus.
//
// Those two and the login page are open to all, and show no names, SQL text or data. A login gives the
// browser a cookie, which opens the console's own files, and a key, without which the API does not answer.
// Each of a browser's tabs then opens a session of the engine. The page itself is in web/.
//
// Start reading at [Console.routes].
package console

import (
	"context"
	"crypto/tls"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session"
)

//go:embed web
var files embed.FS

// Console answers HTTP requests for one engine.
type Console struct {
	engine   *session.Engine
	options  *conf.Options
	listener net.Listener
	// tls is nil when no other machine can reach the console, and it was given no certificate.
	tls        *tls.Config
	throttle   *throttle
	isDraining atomic.Bool

	// life ends when the console stops. Every login's and tab's ends with it.
	life context.Context
	// inUse is held for reading by whatever uses the engine, so that stopping can wait for them all.
	inUse sync.RWMutex

	mutex  sync.Mutex
	logins map[string]*login // By cookie.
	tabs   map[uint32]*tab   // By session ID.
}

// New returns a console that has yet to serve. The TLS configuration may be nil.
func New(engine *session.Engine, options *conf.Options, listener net.Listener, encryption *tls.Config) *Console {
	return &Console{engine: engine, options: options, listener: listener, tls: encryption, throttle: newThrottle(),
		logins: map[string]*login{}, tabs: map[uint32]*tab{}}
}

// Scheme is what the console's URL starts with.
func (c *Console) Scheme() string {
	if c.tls != nil {
		return "https"
	}
	return "http"
}

// Serve answers requests until ctx ends. It then closes the listener, and returns when every session has closed.
func (c *Console) Serve(ctx context.Context) {
	c.life = ctx
	server := &http.Server{Handler: c.routes(), ReadTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	listener := c.listener
	if c.tls != nil {
		listener = withOptionalTLS(ctx, listener, c.tls)
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		slog.Error("HTTP has stopped", "error", err)
	}
	<-ctx.Done()
	c.inUse.Lock()
	defer c.inUse.Unlock()
	for _, t := range c.allTabs() {
		c.closeTab(t)
	}
}

func (c *Console) routes() http.Handler {
	console := http.NewServeMux()
	console.HandleFunc("GET /{$}", c.home)
	console.HandleFunc("POST /{$}", c.logIn)
	console.HandleFunc("GET /web/{file}", c.file)
	for pattern, answer := range map[string]endpoint{
		"GET /api/about":                   c.about,
		"POST /api/logout":                 c.logOut,
		"GET /api/schemas":                 listSchemas,
		"GET /api/tables/{id}":             listPartitions,
		"GET /api/streams":                 listStreams,
		"GET /api/statements":              listStatements,
		"GET /api/statements/{id}":         showStatement,
		"POST /api/statements/{id}/cancel": cancelStatement,
		"POST /api/sessions":               c.openTab,
		"DELETE /api/sessions/{id}":        c.inTab(c.leaveTab),
		"GET /api/sessions/{id}/progress":  c.inTab(showProgress),
		"POST /api/sessions/{id}/cancel":   c.inTab(cancelRun),
		"POST /api/sessions/{id}/run":      c.inTab(c.run),
		"POST /api/sessions/{id}/upload":   c.inTab(c.upload),
	} {
		console.Handle(pattern, c.api(answer))
	}
	all := http.NewServeMux()
	all.HandleFunc("GET /healthz", c.health)
	all.Handle("GET /metrics", metricsOf(c.engine))
	all.Handle("/", c.guard(console))
	return c.whileServing(all)
}

func (c *Console) whileServing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.inUse.RLock()
		defer c.inUse.RUnlock()
		if c.life.Err() != nil {
			http.Error(w, "stopping", http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (c *Console) health(w http.ResponseWriter, _ *http.Request) {
	if c.isDraining.Load() {
		http.Error(w, "draining", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// Drain makes the health check fail, and refuses statements that are not part of an open transaction.
func (c *Console) Drain() { c.isDraining.Store(true) }
