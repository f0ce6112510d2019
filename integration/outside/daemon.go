package outside

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// Daemon is a server's process.
type Daemon struct {
	command *exec.Cmd
	ended   chan struct{}
	// stopSignal makes it exit at once.
	stopSignal os.Signal
}

// startDaemon starts a server, which logs to a file in its working folder, and waits until isReady returns nil.
func startDaemon(ctx context.Context, command *exec.Cmd, isReady func() error) (*Daemon, error) {
	const pause, patience, tailBytes = 100 * time.Millisecond, 10 * time.Minute, 4 << 10
	log, err := os.Create(filepath.Join(command.Dir, "server.log"))
	if err != nil {
		return nil, err
	}
	command.Stdout, command.Stderr = log, log
	if err := errors.Join(command.Start(), log.Close()); err != nil {
		return nil, err
	}
	d := &Daemon{command, make(chan struct{}), os.Kill}
	go func() {
		_ = command.Wait() // It ends by being killed, and its log tells of any other end.
		close(d.ended)
	}()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for err = isReady(); err != nil; err = isReady() {
		select {
		case <-time.After(pause):
			continue
		case <-ctx.Done():
		case <-d.ended:
		}
		d.Stop()
		text, _ := os.ReadFile(log.Name()) // Without it, the error says less.
		return nil, fmt.Errorf("%s did not start: %w\n%s", command.Path, err, text[max(0, len(text)-tailBytes):])
	}
	return d, nil
}

// Stop kills the server, and waits for it to end.
func (d *Daemon) Stop() {
	_ = d.command.Process.Signal(d.stopSignal) // It may have ended already.
	<-d.ended
}

// freePorts returns ports of 127.0.0.1 that were free a moment ago. They lie below those that the system hands out for
// port 0, one of which another test's server could take while this one starts, and then be mistaken for it.
func freePorts(count int) (ports []string, err error) {
	const first, end, tries = 20_000, 32_768, 100
	for range tries {
		port := strconv.Itoa(first + rand.IntN(end-first))
		var listener net.Listener
		if listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", port)); err != nil {
			continue
		}
		defer listener.Close() //nolint:errcheck // It only held the port.
		if ports = append(ports, port); len(ports) == count {
			return ports, nil
		}
	}
	return nil, err
}

// accepts returns a test of whether a server is listening.
func accepts(address string) func() error {
	return func() error {
		connection, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return connection.Close()
	}
}
