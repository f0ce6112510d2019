package integration

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

func TestLoginRefusals(t *testing.T) {
	server := startServer(t, "--max-connections", "1")
	good := urlOf(server.address, "postgres")
	refuse := func(url, state string) {
		t.Helper()
		_, err := pgconn.Connect(t.Context(), url)
		expectState(t, err, state)
	}
	refuse(good+"?password=wrong", "28P01")
	refuse(good+"?user=nobody", "28P01")
	refuse(urlOf(server.address, "other"), "3D000")
	refuse(good+"?TimeZone=Mars/Olympus", "22023")
	connect(t, good)
	refuse(good, "53300")
}

func TestStartupSettings(t *testing.T) {
	server := startServer(t, "--set", "threads=3")
	conn := connect(t, urlOf(server.address, "spark")+"?TimeZone=GMT-05:30&client_encoding='utf-8'&options=-c%20application_name%3Da%5C%20b%20--cache%3Doff")
	expect(t, conn, "SET cache = on; RESET ALL; SELECT 7 / 2, hour(timestamp_seconds(0)), current_setting('cache'), current_setting('threads')", "3.5|5|off|3")
	for name, want := range map[string]string{"application_name": "a b", "client_encoding": "UTF8", "DateStyle": "ISO, MDY", "integer_datetimes": "on"} {
		if got := conn.ParameterStatus(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if query(t, conn, "SET TIME ZONE 'Europe/Oslo'"); conn.ParameterStatus("TimeZone") != "Europe/Oslo" {
		t.Errorf("the new zone was not reported")
	}
}

// writeCertificate makes one for 127.0.0.1.
func writeCertificate(t *testing.T) (certificateFile, keyFile string) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	template.Subject.CommonName = "127.0.0.1"
	writePEM := func(kind string, content []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		check(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
		return path
	}
	certificate := writePEM("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t))
	return certificate, writePEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))(t))
}

func TestTLS(t *testing.T) {
	certificate, key := writeCertificate(t)
	server := startServer(t, "--tls-cert", certificate, "--tls-key", key)
	url := urlOf(server.address, "postgres")

	_, err := pgconn.Connect(t.Context(), url+"?sslmode=disable")
	expectState(t, err, "28000")
	url += "?sslmode=verify-full&sslrootcert=" + certificate
	expect(t, connect(t, url), "SELECT 1", "1")
	psql := exec.Command(needProgram(t, "psql"), url+"&channel_binding=require", "-XAtc", "SELECT 1")
	if output, err := psql.CombinedOutput(); err != nil || string(output) != "1\n" {
		t.Errorf("psql: %v, %s", err, output)
	}
}

func TestNewerProtocolIsNegotiatedDown(t *testing.T) {
	socket := must(net.Dial("tcp", startServer(t).address))(t)
	defer socket.Close()
	frontend := pgproto3.NewFrontend(socket, socket)
	frontend.Send(&pgproto3.StartupMessage{ProtocolVersion: 3<<16 | 9999, Parameters: map[string]string{"user": "postgres", "_pq_.new": "1"}})
	check(t, frontend.Flush())
	answer, ok := must(frontend.Receive())(t).(*pgproto3.NegotiateProtocolVersion)
	if !ok || answer.NewestMinorProtocol != pgproto3.ProtocolVersion32 || len(answer.UnrecognizedOptions) != 1 {
		t.Errorf("got %+v", answer)
	}
}

func TestABadMessageEndsOnlyItsConnection(t *testing.T) {
	server := startServer(t)
	bystander := server.connect(t, "postgres")
	expectEnd := func(socket net.Conn, message []byte, state string) {
		t.Helper()
		must(socket.Write(message))(t)
		if answer := string(must(io.ReadAll(socket))(t)); !strings.Contains(answer, "FATAL") || !strings.Contains(answer, state) {
			t.Errorf("%q: got %q, want %s", message, answer, state)
		}
	}
	for message, state := range map[string]string{
		"?":                      "08P01",
		"Q\x00\x00\x00\x01":      "08P01",
		"B\x00\x00\x00\x06\x00x": "08P01",
		"Q\x7f\x00\x00\x00":      "54000",
	} {
		expectEnd(server.connect(t, "postgres").Conn(), []byte(message), state)
	}
	socket := must(net.Dial("tcp", server.address))(t)
	defer socket.Close()
	expectEnd(socket, binary.BigEndian.AppendUint32(nil, 20_000), "54000")
	expect(t, bystander, "SELECT 1", "1")
}
