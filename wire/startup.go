package wire

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const loginTimeout = 30 * time.Second

// The codes that stand in a first message in place of a protocol version.
const (
	cancelRequestCode = 1234<<16 | 5678
	tlsRequestCode    = 1234<<16 | 5679
	gssRequestCode    = 1234<<16 | 5680
)

// logIn takes a connection from its first byte to a checked password.
func (c *connection) logIn(ctx context.Context) (session.Login, error) {
	defer c.server.lobby.leave(c.socket)
	if err := errors.Join(c.socket.SetDeadline(time.Now().Add(loginTimeout)), ctx.Err()); err != nil {
		return session.Login{}, err
	}
	startup, err := c.receiveStartup()
	if err != nil {
		return session.Login{}, err
	}
	if c.server.tls != nil && !c.isEncrypted() {
		return session.Login{}, sqlerr.New(sqlerr.InvalidAuthorization, "this server accepts only TLS connections").
			WithHint("Connect with sslmode=require.")
	}
	parameters, err := c.negotiate(startup)
	if err != nil {
		return session.Login{}, err
	}
	login, err := loginFrom(parameters)
	if err == nil {
		err = c.authenticate(login.User)
	}
	if err != nil {
		return session.Login{}, err
	}
	login.Address, c.in.limit = c.socket.RemoteAddr().String(), messageLimit
	return login, errors.Join(c.socket.SetDeadline(time.Time{}), ctx.Err())
}

// receiveStartup answers requests for encryption until the body of the start-up message comes.
func (c *connection) receiveStartup() ([]byte, error) {
	for {
		body, err := c.in.body()
		if err != nil {
			return nil, err
		}
		if len(body) < 4 {
			return nil, violation("invalid length of startup packet")
		}
		switch code := binary.BigEndian.Uint32(body); {
		case code == cancelRequestCode:
			c.cancelStatement(body)
			return nil, io.EOF
		case code == tlsRequestCode && c.server.tls != nil && !c.isEncrypted():
			err = c.startTLS()
		case code == tlsRequestCode || code == gssRequestCode:
			_, err = c.stream.Write([]byte{'N'})
		default:
			return body, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (c *connection) isEncrypted() bool {
	_, encrypted := c.stream.(*tls.Conn)
	return encrypted
}

func (c *connection) startTLS() error {
	// Bytes sent ahead of the handshake would otherwise pass for encrypted ones.
	if c.in.stream.Buffered() > 0 {
		return violation("received unencrypted data after SSL request")
	}
	if _, err := c.socket.Write([]byte{'S'}); err != nil {
		return err
	}
	encrypted := tls.Server(c.socket, c.server.tls)
	c.stream, c.in.stream = encrypted, bufio.NewReaderSize(encrypted, receiveSize)
	return encrypted.Handshake()
}

func (c *connection) cancelStatement(body []byte) {
	var request pgproto3.CancelRequest
	if request.Decode(body) != nil {
		return
	}
	if target := c.server.find(request.ProcessID); target != nil && subtle.ConstantTimeCompare(target.cancelKey, request.SecretKey) == 1 {
		target.session.Cancel()
	}
}

// negotiate settles on protocol 3.0 or 3.2, which differ only in the length of the cancel key.
func (c *connection) negotiate(body []byte) (parameters map[string]string, err error) {
	asked := binary.BigEndian.Uint32(body)
	if asked>>16 != 3 {
		return nil, sqlerr.Unsupported("frontend protocol %d.%d", asked>>16, asked&0xffff).WithHint("The server speaks 3.0 to 3.2.")
	}
	spoken, keyLength := uint32(pgproto3.ProtocolVersion30), 4
	if asked >= pgproto3.ProtocolVersion32 {
		spoken, keyLength = pgproto3.ProtocolVersion32, 32
	}
	c.cancelKey = make([]byte, keyLength)
	_, _ = rand.Read(c.cancelKey) // It never fails.

	var startup pgproto3.StartupMessage
	binary.BigEndian.PutUint32(body, spoken)
	if err := startup.Decode(body); err != nil {
		return nil, violation("invalid startup packet layout")
	}
	var extensions []string
	_, c.wantsProgress = startup.Parameters[ProgressOption]
	delete(startup.Parameters, ProgressOption)
	for name := range startup.Parameters {
		if strings.HasPrefix(name, "_pq_.") {
			extensions = append(extensions, name)
			delete(startup.Parameters, name)
		}
	}
	if asked != spoken || extensions != nil {
		slices.Sort(extensions)
		// Despite the field's name, PostgreSQL sends the whole version here, and libpq expects that.
		c.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: spoken, UnrecognizedOptions: extensions})
	}
	return startup.Parameters, nil
}

func loginFrom(parameters map[string]string) (login session.Login, err error) {
	login = session.Login{User: parameters["user"], Database: parameters["database"]}
	if login.User == "" {
		return login, sqlerr.New(sqlerr.InvalidAuthorization, "no PostgreSQL user name specified in startup packet")
	}
	if login.Settings, err = parseOptions(parameters["options"]); err != nil {
		return login, err
	}
	for name, value := range parameters {
		if name != "user" && name != "database" && name != "options" {
			login.Settings[name] = value
		}
	}
	return login, nil
}

// parseOptions reads settings spelled as PostgreSQL's command line: "-c name=value --name=value".
// A backslash makes the next space or backslash an ordinary character.
func parseOptions(options string) (map[string]string, error) {
	settings := map[string]string{}
	const keptSpace = "\x00" // No parameter can hold a zero byte.
	for word := range strings.FieldsSeq(strings.NewReplacer(`\ `, keptSpace, `\\`, `\`).Replace(options)) {
		if word == "-c" {
			continue
		}
		name, value, found := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(word, "-c"), "--"), "=")
		if !found {
			return nil, sqlerr.New(sqlerr.SyntaxError, "invalid command-line argument for server process: %s", word)
		}
		settings[strings.ReplaceAll(name, "-", "_")] = strings.ReplaceAll(value, keptSpace, " ")
	}
	return settings, nil
}

// welcome tells a client that has a session what it needs to know.
func (c *connection) welcome() error {
	if err := c.server.admit(c); err != nil {
		return err
	}
	c.reportSettings(c.session.Settings())
	c.send(&pgproto3.BackendKeyData{ProcessID: c.session.ID(), SecretKey: c.cancelKey})
	return c.ready()
}
