package console

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/session/stream"
)

// metricsOf serves what the engine's monitor counts, and the state of the engine. It is open to all, so no label is a name.
func metricsOf(engine *session.Engine) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(engine.Monitor().Collectors()...)
	type state = session.Statistics
	gauge := func(name, help string, read func(state) float64) {
		promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{Namespace: monitor.Namespace, Name: name, Help: help},
			func() float64 { return read(engine.Statistics()) })
	}
	counter := func(name, help string, read func(state) float64) {
		promauto.With(registry).NewCounterFunc(prometheus.CounterOpts{Namespace: monitor.Namespace, Name: name, Help: help},
			func() float64 { return read(engine.Statistics()) })
	}
	gauge("sessions", "Sessions that are open.", func(s state) float64 { return float64(s.Sessions) })
	counter("connections_total", "Sessions that were opened.", func(s state) float64 { return float64(s.Connections) })
	gauge("memory_used_bytes", "Memory that queries and the cache hold.", func(s state) float64 { return float64(s.MemoryUsed) })
	gauge("memory_budget_bytes", "Memory that queries and the cache may hold.", func(s state) float64 { return float64(s.MemoryBudget) })
	gauge("cache_bytes", "Memory that the column cache holds.", func(s state) float64 { return float64(s.Cache.Bytes) })
	counter("cache_hits_total", "Chunks and footers that were found in the cache.", func(s state) float64 { return float64(s.Cache.Hits) })
	counter("cache_misses_total", "Chunks and footers that had to be read.", func(s state) float64 { return float64(s.Cache.Misses) })
	counter("cache_evictions_total", "Chunks and footers that gave way to others.", func(s state) float64 { return float64(s.Cache.Evictions) })
	counter("errors_total", "Errors that were sent to clients.", func(s state) float64 { return float64(s.Errors) })
	counter("statement_seconds_total", "Time spent on statements.", func(s state) float64 { return s.Busy.Seconds() })
	counter("plans_reused_total", "Statements that ran a kept plan.", func(s state) float64 { return float64(s.PlansReused) })
	registry.MustRegister(streamMetrics{engine})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// streamMetrics sums up the streams. The console says which is which.
type streamMetrics struct{ engine *session.Engine }

func (m streamMetrics) Describe(descriptions chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(m, descriptions)
}

func (m streamMetrics) Collect(metrics chan<- prometheus.Metric) {
	gauge := func(name, help string, labels prometheus.Labels, value float64) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc(monitor.Namespace+"_"+name, help, nil, labels), prometheus.GaugeValue, value)
	}
	counts, lag := map[string]float64{stream.Running: 0, stream.Paused: 0, stream.Failed: 0, stream.Finished: 0}, time.Duration(0)
	for _, status := range m.engine.Streams() {
		if counts[status.State]++; status.State == stream.Running || status.State == stream.Failed {
			lag = max(lag, status.Lag)
		}
	}
	for state, count := range counts {
		gauge("streams", "Streams in each state.", prometheus.Labels{"state": state}, count)
	}
	gauge("stream_lag_seconds", "The greatest lag of a stream that is running or failing.", nil, lag.Seconds())
}
