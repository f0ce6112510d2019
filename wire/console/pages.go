package console

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"net/http"
	"sync"

	"github.com/emberhouse/emberhouse/session"
)

// home is the console itself, or the login page. A page that has lost its key asks for that with ?login.
func (c *Console) home(w http.ResponseWriter, r *http.Request) {
	if c.loginOf(r) == nil || r.URL.Query().Has("login") {
		showLogin(w, http.StatusOK, session.FirstUser, "")
		return
	}
	http.ServeFileFS(w, r, files, "web/console.html")
}

func (c *Console) file(w http.ResponseWriter, r *http.Request) {
	if c.loginOf(r) == nil {
		http.Error(w, "Log in first.", http.StatusUnauthorized)
		return
	}
	http.ServeFileFS(w, r, files, "web/"+r.PathValue("file"))
}

// loginPage carries its style within it, because no other file is open to all.
var loginPage = sync.OnceValues(func() (*template.Template, []byte) {
	theme, _ := files.ReadFile("web/theme.css") // Embedded files cannot fail.
	own, _ := files.ReadFile("web/login.css")
	return template.Must(template.ParseFS(files, "web/login.html")), append(theme, own...)
})

func showLogin(w http.ResponseWriter, status int, user, problem string) {
	page, style := loginPage()
	digest := sha256.Sum256(style)
	w.Header().Set("Content-Security-Policy", contentPolicy+" 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = page.Execute(w, map[string]any{"Style": template.CSS(style), "User": user, "Problem": problem}) // It fails only if the client has gone.
}
