package console

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/emberhouse/emberhouse/session"
)

const (
	loginLifetime = 12 * time.Hour
	// longestForm bounds a user's name and password together.
	longestForm = 4 << 10
)

// A login is one browser's. Browsers send a cookie to every port of a host, and on other sites' behalf, so
// the cookie alone opens nothing of value: the API also takes the key, which only the console's origin can read.
type login struct {
	*session.Visitor
	key  string
	life context.Context
	end  context.CancelFunc
}

// cookie has the port in its name, so that two servers on one host do not replace each other's.
func (c *Console) cookie(value string) *http.Cookie {
	name := "emberhouse-" + strconv.Itoa(c.listener.Addr().(*net.TCPAddr).Port)
	return &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, Secure: c.tls != nil, SameSite: http.SameSiteStrictMode}
}

// loginOf returns nil unless a request has the cookie of a login that still holds.
func (c *Console) loginOf(r *http.Request) *login {
	cookie, err := r.Cookie(c.cookie("").Name)
	if err != nil {
		return nil
	}
	c.mutex.Lock()
	found := c.logins[cookie.Value]
	c.mutex.Unlock()
	if found == nil || !found.holds() {
		return nil
	}
	return found
}

// holds ends the login for good if its role was dropped or its password has changed.
func (l *login) holds() bool {
	if !l.IsValid() {
		l.end()
	}
	return l.life.Err() == nil
}

func (c *Console) logIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, longestForm)
	user, password := r.PostFormValue("user"), r.PostFormValue("password")
	if wait := c.throttle.attempt(r.RemoteAddr, user, time.Now()); wait > 0 {
		seconds := int(wait.Seconds()) + 1
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		showLogin(w, http.StatusTooManyRequests, user, fmt.Sprintf("Too many failed logins. Try again in %d s.", seconds))
		return
	}
	visitor, err := c.engine.Admit(user, password, r.RemoteAddr)
	if err != nil {
		showLogin(w, http.StatusUnauthorized, user, "The user or the password is wrong.")
		return
	}
	c.throttle.forgive(r.RemoteAddr, user)
	if replaced := c.loginOf(r); replaced != nil {
		replaced.end()
	}
	cookie, admitted := c.cookie(rand.Text()), &login{Visitor: visitor, key: rand.Text()}
	admitted.life, admitted.end = context.WithTimeout(c.life, loginLifetime)
	c.locked(func() { c.logins[cookie.Value] = admitted })
	context.AfterFunc(admitted.life, func() { c.locked(func() { delete(c.logins, cookie.Value) }) })
	http.SetCookie(w, cookie)
	http.Redirect(w, r, "/#key="+admitted.key, http.StatusSeeOther) // A fragment is not sent on to any server.
}

func (c *Console) logOut(r *request) (any, error) {
	r.login.end()
	expired := c.cookie("")
	expired.MaxAge = -1
	http.SetCookie(r.response, expired)
	return nil, nil
}

func (c *Console) locked(change func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change()
}
