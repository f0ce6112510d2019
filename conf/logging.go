package conf

import (
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/spf13/pflag"
)

// Logging says what a server logs, and how.
type Logging struct {
	Format string
	Level  slog.Level
	// SlowQuery is the time from which a statement is logged. Zero means never.
	SlowQuery time.Duration
}

func (l *Logging) declareFlags(flags *pflag.FlagSet) {
	flags.StringVar(&l.Format, "log-format", "text", "The `FORMAT` of the log on standard error: text or json.")
	flags.TextVar(&l.Level, "log-level", slog.LevelInfo, "The least severe `LEVEL` that is logged: debug, info, warn or error.")
	flags.DurationVar(&l.SlowQuery, "slow-query", 10*time.Second, "Statements that take this `TIME` or longer are logged. 0 logs none.")
}

func (l *Logging) check() error {
	if l.Format != "text" && l.Format != "json" {
		return fmt.Errorf("--log-format %s: want text or json", l.Format)
	}
	return nil
}

// Logger returns a logger in the chosen format.
func (l *Logging) Logger(out io.Writer) *slog.Logger {
	if l.Format == "json" {
		return slog.New(slog.NewJSONHandler(out, &slog.HandlerOptions{Level: l.Level}))
	}
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: l.Level}))
}
