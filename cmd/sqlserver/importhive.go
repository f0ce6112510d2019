package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/client"
	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/render"
)

func importHiveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import-hive",
		Short: "Register a Hive metastore's tables and views as our own",
		Long: `Registers each table in place as an external table, and each view as a view, under its own name. No file is copied, and
the metastore is only read. It lists what it imported, and each refusal with a remedy. Run it again to take up changes.

If a server holds the data folder the work is done there, under that server's --allow-path.`,
		Example: `  sqlserver import-hive --hive-metastore thrift://metastore:9083 --allow-path s3://lake/warehouse --dry-run`,
		Args:    cobra.NoArgs,
	}
	isDry := command.Flags().Bool("dry-run", false, "Lists what would be done, and changes nothing.")
	format := command.Flags().StringP("format", "o", "table", "The `FORMAT` of the list: table, csv or json.")
	readTarget := withTarget(command)
	command.RunE = func(*cobra.Command, []string) error {
		target, err := readTarget()
		if err != nil {
			return err
		}
		return importHive(target, *format, *isDry)
	}
	return command
}

func importHive(target client.Target, format string, isDry bool) (err error) {
	out, err := render.New(format, os.Stdout)
	if err != nil {
		return err
	}
	statement := "IMPORT HIVE"
	if url := target.Options.HiveMetastore; url != "" {
		statement += " FROM '" + strings.ReplaceAll(url, "'", "''") + "'"
	}
	if isDry {
		statement += " DRY RUN"
	}
	target.MayCreate, target.Settings["dialect"] = !isDry, "postgres"
	ctx := untilSignalled()
	connection, err := client.Connect(ctx, target)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, connection.Close()) }()
	return connection.Run(ctx, client.Script{Text: statement}, out)
}
