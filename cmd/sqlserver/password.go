package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/emberhouse/emberhouse/session/folder"
)

func passwordCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "password USER",
		Short:   "Reset a lost password while the server is stopped",
		Long:    "Gives a user a new password, which it asks for or reads as a line of standard input.",
		Example: "  sqlserver password postgres --data /srv/warehouse",
		Args:    oneArgument,
	}
	loader := withOptions(command, "data", "warehouse", "config")
	command.RunE = func(command *cobra.Command, args []string) error {
		options, err := loader.Load(os.Getenv)
		if err != nil {
			return err
		}
		password, err := readPassword()
		if err != nil {
			return err
		}
		if err := folder.ResetPassword(command.Context(), options, args[0], password); err != nil {
			return err
		}
		fmt.Printf("The password of %s has been changed.\n", args[0])
		return nil
	}
	return command
}

// readPassword takes a line of standard input, because other users of the machine can see arguments.
func readPassword() (string, error) {
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		fmt.Fprint(os.Stderr, "New password: ")
		defer fmt.Fprintln(os.Stderr)
		typed, err := term.ReadPassword(input)
		return string(typed), err
	}
	line, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.TrimRight(line, "\r\n"), err
}
