package database_test

import (
	"testing"

	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

func TestOnlyPasswordsThatAreHiddenAreAccepted(t *testing.T) {
	const refused = ""
	for url, want := range map[string]string{
		"postgresql://me@corp:pw@db/shop":      "pw",
		"postgresql://app:2024,x@db/shop":      "2024,x",
		"postgresql://app:p%40w@db/shop":       "p@w",
		"postgresql://db/shop?password=pw":     "pw",
		"postgresql://app:pw;token=x@db/shop":  refused,
		"postgresql://db/shop?pass%77ord=open": refused,
	} {
		address, err := database.ParseAddress(url, 5432, remote.NewOptions(nil))
		if address.Password != want || (err != nil) != (want == refused) {
			t.Errorf("%s: got password %q and error %v", url, address.Password, err)
		}
	}
}
