package outside

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// unprivileged is a server that refuses to run as root. It has a folder of its own, since another user cannot reach into a test's.
type unprivileged struct {
	// Port is where it listens on 127.0.0.1.
	Port   string
	folder string
	user   *syscall.Credential
	daemon *Daemon
}

func newUnprivileged(name string) (*unprivileged, error) {
	ports, err := freePorts(1)
	if err != nil {
		return nil, err
	}
	u := &unprivileged{Port: ports[0]}
	if u.folder, err = os.MkdirTemp("", name); err != nil || os.Getuid() != 0 {
		return u, err
	}
	const nobody = 65534
	u.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	return u, os.Chown(u.folder, nobody, nobody)
}

func (u *unprivileged) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir, command.SysProcAttr = u.folder, &syscall.SysProcAttr{Credential: u.user}
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.folder, "TZ=UTC"}
	return command
}

// prepare runs a program that makes the server's files.
func (u *unprivileged) prepare(program string, arguments ...string) error {
	if log, err := u.command(program, arguments...).CombinedOutput(); err != nil {
		u.Stop()
		return fmt.Errorf("%s: %w\n%s", program, err, log)
	}
	return nil
}

// start runs the server, and waits until it is ready.
func (u *unprivileged) start(ctx context.Context, server *exec.Cmd, isReady func() error) (err error) {
	if u.daemon, err = startDaemon(ctx, server, isReady); err != nil {
		u.Stop()
	}
	return err
}

// Stop ends the server, and deletes its files.
func (u *unprivileged) Stop() {
	if u.daemon != nil {
		u.daemon.Stop()
	}
	_ = os.RemoveAll(u.folder) // It is a temporary one.
}
