package wire

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"syscall"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session"
)

// Private serves an engine to its own process, so that a client needs one code path with a server or
// without. It listens nowhere, and asks for no password: who holds the engine holds its data folder.
type Private struct {
	server  *Server
	life    context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// NewPrivate returns a server that the caller closes before the engine.
func NewPrivate(engine *session.Engine, options *conf.Options) *Private {
	p := &Private{server: newServer(engine, options.MaxConnections)}
	p.server.isPrivate = true
	p.life, p.stop = context.WithCancel(context.Background())
	return p
}

// Dial returns a new connection to the server, whatever address it is given.
func (p *Private) Dial(context.Context, string, string) (net.Conn, error) {
	// Unlike net.Pipe, sockets have buffers, so both ends may write at once.
	syscall.ForkLock.RLock() // No child process may inherit one before it is closed.
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	client, clientErr := socketOf(pair[0])
	served, servedErr := socketOf(pair[1])
	if err := errors.Join(clientErr, servedErr); err != nil {
		return nil, err
	}
	p.running.Go(func() { newConnection(p.server, served).serve(p.life) })
	return client, nil
}

func socketOf(descriptor int) (net.Conn, error) {
	file := os.NewFile(uintptr(descriptor), "socket")
	defer file.Close()
	return net.FileConn(file)
}

// Close ends every connection, and waits for their transactions to roll back.
func (p *Private) Close() {
	p.stop()
	p.running.Wait()
}
