// Command sqlserver serves a warehouse over the PostgreSQL protocol, and runs SQL from the command line.
//
// Each subcommand has a file. Start reading at serve.go.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/emberhouse/emberhouse/conf"
)

func main() {
	root := serveCommand()
	root.AddCommand(sqlCommand(), importHiveCommand(), backupCommand(), passwordCommand())
	root.Version = version()
	root.SetVersionTemplate("{{.Version}}\n")
	root.SilenceUsage, root.SilenceErrors = true, true
	root.Args, root.SuggestionsMinimumDistance = noArguments, 2
	root.SetFlagErrorFunc(explainFlag)
	if err := root.Execute(); err != nil {
		if !errors.Is(err, syscall.EPIPE) { // A reader such as head has seen enough.
			fmt.Fprintln(os.Stderr, "sqlserver:", err)
		}
		os.Exit(1)
	}
}

// signalled is why the context of [untilSignalled] ended.
type signalled struct{ os.Signal }

func (s signalled) Error() string { return s.String() }

// untilSignalled returns a context that the first signal ends. A second ends the process at once.
func untilSignalled() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		received := <-signals
		signal.Stop(signals)
		cancel(signalled{received})
	}()
	return ctx
}

// withOptions gives a command the server's options. It takes them all, so that one set of arguments
// serves every command, but if some are named its help shows only those.
func withOptions(command *cobra.Command, shown ...string) *conf.Loader {
	loader := conf.NewLoader()
	loader.Flags.VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = flag.Hidden || len(shown) > 0 && !slices.Contains(shown, flag.Name)
	})
	command.Flags().SortFlags = false
	command.Flags().AddFlagSet(loader.Flags)
	return loader
}

// oneArgument is for a command whose Use names its only argument.
func oneArgument(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("usage: %s", command.UseLine())
	}
	return nil
}
