package folder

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

// Passwords checks logins against the roles in a store. It is safe for concurrent use.
type Passwords struct {
	// Text is the first user's password, for as long as the metastore has no verifier for it. File keeps it,
	// unless it was given in the options.
	Text, File string

	first scram.StoredCredentials
	store *storage.Store
	// secret makes salts that a client cannot predict.
	secret string
}

// LoadPasswords lets a password in the options override a stored one, and a stored one the password file.
func LoadPasswords(ctx context.Context, options *conf.Options, store *storage.Store) (*Passwords, error) {
	p := &Passwords{Text: options.Password, store: store, secret: rand.Text()}
	file, err := filepath.Abs(filepath.Join(options.Data, passwordFile))
	if err != nil {
		return nil, err
	}
	isStored := access.LatestRoles(store).ByID(metastore.FirstUser).Role.Verifier != ""
	switch {
	case isStored && p.Text == "":
		_ = os.Remove(file) // It fits no longer.
		return p, nil
	case isStored:
		slog.Warn("SQLSERVER_PASSWORD replaces the password that was set for " + FirstUser)
		err = storeVerifier(ctx, store, FirstUser, "")
	case p.Text == "":
		p.File = file
		p.Text, err = readOrMakePassword(file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep a password in the data folder: %w", err)
	}
	p.first, err = access.Derive(p.Text, access.Decoy(p.secret+FirstUser).KeyFactors)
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

// Credentials returns what a user's login is checked against. A user that does not exist, or has no
// valid password, gets credentials that no password fits, so that logins do not show which users exist.
func (p *Passwords) Credentials(user string) scram.StoredCredentials {
	role, err := access.LatestRoles(p.store).Named(user)
	if err == nil && (role.Role.ValidUntil == nil || *role.Role.ValidUntil > time.Now().UnixMicro()) {
		if stored, ok := access.ReadVerifier(role.Role.Verifier); ok {
			return stored
		}
		if role.ID == metastore.FirstUser && p.Text != "" {
			return p.first
		}
	}
	return access.Decoy(p.secret + user)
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
	lock, err := takeLock(options.Data)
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
