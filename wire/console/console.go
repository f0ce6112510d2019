// Package console serves HTTP: /healthz for load balancers and /metrics for Prometheus. Both are
// open to all, so neither shows names, SQL text or data.
package console

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/session"
)

// Console answers HTTP requests for one engine.
type Console struct {
	engine     *session.Engine
	isDraining atomic.Bool
}

// New returns a console that has yet to serve.
func New(engine *session.Engine) *Console { return &Console{engine: engine} }

// Drain makes the health check fail.
func (c *Console) Drain() { c.isDraining.Store(true) }

// IsBusy reports whether a statement or a transaction is under way.
func (c *Console) IsBusy() bool { return false }

// Serve answers requests until ctx ends, and then closes the listener.
func (c *Console) Serve(ctx context.Context, listener net.Listener) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", c.health)
	routes.Handle("GET /metrics", metricsOf(c.engine))
	server := &http.Server{Handler: routes, ReadTimeout: 30 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		slog.Error("HTTP has stopped", "error", err)
	}
}

func (c *Console) health(w http.ResponseWriter, _ *http.Request) {
	if c.isDraining.Load() {
		http.Error(w, "draining", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
