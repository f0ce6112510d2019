// Package connect is a client of Spark Connect, the gRPC service of a Spark cluster's driver.
//
// A [Client] opens a [Session] with some settings, which runs each [Plan] as an [Operation]. Results come as
// Arrow streams, no faster than they are taken. Errors have a SQLSTATE.
//
// Start reading at [Session.Run].
package connect

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
)

const (
	defaultPort = "15002"
	// maxResponse is twice the largest batch of rows that Spark sends by default.
	maxResponse = 256 << 20
	// window is how many bytes of an operation's results may arrive before they are asked for.
	window = 4 << 20
	// pingAfter is the shortest interval that a gRPC server allows by default.
	pingAfter = 5 * time.Minute
)

// Client reaches one cluster. It is safe for concurrent use.
type Client struct {
	connection *grpc.ClientConn
	// address is the host and port, and so holds no secret.
	address string
	user    string
	headers metadata.MD
}

// NewClient takes a connection string, such as sc://host:15002/;use_ssl=true;token=secret. It connects when it is first used.
func NewClient(connectionString string) (*Client, error) {
	host, port, parameters, err := parse(connectionString)
	if err != nil {
		return nil, err
	}
	c := &Client{address: net.JoinHostPort(host, port), user: "emberhouse", headers: metadata.MD{}}
	security := insecure.NewCredentials()
	for key, value := range parameters {
		switch key {
		case "use_ssl":
			if value == "true" {
				security = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
			} else if value != "false" {
				return nil, errors.New("use_ssl must be true or false")
			}
		case "token":
			if parameters["use_ssl"] != "true" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
				return nil, errors.New("a token leaves this machine only under TLS: add ;use_ssl=true")
			}
			c.headers.Set("authorization", "Bearer "+value)
		case "user_id":
			c.user = value
		default: // Spark's own clients pass these on to any proxy in between.
			c.headers.Set(key, value)
		}
	}
	retries := grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: 10 * time.Second}
	retries.Backoff.MaxDelay = 2 * time.Second // Statements fail at once until the next try.
	c.connection, err = grpc.NewClient("dns:///"+c.address, grpc.WithTransportCredentials(security), grpc.WithDisableServiceConfig(),
		grpc.WithConnectParams(retries), grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingAfter}),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(16*window),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(verbatim{}), grpc.MaxCallRecvMsgSize(maxResponse)))
	return c, err
}

// parse never quotes the string in an error, since it may hold a token.
func parse(connectionString string) (host, port string, parameters map[string]string, err error) {
	malformed := errors.New("want sc://HOST:PORT, perhaps followed by /;use_ssl=true;token=TOKEN")
	first, rest, _ := strings.Cut(connectionString, ";")
	parsed, err := url.Parse(first)
	if err != nil || parsed.Scheme != "sc" || parsed.Hostname() == "" || parsed.User != nil || parsed.RawQuery != "" || len(parsed.Path) > 1 {
		return "", "", nil, malformed
	}
	parameters = map[string]string{}
	for _, parameter := range strings.FieldsFunc(rest, func(r rune) bool { return r == ';' }) {
		key, value, found := strings.Cut(parameter, "=")
		if parameters[key], err = url.PathUnescape(value); err != nil || !found {
			return "", "", nil, malformed
		}
	}
	return parsed.Hostname(), cmp.Or(parsed.Port(), defaultPort), parameters, nil
}

// Close ends the connection.
func (c *Client) Close() error { return c.connection.Close() }
