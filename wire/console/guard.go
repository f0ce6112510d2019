package console

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// contentPolicy lets a page use only the console's own files, and never turn a string into markup or code.
const contentPolicy = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; " +
	"base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'; style-src 'self'"

// guard keeps other sites from acting through a user's browser, and passwords off the network.
func (c *Console) guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch isPlain := c.tls != nil && r.TLS == nil; {
		case !c.isOwnName((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "The console does not answer to this name. Use its IP address, or start it with --http-host.", http.StatusMisdirectedRequest)
		case isPlain && r.Method == http.MethodGet:
			http.Redirect(w, r, "https://"+r.Host+"/", http.StatusFound)
		case isPlain:
			http.Error(w, "The console takes only HTTPS.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isOwnName defeats DNS rebinding, in which another site's name is made to lead here: a browser still sends that name.
func (c *Console) isOwnName(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	listening, _, _ := net.SplitHostPort(c.options.HTTP)
	isHost := func(name string) bool { return name != "" && strings.EqualFold(name, host) }
	return isHost("localhost") || isHost(listening) || slices.ContainsFunc(c.options.HTTPHosts, isHost) ||
		c.tls != nil && c.tls.Certificates[0].Leaf.VerifyHostname(host) == nil
}
