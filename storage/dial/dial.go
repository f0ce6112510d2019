// Package dial makes connections that cannot hang.
package dial

import (
	"context"
	"net"
	"time"
)

// HadoopSilence is what Hadoop's own clients allow.
const HadoopSilence = time.Minute

// Impatiently connects to a TCP address. A read or a write fails once nothing has passed either way for a time.
func Impatiently(ctx context.Context, address string, silence time.Duration) (net.Conn, error) {
	opened, err := (&net.Dialer{Timeout: silence}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return impatient{opened, silence}, nil
}

// impatient ignores a failure to set its deadline, which the call that follows reports.
type impatient struct {
	net.Conn
	silence time.Duration
}

func (c impatient) Read(out []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence))
	return c.Conn.Read(out)
}

func (c impatient) Write(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence))
	return c.Conn.Write(data)
}

// Until is for Hadoop's services, whose calls take no context: it closes the connection when the context ends.
func Until(ctx context.Context, address string) (net.Conn, error) {
	opened, err := Impatiently(ctx, address, HadoopSilence)
	if err != nil {
		return nil, err
	}
	return watched{opened, context.AfterFunc(ctx, func() { _ = opened.Close() })}, nil
}

type watched struct {
	net.Conn
	stopWatching func() bool
}

func (c watched) Close() error {
	c.stopWatching()
	return c.Conn.Close()
}
