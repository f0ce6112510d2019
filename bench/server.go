package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const startTimeout = 30 * time.Second

// A server is a sqlserver process that the benchmark owns.
type server struct {
	binary, dataFolder, allowedPath, password string
	port                                      int
	process                                   *os.Process
	exited                                    chan struct{}
	// flags are added to those that every server gets.
	flags []string
	// variables, if set, are its whole environment.
	variables []string
}

// newServer prepares a server under scratch, building the binary unless the options name one.
func newServer(ctx context.Context, opts options, data dataSet, scratch string) (*server, error) {
	s := &server{binary: opts.binary, dataFolder: filepath.Join(scratch, "data"), allowedPath: data.folder, password: rand.Text(), port: opts.port}
	if s.binary != "" {
		return s, nil
	}
	s.binary = filepath.Join(scratch, "sqlserver")
	build := exec.CommandContext(ctx, "go", "build", "-C", "..", "-o", s.binary, "./cmd/sqlserver")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the server (run from the bench folder, or pass --binary): %w\n%s", err, output)
	}
	return s, nil
}

func (s *server) url() string {
	return fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%d/postgres?sslmode=disable", s.password, s.port)
}

// start runs the process and returns once it accepts a login.
func (s *server) start(ctx context.Context) error {
	command := exec.CommandContext(ctx, s.binary, "--data", s.dataFolder, "--allow-path", s.allowedPath,
		"--listen", fmt.Sprintf("127.0.0.1:%d", s.port), "--http", fmt.Sprintf("127.0.0.1:%d", s.port+1))
	command.Args = append(command.Args, s.flags...)
	if command.Env = slices.Clip(s.variables); s.variables == nil {
		command.Env = os.Environ()
	}
	command.Env = append(command.Env, "SQLSERVER_PASSWORD="+s.password)
	command.Stderr = os.Stderr
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = command.Process, exited
	go func() {
		_ = command.Wait() // The server reports its own failures on standard error.
		close(exited)
	}()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		conn, err := pgconn.Connect(ctx, s.url())
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-exited:
			return errors.New("the server exited while starting")
		case <-ctx.Done():
			return fmt.Errorf("the server did not start: %w", err)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// kill ends the process as a crash would.
func (s *server) kill() {
	if s.process != nil {
		_ = s.process.Kill() // It fails only if the process has already gone.
		<-s.exited
	}
}
