package spark

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// A driver answers as a Spark Connect server would, in the cases that a real one cannot be brought to.
type driver struct {
	address  string
	sessions atomic.Int32
	// execute is given the number of sessions so far, and the request's token.
	execute func(sessions int32, token string) error
}

func startDriver(t *testing.T, execute func(sessions int32, token string) error, options ...grpc.ServerOption) *driver {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	d := &driver{address: listener.Addr().String(), execute: execute}
	server := grpc.NewServer(append(options, grpc.UnknownServiceHandler(d.handle))...)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return d
}

func (d *driver) handle(_ any, stream grpc.ServerStream) error {
	if err := stream.RecvMsg(&emptypb.Empty{}); err != nil {
		return err
	}
	switch method, _ := grpc.MethodFromServerStream(stream); filepath.Base(method) {
	case "ExecutePlan":
		return d.execute(d.sessions.Load(), strings.Join(metadata.ValueFromIncomingContext(stream.Context(), "authorization"), ""))
	case "Config":
		d.sessions.Add(1)
	}
	return stream.SendMsg(&emptypb.Empty{})
}

func runOn(t *testing.T, connectionString string) error {
	cluster, err := Open(connectionString)
	if err != nil {
		return err
	}
	_, err = cluster.finish(t.Context(), request{plan: connect.Command("SELECT 1")})
	return errors.Join(err, cluster.Close())
}

func TestTokenGoesUnderTLS(t *testing.T) {
	signer := httptest.NewTLSServer(nil)
	signer.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signer.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", authority)
	d := startDriver(t, func(_ int32, token string) error {
		if token != "Bearer a;b" {
			return status.Error(codes.Unauthenticated, token)
		}
		return nil
	}, grpc.Creds(credentials.NewTLS(&tls.Config{Certificates: signer.TLS.Certificates, MinVersion: tls.VersionTLS12})))
	if err := runOn(t, "sc://"+d.address+"/;use_ssl=true;token=a%3Bb"); err != nil {
		t.Error(err)
	}
	_, port, _ := net.SplitHostPort(d.address)
	if err := runOn(t, "sc://localhost:"+port+"/;use_ssl=true;token=a%3Bb"); !sqlerr.Is(err, sqlerr.ConnectionFailure) {
		t.Errorf("got %v from a server whose certificate is for another name", err)
	}
}

func TestBadConnectionStringsKeepTheirToken(t *testing.T) {
	for _, bad := range []string{"sc://example.invalid/;token=sesame", "sc:///;token=sesame", "sc://localhost/x;token=sesame", "sc://localhost/;sesame", "sc://localhost/;use_ssl=sesame"} {
		if _, err := Open(bad); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestLostSessionIsOpenedAgain(t *testing.T) {
	d := startDriver(t, func(sessions int32, _ string) error {
		if sessions == 1 {
			return status.Error(codes.Internal, "[INVALID_HANDLE.SESSION_CHANGED] The handle is invalid. SQLSTATE: HY000")
		}
		return nil
	})
	if err := runOn(t, "sc://"+d.address); err != nil || d.sessions.Load() != 2 {
		t.Errorf("got %v after %d sessions", err, d.sessions.Load())
	}
}

func TestErrorsSayWhatIsWrong(t *testing.T) {
	for want, failure := range map[string]error{
		"08006 cannot reach the Spark cluster":               status.Error(codes.Unavailable, "gone"),
		"58P01 the Spark cluster cannot see the warehouse":   status.Error(codes.Internal, "[PATH_NOT_FOUND] Path does not exist: file:/w. SQLSTATE: 42K03"),
		"58000 Spark: Job aborted: too many executors died.": status.Error(codes.Internal, "Job aborted: too many executors died.\n\tat org.apache.spark"),
	} {
		err := sqlerr.From(runOn(t, "sc://"+startDriver(t, func(int32, string) error { return failure }).address))
		if got := string(err.State) + " " + err.Message; !strings.HasPrefix(got, want) || strings.Contains(got, "org.apache") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
