package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// commandClient starts a program for each job, with no server. The time is that of the whole process.
type commandClient struct {
	// arguments returns the command line that runs the statements of standard input, and prints rows in a format.
	arguments func(format string) []string
	output    string
}

func (d *doorways) openCommands(binary string) (*doorway, error) {
	duck, err := exec.LookPath("duckdb")
	if err != nil {
		return nil, fmt.Errorf("DuckDB's own command is the peer: %w", err)
	}
	ours := commandClient{output: d.path("output"), arguments: func(format string) []string {
		return []string{binary, "sql", "--data", d.path("command-data"), "--allow-path", d.scratch, "--format", format, "--file", "-"}
	}}
	theirs := commandClient{output: ours.output, arguments: func(format string) []string {
		return []string{duck, "-bail", "-" + format, d.path("command.duckdb")}
	}}
	return d.between(ours, "DuckDB", theirs)
}

// The two programs lay rows out differently, so it is the numbers in them that are compared.
var printedNumber, rowCount = regexp.MustCompile(`\b\d+(\.\d+)?`), regexp.MustCompile(`\(\d+ rows?\)`)

func (c commandClient) do(ctx context.Context, j job) (time.Duration, error) {
	output, err := os.Create(c.output)
	if err != nil {
		return 0, err
	}
	defer output.Close()
	var remarks bytes.Buffer
	arguments := c.arguments(cmp.Or(j.format, "csv"))
	command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(j.text+";\n"), output, &remarks
	elapsed, err := timeOf(command.Run)
	if err != nil {
		return 0, fmt.Errorf("%w: %s", err, &remarks)
	}
	if j.answer == nil {
		return elapsed, nil
	}
	printed, err := os.ReadFile(c.output)
	for line := range strings.Lines(string(printed)) {
		if numbers := printedNumber.FindAllString(line, -1); numbers != nil && !rowCount.MatchString(line) {
			j.answer.add(numbers...)
		}
	}
	return elapsed, err
}
