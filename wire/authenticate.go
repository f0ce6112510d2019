package wire

import (
	"crypto/tls"
	"crypto/x509"
	"slices"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/xdg-go/scram"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// authenticate runs SCRAM-SHA-256. The user is the start-up message's: clients leave SCRAM's own empty.
func (c *connection) authenticate(user string) error {
	if c.server.isPrivate {
		c.send(&pgproto3.AuthenticationOk{})
		return nil
	}
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return c.server.engine.Credentials(user), nil })
	if err != nil {
		return err
	}
	mechanisms, binding := []string{"SCRAM-SHA-256"}, c.channelBinding()
	if binding.IsSupported() {
		mechanisms = []string{"SCRAM-SHA-256-PLUS", "SCRAM-SHA-256"}
	}
	var first pgproto3.SASLInitialResponse
	if err := c.ask(&pgproto3.AuthenticationSASL{AuthMechanisms: mechanisms}, &first); err != nil {
		return err
	}
	conversation := server.NewConversationWithChannelBinding(binding)
	challenge, err := conversation.Step(string(first.Data))
	if err != nil || !slices.Contains(mechanisms, first.AuthMechanism) {
		return violation("malformed SCRAM message")
	}
	var proof pgproto3.SASLResponse
	if err := c.ask(&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)}, &proof); err != nil {
		return err
	}
	signature, err := conversation.Step(string(proof.Data))
	succeeded := err == nil && conversation.Valid()
	if c.server.engine.Monitor().NoteLogin(user, c.socket.RemoteAddr().String(), succeeded); !succeeded {
		return sqlerr.New(sqlerr.InvalidPassword, "password authentication failed for user %q", user)
	}
	c.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	c.send(&pgproto3.AuthenticationOk{})
	return nil
}

// channelBinding ties a login to the server's certificate. It is unsupported without TLS, and for
// the kinds of certificate that have no hash to bind to.
func (c *connection) channelBinding() scram.ChannelBinding {
	if !c.isEncrypted() {
		return scram.ChannelBinding{}
	}
	asClientSeesIt := tls.ConnectionState{PeerCertificates: []*x509.Certificate{c.server.tls.Certificates[0].Leaf}}
	binding, _ := scram.NewTLSServerEndpointBinding(&asClientSeesIt)
	return binding
}

func (c *connection) ask(question pgproto3.BackendMessage, answer pgproto3.FrontendMessage) error {
	c.send(question)
	if err := c.flush(); err != nil {
		return err
	}
	return c.in.receivePassword(answer)
}
