package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/emberhouse/emberhouse/session/folder"
)

func backupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "backup DEST",
		Short: "Copy a data folder, even while a server uses it",
		Long: `Copies one snapshot of a data folder into the new folder DEST, which is a data folder by itself.
Give it the options that the server was given. The files of external tables are not copied.`,
		Example: "  sqlserver backup /backups/monday --data /srv/warehouse",
		Args:    oneArgument,
	}
	loader := withOptions(command, "data", "warehouse", "config")
	command.RunE = func(_ *cobra.Command, args []string) error {
		options, err := loader.Load(os.Getenv)
		if err != nil {
			return err
		}
		if err := folder.Backup(untilSignalled(), options, args[0]); err != nil {
			return err
		}
		fmt.Printf("Backed up %s. To use the copy: sqlserver --data %s\n", options.Data, args[0])
		return nil
	}
	return command
}
