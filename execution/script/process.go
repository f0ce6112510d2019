package script

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// inherited are the only variables of the server's environment that a command sees. The others may hold passwords and keys.
var inherited = []string{"PATH", "LANG", "LC_ALL", "TZ", "TMPDIR"}

// A process is a command with a goroutine on each of its pipes.
type process struct {
	command string
	kill    context.CancelFunc
	// input takes lines, and then nil. Both it and output are unbuffered.
	input, output chan []byte
	// ended is closed once all output has been taken and the command has exited. It guards err.
	ended chan struct{}
	err   error
}

func (p *process) isRunning() bool { return p.kill != nil }

func (p *process) start(ctx context.Context) error {
	ctx, kill := context.WithCancel(ctx)
	command, complaints := newCommand(ctx, p.command), &tail{}
	command.Stderr = complaints
	stdin, inputErr := command.StdinPipe()
	stdout, outputErr := command.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, command.Start()); err != nil {
		kill()
		return sqlerr.New(sqlerr.ExternalRoutineException, "the script could not be started: %w", err)
	}
	p.kill, p.input, p.output, p.ended = kill, make(chan []byte), make(chan []byte), make(chan struct{})
	context.AfterFunc(ctx, func() { _ = stdout.Close() }) // A process that left the group may hold the other end.
	go p.write(ctx, stdin)
	go func() {
		defer close(p.ended)
		defer sqlerr.Recover(&p.err)
		readErr := p.read(ctx, stdout)
		if readErr != nil {
			_ = command.Cancel() // It fails only if the group is gone.
		}
		exitErr := complaints.explain(command.Wait())
		p.err = cmp.Or(ctx.Err(), readErr, exitErr)
	}()
	return nil
}

// newCommand puts the command in a process group of its own, so that all of a pipeline is killed with it.
func newCommand(ctx context.Context, text string) *exec.Cmd {
	command := exec.CommandContext(ctx, "bash", "-c", text) //nolint:gosec // Running a superuser's command is the purpose.
	command.Env = []string{}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	return command
}

// close kills the command if it has not ended, and waits until it has.
func (p *process) close() {
	if p.isRunning() {
		p.kill()
		<-p.ended
	}
}

// write drops what the command does not read, as head does not. Its exit status says whether it failed.
func (p *process) write(ctx context.Context, stdin io.WriteCloser) {
	defer stdin.Close()
	for {
		select {
		case lines := <-p.input:
			if lines == nil {
				return
			}
			_, _ = stdin.Write(lines)
		case <-ctx.Done():
			return
		}
	}
}

// read sends on the command's output, in chunks of whole lines.
func (p *process) read(ctx context.Context, stdout io.Reader) error {
	const usualChunk = 64 << 10
	chunks := bufio.NewScanner(stdout)
	chunks.Buffer(make([]byte, usualChunk), maxLineBytes)
	chunks.Split(wholeLines())
	for chunks.Scan() {
		select {
		case p.output <- bytes.Clone(chunks.Bytes()):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if errors.Is(chunks.Err(), bufio.ErrTooLong) {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "the script wrote a line of more than %d MiB", maxLineBytes>>20)
	}
	return chunks.Err()
}

const maxLineBytes = 64 << 20

// wholeLines cuts after the last line feed. It remembers how far it has looked, so that a long line is searched once.
func wholeLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEnd bool) (int, []byte, error) {
		end := searched + bytes.LastIndexByte(data[searched:], '\n') + 1
		if atEnd {
			end = len(data)
		} else if end == searched {
			end = 0
		}
		if searched = len(data) - end; end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	}
}

// A tail keeps the end of what a command writes to its standard error.
type tail struct{ last []byte }

func (t *tail) Write(data []byte) (int, error) {
	const keptBytes = 2 << 10
	t.last = append(t.last, data...)
	t.last = t.last[max(0, len(t.last)-keptBytes):]
	return len(data), nil
}

func (t *tail) explain(exit error) error {
	if exit == nil || errors.Is(exit, exec.ErrWaitDelay) {
		return nil
	}
	said := strings.ToValidUTF8(strings.ReplaceAll(string(t.last), "\x00", ""), "")
	return sqlerr.New(sqlerr.ExternalRoutineException, "the script failed: %w", exit).WithDetail("%s", strings.TrimSpace(said))
}
