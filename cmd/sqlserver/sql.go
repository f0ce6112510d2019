package main

import (
	"cmp"
	"context"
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
	file, format, dialect   string
	variables, hiveSettings []string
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
	flags.StringVar(&own.dialect, "dialect", "", "The `DIALECT`: postgres or spark. The default is spark with --hivevar, --hiveconf or a .hql file, and otherwise postgres.")
	flags.StringArrayVar(&own.variables, "hivevar", nil, "A `NAME=VALUE` for ${NAME} and ${hivevar:NAME}. Repeatable.")
	flags.StringArrayVar(&own.hiveSettings, "hiveconf", nil, "A `NAME=VALUE` setting of Hive's, or one for ${hiveconf:NAME}. Repeatable.")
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
	if err := f.chooseDialect(target.Settings); err != nil {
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
	if err := errors.Join(assign(ctx, connection, "--hiveconf", "", f.hiveSettings), assign(ctx, connection, "--hivevar", "hivevar:", f.variables)); err != nil {
		return err
	}
	return connection.Run(ctx, script, out)
}

// chooseDialect leaves the choice to the server if nothing points to one.
func (f *sqlFlags) chooseDialect(settings map[string]string) error {
	hasVariables := len(f.variables)+len(f.hiveSettings) > 0
	isHiveFile := slices.Contains([]string{".hql", ".q"}, strings.ToLower(filepath.Ext(f.file)))
	switch dialect := strings.ToLower(cmp.Or(f.dialect, settings["dialect"])); {
	case dialect == "postgres" && hasVariables:
		return errors.New("a Hive variable needs --dialect spark: only that dialect replaces ${NAME}")
	case dialect == "postgres" || dialect == "spark":
		settings["dialect"] = dialect
	case dialect != "":
		return fmt.Errorf("--dialect %s: want postgres or spark", f.dialect)
	case hasVariables || isHiveFile:
		settings["dialect"] = "spark"
	}
	return nil
}

// assign sets what a flag gave as NAME=VALUE, each name under a prefix.
func assign(ctx context.Context, connection *client.Connection, flag, prefix string, assignments []string) error {
	for _, assignment := range assignments {
		name, value, found := strings.Cut(assignment, "=")
		if !found || name == "" {
			return fmt.Errorf("%s %s: want NAME=VALUE", flag, assignment)
		}
		if err := connection.ExecParams(ctx, "SELECT set_config($1, $2, false)", [][]byte{[]byte(prefix + name), []byte(value)}, nil, nil, nil).Read().Err; err != nil {
			return fmt.Errorf("%s %s: %w", flag, name, err)
		}
	}
	return nil
}

func (f *sqlFlags) script(args []string) (client.Script, error) {
	switch {
	case len(args) == 1 && f.file == "":
		if file, err := os.Stat(args[0]); err == nil && !file.IsDir() && filepath.Ext(args[0]) != "" {
			return client.Script{}, fmt.Errorf("%q is a file, and not SQL\n%s", args[0], fileAdvice(args[0]))
		}
		return client.Script{Text: args[0], Data: os.Stdin}, nil
	case len(args) > 0 || f.file == "":
		return client.Script{}, errors.New(`give one quoted text or one file, as in: sqlserver sql 'SELECT 1', or: sqlserver sql -f job.sql, where - is standard input`)
	case f.file == "-":
		text, err := io.ReadAll(os.Stdin)
		return client.Script{Name: "<stdin>", Text: string(text)}, err
	}
	text, err := os.ReadFile(f.file)
	return client.Script{Name: f.file, Text: string(text)}, err
}
