package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/client"
	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/render"
)

// sqlFlags are those that only "sqlserver sql" has.
type sqlFlags struct {
	file, format, dialect string
	variables             []string
}

func sqlCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sql {QUERY | -f FILE}",
		Short: "Run SQL, with no server or through the running one",
		Long: `Runs statements one by one, and stops with status 1 at the first error. Each commits by itself, unless after BEGIN.

If a server holds the data folder they go through it, and otherwise they run in this process.
If there is no data folder and --data names none, tables last only as long as the command.`,
		Example: `  sqlserver sql "SELECT city, count(*) FROM read_csv('people.csv') GROUP BY 1"
  sqlserver sql --demo --format json "SELECT * FROM demo.users LIMIT 3"
  sqlserver sql "COPY (SELECT * FROM read_json('logs/*.json')) TO 'logs.parquet'"
  sqlserver sql --data /srv/warehouse -f nightly.hql --hivevar day=2025-03-01`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var own sqlFlags
	flags := command.Flags()
	flags.StringVarP(&own.file, "file", "f", "", "A `FILE` of statements, or - for standard input.")
	flags.StringVarP(&own.format, "format", "o", "table", "The `FORMAT` of rows: table, csv or json.")
	flags.StringVar(&own.dialect, "dialect", "", "The `DIALECT`: postgres or spark. The default is spark with --hivevar or a .hql file, and otherwise postgres.")
	flags.StringArrayVar(&own.variables, "hivevar", nil, "A `NAME=VALUE` for ${NAME} and ${hivevar:NAME}. Repeatable.")
	completeWith(command, "format", render.Formats...)
	completeWith(command, "dialect", "postgres", "spark")
	readTarget := withTarget(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		target, err := readTarget()
		if err != nil {
			return err
		}
		return own.run(target, args)
	}
	return command
}

func completeWith(command *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *sqlFlags) run(target client.Target, args []string) (err error) {
	out, err := render.New(f.format, os.Stdout)
	if err != nil {
		return err
	}
	if err := f.addSettings(target.Settings); err != nil {
		return err
	}
	script, err := f.script(args)
	if err != nil {
		return err
	}
	target.ShowsProgress = isTerminal(os.Stderr)
	ctx := untilSignalled()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // A closed pipe is then an error, after which the engine still closes.
	connection, err := client.Connect(ctx, target)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, connection.Close()) }()
	return connection.Run(ctx, script, out)
}

func (f *sqlFlags) addSettings(settings map[string]string) error {
	dialect := strings.ToLower(f.dialect)
	isHiveFile := slices.Contains([]string{".hql", ".q"}, strings.ToLower(filepath.Ext(f.file)))
	switch {
	case dialect == "" && (isHiveFile || len(f.variables) > 0):
		dialect = "spark"
	case dialect == "postgres" && len(f.variables) > 0:
		return errors.New("--hivevar needs --dialect spark: only that dialect replaces ${variables}")
	case dialect != "" && dialect != "postgres" && dialect != "spark":
		return fmt.Errorf("--dialect %s: want postgres or spark", f.dialect)
	}
	if dialect != "" {
		settings["dialect"] = dialect
	}
	for _, assignment := range f.variables {
		name, value, found := strings.Cut(assignment, "=")
		if !found || name == "" {
			return fmt.Errorf("--hivevar %s: want NAME=VALUE", assignment)
		}
		settings["hivevar:"+name] = value
	}
	return nil
}

func (f *sqlFlags) script(args []string) (client.Script, error) {
	switch {
	case len(args) == 1 && f.file == "":
		return client.Script{Text: args[0], Data: os.Stdin}, nil
	case len(args) > 0 || f.file == "":
		return client.Script{}, errors.New(`give one quoted text or one file, as in: sqlserver sql 'SELECT 1', or: sqlserver sql -f job.sql`)
	case f.file == "-":
		text, err := io.ReadAll(os.Stdin)
		return client.Script{Name: "<stdin>", Text: string(text)}, err
	}
	text, err := os.ReadFile(f.file)
	return client.Script{Name: f.file, Text: string(text)}, err
}
