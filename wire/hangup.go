package wire

import (
	"net"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const hangUpCheckInterval = 200 * time.Millisecond

var errClientGone = sqlerr.New(sqlerr.ConnectionFailure, "connection to client lost")

// endAbandonedSessions stops the statements of clients that have gone. Nobody reads a socket while its
// statement runs, and one watcher for all costs a short statement nothing.
func (s *Server) endAbandonedSessions() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, c := range s.loggedIn {
		if c.session.RunningFor() > hangUpCheckInterval && hasHungUp(c.socket) {
			c.session.Terminate(errClientGone)
		}
	}
}

func hasHungUp(socket net.Conn) bool {
	raw, err := socket.(syscall.Conn).SyscallConn()
	if err != nil {
		return true
	}
	watched := []unix.PollFd{{Events: unix.POLLHUP}}
	if runtime.GOOS == "linux" {
		watched[0].Events |= 0x2000 // POLLRDHUP: there, POLLHUP waits for both directions to close.
	}
	err = raw.Control(func(descriptor uintptr) {
		watched[0].Fd = int32(descriptor)
		_, _ = unix.Poll(watched, 0) // After a failure there are no events, and the next check decides.
	})
	return err != nil || watched[0].Revents != 0
}
