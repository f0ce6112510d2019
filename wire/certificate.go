package wire

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/emberhouse/emberhouse/conf"
)

// tlsFor returns nil only for a server that was given no certificate and that no other machine can reach.
func tlsFor(options *conf.Options, address net.IP, protocol string) (*tls.Config, error) {
	var certificate tls.Certificate
	var err error
	switch {
	case options.TLSCert != "":
		certificate, err = tls.LoadX509KeyPair(options.TLSCert, options.TLSKey)
	case address.IsLoopback():
		return nil, nil
	default:
		certificate, err = ownCertificate(filepath.Join(options.Data, "tls.crt"), filepath.Join(options.Data, "tls.key"))
	}
	if err != nil {
		return nil, fmt.Errorf("--tls-cert, --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{protocol}}, nil
}

// ownCertificate returns a self-signed certificate. It is kept from start to start, so that clients can pin it.
func ownCertificate(certificateFile, keyFile string) (tls.Certificate, error) {
	if kept, err := tls.LoadX509KeyPair(certificateFile, keyFile); err == nil {
		return kept, nil
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	host, _ := os.Hostname() // Without a name, clients can still pin it.
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "Emberhouse"}, DNSNames: []string{cmp.Or(host, "localhost")},
		NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(20, 0, 0)}
	signed, signErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	secret, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(signErr, keyErr, writePEM(keyFile, "PRIVATE KEY", secret), writePEM(certificateFile, "CERTIFICATE", signed)); err != nil {
		return tls.Certificate{}, err
	}
	return tls.LoadX509KeyPair(certificateFile, keyFile)
}

func writePEM(path, kind string, content []byte) error {
	return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600)
}
