package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/wire"
)

// runtimeAllowance is memory for what the budget does not count: plans, connections and the runtime itself.
const runtimeAllowance = 40 << 20

func serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sqlserver",
		Short: "Spark SQL in one binary, behind the PostgreSQL protocol",
		Long: `Emberhouse: Spark SQL in one binary, behind the PostgreSQL protocol.

With no command it serves a data folder, and prints how to connect with psql, JDBC, ODBC and a browser.
Database postgres speaks PostgreSQL's dialect and database spark speaks Spark's. Both show the same tables.

The first user is postgres. Its password is SQLSERVER_PASSWORD, or else a random one that is kept in the data folder.
Each option is also a variable: --allow-path is SQLSERVER_ALLOW_PATH.`,
		Example: `  sqlserver --demo                                      # serve a generated shop to try things on
  sqlserver --data /srv/warehouse --allow-path /srv/in  # serve your own tables and files
  sqlserver sql "SELECT * FROM read_csv('sales.csv')"   # query a file with no server
  sqlserver sql -f nightly.hql --hivevar day=2025-03-01 # run a Hive script`,
	}
	loader := withOptions(command)
	command.RunE = func(_ *cobra.Command, _ []string) error {
		options, err := loadForEngine(loader)
		if err != nil {
			return err
		}
		return serve(untilSignalled(), options)
	}
	return command
}

// loadForEngine loads the options of a process that may run an engine, and readies the process for that.
func loadForEngine(loader *conf.Loader) (*conf.Options, error) {
	options, err := loader.Load(os.Getenv)
	if err != nil {
		return nil, err
	}
	slog.SetDefault(options.Logging.Logger(os.Stderr))
	debug.SetMemoryLimit(options.Memory + options.Memory/8 + runtimeAllowance)
	return options, nil
}

func serve(ctx context.Context, options *conf.Options) (err error) {
	engine, err := session.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	server, err := wire.Listen(engine, options)
	if err != nil {
		return err
	}
	if options.Demo {
		debug.FreeOSMemory() // What generating the data took.
	}
	fmt.Print(banner(options, engine, server, isTerminal(os.Stdout)))
	slog.Debug("ready", "listen", server.Address().String(), "http", server.HTTPAddress().String(), "data", options.Data)
	serving, stop := context.WithCancel(context.Background())
	context.AfterFunc(ctx, func() {
		defer stop()
		if errors.Is(context.Cause(ctx), signalled{syscall.SIGTERM}) { // Who presses Ctrl-C does not want to wait.
			drain(server, options.Drain)
		}
	})
	server.Serve(serving)
	return nil
}

func drain(server *wire.Server, limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	slog.Info("draining", "seconds", limit.Seconds())
	if server.Drain(ctx) != nil {
		slog.Warn("stopping work that did not finish in time")
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
