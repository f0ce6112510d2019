package remote

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Options are read one by one, in any letter case, and [Options.Err] then refuses those that nobody read.
// No error quotes a value, which could be a password under a mistaken name.
type Options struct {
	unread map[string]string
	known  []string
	err    error
}

// NewOptions starts to read options whose keys are in lower case.
func NewOptions(given map[string]string) *Options {
	unread := map[string]string{}
	maps.Copy(unread, given)
	return &Options{unread: unread}
}

// Set adds an option, in the place of any of its name.
func (o *Options) Set(name, value string) { o.unread[strings.ToLower(name)] = value }

// Text reads an option, which is empty if it was not given. Of several names, the first that was given counts.
func (o *Options) Text(names ...string) (value string) {
	for _, name := range names {
		o.known = append(o.known, name)
		value = cmp.Or(value, o.unread[strings.ToLower(name)])
		delete(o.unread, strings.ToLower(name))
	}
	return value
}

// Ignore accepts options that cannot change an answer.
func (o *Options) Ignore(names ...string) { o.Text(names...) }

// Number reads a whole number from zero up to a limit.
func (o *Options) Number(name string, absent, most int) int {
	text := o.Text(name)
	if text == "" {
		return absent
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 0 || number > most {
		o.Fail("option %s must be a whole number from 0 to %d", name, most)
		return absent
	}
	return number
}

// Flag reads true or false.
func (o *Options) Flag(name string, absent bool) bool {
	return Choice(o, name, absent, map[string]bool{"true": true, "false": false})
}

// Choice reads one of some lower-case words, and returns what it stands for.
func Choice[T any](o *Options, name string, absent T, choices map[string]T) T {
	word := strings.ToLower(o.Text(name))
	if chosen, ok := choices[word]; ok {
		return chosen
	}
	if word != "" {
		o.Fail("option %s must be one of: %s", name, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
	}
	return absent
}

// TLS returns the settings for a host. It trusts the certificates in option caCertificate, or else the system's.
func (o *Options) TLS(host string, verify bool) *tls.Config {
	config := &tls.Config{ServerName: host, InsecureSkipVerify: !verify}
	if text := o.Text("caCertificate"); text != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(text)) || !verify {
			o.Fail("option caCertificate must be the text of a PEM file, and needs a mode of TLS that verifies")
		}
	}
	return config
}

// Fail notes a mistake in the options. The first is the one reported.
func (o *Options) Fail(format string, args ...any) {
	if o.err == nil {
		o.err = sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
	}
}

// Err returns the first mistake, or refuses an option that was not read.
func (o *Options) Err() error {
	if len(o.unread) == 0 {
		return o.err
	}
	name := slices.Min(slices.Collect(maps.Keys(o.unread)))
	err := sqlerr.Unsupported("the option %q", name)
	if guess, found := spelling.Closest(name, o.known); found {
		return err.WithHint("Did you mean %q?", guess)
	}
	return err.WithHint("docs/databases.md lists the options.")
}

// Unread returns the options that are yet to be read.
func (o *Options) Unread() map[string]string { return maps.Clone(o.unread) }

// ReadSince returns a text that stands for the options that were read after a call of [Options.Unread].
func (o *Options) ReadSince(unread map[string]string) string {
	maps.DeleteFunc(unread, func(name, _ string) bool {
		_, isStillUnread := o.unread[name]
		return isStillUnread
	})
	return fmt.Sprintf("%q", unread)
}
