package database

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote"
)

// Address is a database on a server, and who logs in to it. Nothing in it comes from our own environment.
type Address struct {
	Host           string
	Port           uint16
	Database       string
	User, Password string
}

// HostAndPort is the address to dial.
func (a Address) HostAndPort() string { return net.JoinHostPort(a.Host, strconv.Itoa(int(a.Port))) }

// ParseAddress reads scheme://[user[:password]@]host[:port][/database][?option=value&...], and adds to the options.
// Only TCP is spoken: over a Unix socket, a server may let us in for the system user that we run as.
func ParseAddress(text string, usualPort uint16, options *remote.Options) (Address, error) {
	invalid := sqlerr.New(sqlerr.InvalidParameterValue, "option url is not of the form jdbc:KIND://HOST:PORT/DATABASE").
		WithHint("Name one host. Give a password that has punctuation in option password.")
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Fragment != "" || strings.ContainsAny(parsed.Hostname(), "/,()=") || strings.ContainsAny(parsed.Path, "@;") {
		return Address{}, invalid
	}
	port, badPort := strconv.ParseUint(cmp.Or(parsed.Port(), strconv.Itoa(int(usualPort))), 10, 16)
	parameters, badParameters := url.ParseQuery(parsed.RawQuery)
	if badPort != nil || badParameters != nil || secret.Exposes(text) {
		return Address{}, invalid
	}
	for name, values := range parameters {
		if values[0] == "" && secret.URLs(text) != text { // It may be the end of a password that has an & in it.
			return Address{}, invalid
		}
		if secret.IsKey(name) && !strings.Contains(parsed.RawQuery, name+"=") { // With escapes in its name, it would not be hidden.
			return Address{}, invalid
		}
		options.Set(name, values[len(values)-1])
	}
	password, _ := parsed.User.Password()
	return Address{Host: parsed.Hostname(), Port: uint16(port), Database: strings.TrimPrefix(parsed.Path, "/"),
		User: cmp.Or(options.Text("user"), parsed.User.Username()), Password: cmp.Or(options.Text("password"), password)}, nil
}

// Security says when TLS is used.
type Security uint8

// The modes of TLS. Only Verified checks who the server is.
const (
	Unencrypted Security = iota
	Preferred
	Required
	Verified
)

// SecurityModes are the values of option sslmode in the JDBC drivers of PostgreSQL, MySQL and MariaDB.
func SecurityModes() map[string]Security {
	return map[string]Security{
		"disable": Unencrypted, "disabled": Unencrypted, "allow": Preferred, "prefer": Preferred, "preferred": Preferred,
		"require": Required, "required": Required, "trust": Required,
		"verify-ca": Verified, "verify_ca": Verified, "verify-full": Verified, "verify_identity": Verified,
	}
}
