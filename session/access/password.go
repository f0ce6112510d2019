package access

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/xdg-go/scram"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// The parameters of a new verifier, which are PostgreSQL's.
const (
	scramIterations = 4096
	saltSize        = 16
)

var (
	verifierForm = lazyPattern(`^SCRAM-SHA-256\$([1-9][0-9]{0,8}):([^$]+)\$([^:]{44}):(.{44})$`)
	md5Form      = lazyPattern(`^md5[0-9a-f]{32}$`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// NewVerifier returns what is stored in place of a password. A client may have made that already, as psql's \password does.
func NewVerifier(password string) (string, error) {
	if _, ok := ReadVerifier(password); ok || password == "" {
		return password, nil
	}
	if md5Form().MatchString(password) {
		return "", sqlerr.Unsupported("an MD5 password hash").WithHint("Give the password itself, or its SCRAM-SHA-256 verifier.")
	}
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // It never fails.
	keys, err := Derive(password, scram.KeyFactors{Salt: string(salt), Iters: scramIterations})
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", keys.Iters, encode(salt), encode(keys.StoredKey), encode(keys.ServerKey)), err
}

// Derive returns the credentials that a password fits.
func Derive(password string, factors scram.KeyFactors) (scram.StoredCredentials, error) {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil { // Clients use a password as it is when SASLprep refuses it.
		if client, err = scram.SHA256.NewClientUnprepped("", password, ""); err != nil {
			return scram.StoredCredentials{}, err
		}
	}
	return client.GetStoredCredentialsWithError(factors)
}

// ReadVerifier reports false for a text that is not a verifier.
func ReadVerifier(verifier string) (credentials scram.StoredCredentials, ok bool) {
	parts := verifierForm().FindStringSubmatch(verifier)
	if parts == nil {
		return credentials, false
	}
	iterations, badCount := strconv.Atoi(parts[1])
	salt, badSalt := base64.StdEncoding.DecodeString(parts[2])
	storedKey, badStored := base64.StdEncoding.DecodeString(parts[3])
	serverKey, badServer := base64.StdEncoding.DecodeString(parts[4])
	credentials = scram.StoredCredentials{KeyFactors: scram.KeyFactors{Salt: string(salt), Iters: iterations}, StoredKey: storedKey, ServerKey: serverKey}
	return credentials, errors.Join(badCount, badSalt, badStored, badServer) == nil
}

// Decoy returns credentials that no password fits. Their salt looks like a user's own: it depends only on the seed.
func Decoy(seed string) scram.StoredCredentials {
	salt, key := sha256.Sum256([]byte(seed)), sha256.Sum256([]byte(rand.Text()))
	return scram.StoredCredentials{KeyFactors: scram.KeyFactors{Salt: string(salt[:saltSize]), Iters: scramIterations}, StoredKey: key[:], ServerKey: key[:]}
}
