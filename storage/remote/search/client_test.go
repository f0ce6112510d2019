package search

import (
	"testing"

	"github.com/emberhouse/emberhouse/storage/remote"
)

func TestOnlyPasswordsThatAreHiddenAreAccepted(t *testing.T) {
	for nodes, isAccepted := range map[string]bool{
		"elastic:pw@host:9200": true, "https://me@corp:pw@a,b:9200": true, "elastic:pw;token=x@host": false, "a,https://elastic:p w@b": false,
	} {
		options := remote.NewOptions(map[string]string{"nodes": nodes})
		if readAddress(options); (options.Err() == nil) != isAccepted {
			t.Errorf("%s: got error %v", nodes, options.Err())
		}
	}
}
