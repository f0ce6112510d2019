package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/emberhouse/emberhouse/sql/filename"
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
		advice = fileAdvice(given)
	case strings.ContainsAny(given, " \n") || strings.EqualFold(given, "select"):
		// The text is not repeated, as it may hold a password.
		return errors.New("to run SQL, put it in quotes after the command sql, as in: sqlserver sql 'SELECT 1'")
	case given == "serve" || given == "start" || given == "server":
		advice = "To start the server, run sqlserver with no command"
	case given == "version":
		advice = "Did you mean: sqlserver --version"
	case len(guesses) > 0:
		advice = "Did you mean: sqlserver " + guesses[0]
	}
	return fmt.Errorf("unknown command %q\n%s", given, advice)
}

// fileAdvice says how to use a file that was given in the place of a command or of SQL.
func fileAdvice(path string) string {
	if format := filename.EndingOf(path).Format(); format != "" {
		return fmt.Sprintf(`To query that file, run: sqlserver sql "SELECT * FROM read_%s('PATH')"`, format)
	}
	return "To run a file of SQL, use: sqlserver sql -f " + shellQuote(path)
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

var errCommentAsFlag = errors.New("a text that starts with a comment looks like a flag, so put -- before it, as in: sqlserver sql -- 'TEXT'")

// explainFlag says what to do about a flag that was refused.
func explainFlag(command *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if strings.ContainsAny(unknown.GetSpecifiedName(), " \n") {
			return errCommentAsFlag
		}
		for _, other := range flagsElsewhere {
			if slices.Contains(strings.Fields(other.names), unknown.GetSpecifiedName()) {
				return fmt.Errorf("%w\n%s", err, other.advice)
			}
		}
	}
	return fmt.Errorf("%w\nRun '%s --help' for the options", err, command.CommandPath())
}
