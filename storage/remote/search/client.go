package search

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote"
)

// client talks to one node. It uses no proxy of our environment's and follows no redirect, so a password goes nowhere else.
type client struct {
	remote.Source
	base      string
	transport *http.Transport
	// user and password, or else apiKey, may be set.
	user, password, apiKey string
}

func newClient(options *remote.Options) *client {
	options.Ignore("nodes.wan.only", "nodes.discovery", "nodes.client.only", "nodes.data.only")
	address := readAddress(options)
	password, _ := address.User.Password()
	c := &client{user: cmp.Or(options.Text("net.http.auth.user", "user"), address.User.Username()),
		password: cmp.Or(options.Text("net.http.auth.pass", "password"), password), apiKey: options.Text("apiKey")}
	address.User = nil
	c.base = strings.TrimSuffix(address.String(), "/")
	c.Name, c.Patience = c.base, time.Minute
	if text := options.Text("http.timeout"); text != "" {
		var err error
		if c.Patience, err = time.ParseDuration(text); err != nil || c.Patience <= 0 {
			options.Fail("option http.timeout must be a time such as 30s or 2m")
		}
	}
	verify := !options.Flag("net.ssl.cert.allow.self.signed", false)
	c.transport = &http.Transport{TLSClientConfig: options.TLS(address.Hostname(), verify), IdleConnTimeout: 10 * time.Second}
	return c
}

// readAddress returns the first of the nodes, which speaks for its cluster.
func readAddress(options *remote.Options) *url.URL {
	nodes := strings.Split(options.Text("nodes", "url"), ",")
	if slices.ContainsFunc(nodes, secret.Exposes) {
		options.Fail("a password that has punctuation belongs in option password")
	}
	node := nodes[0]
	port, scheme := options.Number("port", 0, math.MaxUint16), "http://"
	if options.Flag("net.ssl", false) {
		scheme = "https://"
	}
	if !strings.Contains(node, "://") {
		const usualPort = 9200
		node, port = scheme+node, cmp.Or(port, usualPort)
	}
	address, err := url.Parse(node)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme+"://" != scheme ||
		address.RawQuery+address.Fragment != "" || strings.Contains(address.Path, "@") {
		options.Fail("option nodes must be HOST:PORT, or a URL that starts with http:// or, as option net.ssl demands, https://")
		return &url.URL{}
	}
	if address.Port() == "" && port != 0 {
		address.Host = net.JoinHostPort(address.Hostname(), fmt.Sprint(port))
	}
	return address
}

// maxReply is the most bytes in one page of documents.
const maxReply = 256 << 20

// call sends a request, whose body may be nil, and returns the reply, which is in a buffer of the caller's.
func (c *client) call(ctx context.Context, method, path string, body object, buffer *bytes.Buffer) (reply jsontext.Value, err error) {
	err = c.Call(ctx, func(ctx context.Context) error {
		response, err := c.send(ctx, method, path, body)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		buffer.Reset()
		if size, err := buffer.ReadFrom(io.LimitReader(response.Body, maxReply+1)); err != nil {
			return err
		} else if size > maxReply {
			return sqlerr.New(sqlerr.ProgramLimitExceeded, "a page is over the limit of 256 MiB").WithHint("Lower option scroll.size.")
		}
		if reply, err = jsontext.Parse(buffer.Bytes()); response.StatusCode != http.StatusOK {
			return refusal(response.Status, reply)
		} else if err != nil || reply.Kind() != jsontext.Object {
			return errors.New("the reply is not a whole JSON object")
		}
		return nil
	})
	return reply, err
}

func (c *client) send(ctx context.Context, method, path string, body object) (*http.Response, error) {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, &encoded)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.apiKey != "" {
		request.Header.Set("Authorization", "ApiKey "+c.apiKey)
	} else if c.user != "" {
		request.SetBasicAuth(c.user, c.password)
	}
	response, err := c.transport.RoundTrip(request)
	if failure := (*net.OpError)(nil); errors.As(err, &failure) && failure.Op == "dial" {
		return nil, sqlerr.New(sqlerr.UnableToConnect, "%s", err)
	}
	return response, err
}

// refusal reads the body of an error, which is missing if it was not JSON.
func refusal(status string, reply jsontext.Value) error {
	cause := member(reply, "error")
	if first := member(cause, "root_cause"); first.Kind() == jsontext.Array && first.Len() > 0 {
		cause = first.Element(0)
	}
	state := sqlerr.RemoteError
	if string(member(cause, "type").Text()) == "index_not_found_exception" {
		state = sqlerr.UndefinedTable
	}
	return sqlerr.New(state, "%s", strings.TrimSuffix(status+": "+string(member(cause, "reason").Text()), ": "))
}

// member follows a path of names, and returns a missing value if it leads nowhere.
func member(v jsontext.Value, path ...string) jsontext.Value {
	for _, name := range path {
		if v.Kind() != jsontext.Object {
			return nil
		}
		v = v.Field([]byte(name))
	}
	return v
}
