package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/client"
)

// withTarget gives a command the flags that say where its statements run, and returns what reads them.
func withTarget(command *cobra.Command) func() (client.Target, error) {
	url := command.Flags().String("connect", "", "The `URL` of a server, such as postgres://etl@host:5432/spark. PGPASSWORD or ~/.pgpass has the password.")
	user := command.Flags().StringP("user", "U", "", "The `NAME` to run as, in place of postgres. Through a server, PGPASSWORD or ~/.pgpass has the password.")
	loader := withOptions(command, "data", "warehouse", "allow-path", "hive-metastore", "memory", "demo", "set", "config")
	return func() (client.Target, error) {
		options, err := loadForEngine(loader)
		if err != nil {
			return client.Target{}, err
		}
		if !loader.Flags.Changed("slow-query") {
			options.Logging.SlowQuery = 0 // Its user is watching.
		}
		if !loader.Flags.Changed("allow-path") {
			options.AllowPaths = []string{"/"} // With no server, the only client is the user whose files these are.
		}
		target := client.Target{URL: *url, User: *user, Options: options, Remarks: os.Stderr, Settings: map[string]string{},
			MayCreate: loader.Flags.Changed("data"), NamesWarehouse: loader.Flags.Changed("warehouse")}
		for _, setting := range options.Settings.Changed() {
			target.Settings[setting.Name] = setting.Text
		}
		return target, nil
	}
}
