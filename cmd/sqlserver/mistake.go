package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// noArguments is for the server, and says what an argument that names no command was probably meant to do.
func noArguments(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	given, advice := args[0], "Run 'sqlserver --help' for the commands"
	file, err := os.Stat(given)
	switch guesses := root.SuggestionsFor(given); {
	case err == nil && file.IsDir():
		advice = "To serve that data folder, run: sqlserver --data " + shellQuote(given)
	case err == nil:
		advice = fmt.Sprintf("To run a file of SQL, use: sqlserver sql -f %s\nTo query a data file, use: sqlserver sql \"SELECT * FROM read_csv('PATH')\"", shellQuote(given))
	case strings.ContainsAny(given, " \n") || strings.EqualFold(given, "select"):
		// The text is not repeated, as it may hold a password.
		return errors.New("to run SQL, put it in quotes after the command sql, as in: sqlserver sql 'SELECT 1'")
	case given == "serve" || given == "start" || given == "server":
		advice = "To start the server, run sqlserver with no command"
	case len(guesses) > 0:
		advice = "Did you mean: sqlserver " + guesses[0]
	}
	return fmt.Errorf("unknown command %q\n%s", given, advice)
}

// flagsElsewhere are those of psql, hive, beeline, spark-sql and duckdb, with what does their job here.
var flagsElsewhere = []struct{ names, advice string }{
	{"c e command query", "Give the SQL with no flag, as in: sqlserver sql 'SELECT 1'"},
	{"f file", "To run a file of SQL, use: sqlserver sql -f FILE"},
	{"p port host", "A server takes --listen HOST:PORT, and sqlserver sql takes --connect postgres://USER@HOST:PORT/DATABASE"},
	{"d database dbname", "Start the SQL with USE SCHEMA_NAME, or choose the dialect with sqlserver sql --dialect"},
	{"conf", "Give a setting with --set NAME=VALUE"},
	{"password", "The password goes in the variable SQLSERVER_PASSWORD, or for another user in PGPASSWORD"},
}

// explainFlag says what to do about a flag that was refused.
func explainFlag(command *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		for _, other := range flagsElsewhere {
			if slices.Contains(strings.Fields(other.names), unknown.GetSpecifiedName()) {
				return fmt.Errorf("%w\n%s", err, other.advice)
			}
		}
	}
	return fmt.Errorf("%w\nRun '%s --help' for the options", err, command.CommandPath())
}
