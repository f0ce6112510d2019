package console

import (
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"strconv"
	"unicode/utf16"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// keyHeader carries a login's key.
const keyHeader = "Emberhouse-Key"

// request is one from a user who has logged in.
type request struct {
	*http.Request
	response http.ResponseWriter
	login    *login
}

// An endpoint returns what is sent as JSON. The types in web/api.js describe it.
type endpoint func(r *request) (any, error)

// id is the number in the path. Anything else is a number that nothing has.
func (r *request) id() int64 {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil || id < 1 {
		return -1
	}
	return id
}

func (c *Console) api(respond endpoint) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := authorized(respond, &request{Request: r, response: w, login: c.loginOf(r)})
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			failure := sqlerr.From(err)
			body = problemOf(failure, "")
			w.WriteHeader(statusOf(failure.State))
		}
		// These fail only if the client has gone.
		if done, hasRows := body.(answer); hasRows {
			_ = done.writeJSON(w)
		} else {
			_ = json.NewEncoder(w).Encode(body)
		}
	})
}

func authorized(answer endpoint, r *request) (body any, err error) {
	defer sqlerr.Recover(&err)
	if r.login == nil || subtle.ConstantTimeCompare([]byte(r.Header.Get(keyHeader)), []byte(r.login.key)) != 1 {
		return nil, sqlerr.New(sqlerr.InvalidAuthorization, "log in first")
	}
	return answer(r)
}

func statusOf(state sqlerr.State) int {
	switch state {
	case sqlerr.InvalidAuthorization:
		return http.StatusUnauthorized
	case sqlerr.InsufficientPrivilege:
		return http.StatusForbidden
	case sqlerr.UndefinedObject, sqlerr.UndefinedTable:
		return http.StatusNotFound
	case sqlerr.ConnectionFailure:
		return http.StatusGone
	case sqlerr.ProgramLimitExceeded:
		return http.StatusRequestEntityTooLarge
	case sqlerr.AdminShutdown, sqlerr.TooManyConnections:
		return http.StatusServiceUnavailable
	case sqlerr.InternalError:
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}

// problem is an error or a notice.
type problem struct {
	State                 sqlerr.State
	Message, Detail, Hint string
	// Offset is in the UTF-16 units that JavaScript counts, from 0. It is -1 if there is none.
	Offset int
}

func problemOf(err *sqlerr.Error, text string) *problem {
	described := &problem{State: err.State, Message: err.Message, Detail: err.Detail, Hint: err.Hint, Offset: -1}
	if text != "" && err.Position > 0 && err.Position <= len(text)+1 {
		described.Offset = len(utf16.Encode([]rune(text[:err.Position-1])))
	}
	return described
}
