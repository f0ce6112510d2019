package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/xdg-go/scram"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// FirstUser is the superuser that every data folder has.
const FirstUser = "postgres"

// passwordFile is in the data folder.
const passwordFile = "password"

// password is the first user's, for as long as the metastore has no verifier for it.
type password struct {
	text string
	// file is empty when the password was given in the options.
	file        string
	credentials scram.StoredCredentials
}

// loadPassword lets a password in the options override a stored one, and a stored one the password file.
func (e *Engine) loadPassword(ctx context.Context, options *conf.Options) (p password, err error) {
	file, err := filepath.Abs(filepath.Join(options.Data, passwordFile))
	if err != nil {
		return p, err
	}
	isStored := e.roles().ByID(metastore.FirstUser).Role.Verifier != ""
	switch p.text = options.Password; {
	case isStored && p.text == "":
		_ = os.Remove(file) // It fits no longer.
		return p, nil
	case isStored:
		slog.Warn("SQLSERVER_PASSWORD replaces the password that was set for " + FirstUser)
		err = storeVerifier(ctx, e.store, FirstUser, "")
	case p.text == "":
		p.file = file
		p.text, err = readOrMakePassword(file)
	}
	if err != nil {
		return p, fmt.Errorf("cannot keep a password in the data folder: %w", err)
	}
	p.credentials, err = access.Derive(p.text, access.Decoy(e.secret+FirstUser).KeyFactors)
	return p, err
}

// readOrMakePassword treats an empty file as none, since a crash can leave one.
func readOrMakePassword(path string) (string, error) {
	kept, err := os.ReadFile(path)
	if text := strings.TrimRight(string(kept), "\r\n"); text != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return text, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	text := rand.Text()
	_, err = fmt.Fprintln(file, text)
	return text, errors.Join(err, file.Chmod(0o600), file.Sync(), file.Close())
}

// Password returns the first user's password, and the file that keeps it if there is one. Both are
// empty if only its verifier is known.
func (e *Engine) Password() (text, file string) { return e.password.text, e.password.file }

// roles returns the roles as of the latest commit.
func (e *Engine) roles() access.Roles {
	latest := e.store.Begin(warehouse.ReadCommitted)
	defer latest.Rollback()
	return access.RolesIn(latest)
}

// Credentials returns what a user's login is checked against. A user that does not exist, or has no
// valid password, gets credentials that no password fits, so that logins do not show which users exist.
func (e *Engine) Credentials(user string) scram.StoredCredentials {
	role, err := e.roles().Named(user)
	if err == nil && (role.Role.ValidUntil == nil || *role.Role.ValidUntil > time.Now().UnixMicro()) {
		if stored, ok := access.ReadVerifier(role.Role.Verifier); ok {
			return stored
		}
		if role.ID == metastore.FirstUser && e.password.text != "" {
			return e.password.credentials
		}
	}
	return access.Decoy(e.secret + user)
}

// ResetPassword gives a user a new password that does not expire, in a data folder that no server holds.
func ResetPassword(ctx context.Context, options *conf.Options, user, password string) (err error) {
	if _, err := os.Stat(filepath.Join(options.Data, "metastore.db")); err != nil {
		return fmt.Errorf("--data %s is not a data folder: %w", options.Data, err)
	}
	if password == "" {
		return errors.New("the password is empty")
	}
	verifier, err := access.NewVerifier(password)
	if err != nil {
		return err
	}
	lock, err := lockFolder(options.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	store, err := storage.Open(ctx, storage.Options{Data: options.Data, Warehouse: options.Warehouse})
	if err != nil {
		return err
	}
	return errors.Join(storeVerifier(ctx, store, user, verifier), store.Close(ctx))
}

func storeVerifier(ctx context.Context, store *storage.Store, user, verifier string) error {
	tx := store.Begin(warehouse.ReadCommitted)
	defer tx.Rollback()
	role, err := access.RolesIn(tx).Named(user)
	if err != nil {
		return err
	}
	if !role.Role.Login {
		return fmt.Errorf("role %q cannot log in", user)
	}
	role = role.Clone()
	role.Role.Verifier, role.Role.ValidUntil = verifier, nil
	tx.Put(role)
	return tx.Commit(ctx)
}

// KeptPassword returns the first user's password from a data folder, or nothing if it cannot be read there.
func KeptPassword(folder string) string {
	kept, _ := os.ReadFile(filepath.Join(folder, passwordFile))
	return strings.TrimRight(string(kept), "\r\n")
}
