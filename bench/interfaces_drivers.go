package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// These programs do jobs through a driver, and time them. They are found from the bench folder.
var (
	jdbcProgram = []string{"java", "-XX:+UseSerialGC", "-Duser.timezone=UTC", "-cp", "/usr/share/java/postgresql.jar", "interfaces/ThroughJdbc.java"}
	odbcProgram = []string{"/usr/bin/python3", "interfaces/through_odbc.py"}
)

// driverClient talks to such a program in lines of tab-separated fields.
//
// A request is the action, the count, whether to run in a transaction, whether to check the answer, the number of rows
// of arguments and the text, and then a line for each of those rows. The reply is the nanoseconds, and the digest.
type driverClient struct {
	requests io.Writer
	replies  *bufio.Reader
}

func (d *doorways) startDriver(ctx context.Context, program []string, config *pgconn.Config) (client, error) {
	command := exec.CommandContext(ctx, program[0], program[1:]...)
	command.Args = append(command.Args, config.Host, strconv.Itoa(int(config.Port)), config.Database, config.User, config.RuntimeParams["search_path"])
	command.Env, command.Stderr = append(os.Environ(), "PGPASSWORD="+config.Password), os.Stderr
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	d.closers = append(d.closers, func() {
		_ = requests.Close()
		_ = command.Wait() // It reports its own failures on standard error.
	})
	return &driverClient{requests, bufio.NewReader(replies)}, nil
}

func (c *driverClient) do(_ context.Context, j job) (elapsed time.Duration, err error) {
	var request strings.Builder
	fmt.Fprintf(&request, "%s\t%d\t%t\t%t\t%d\t%s\n", j.action, j.count, j.inTransaction, j.answer != nil, len(j.arguments), strings.Join(strings.Fields(j.text), " "))
	for _, row := range j.arguments {
		request.WriteString(strings.Join(row, "\t") + "\n")
	}
	if _, err := io.WriteString(c.requests, request.String()); err != nil {
		return 0, err
	}
	var answer digest
	if _, err := fmt.Fscanln(c.replies, &elapsed, &answer.rows, &answer.checksum); err != nil {
		return 0, fmt.Errorf("the driver's program failed: %w", err)
	}
	if j.answer != nil {
		*j.answer = answer
	}
	return elapsed, nil
}
