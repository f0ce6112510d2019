package wire

import (
	"maps"
	"net"
	"testing"

	"github.com/emberhouse/emberhouse/conf"
)

func TestBeyondLoopbackThereIsAlwaysACertificate(t *testing.T) {
	options := &conf.Options{Data: t.TempDir()}
	if config, err := tlsFor(options, net.IPv6loopback, "postgresql"); config != nil || err != nil {
		t.Errorf("on loopback: got %v, %v", config, err)
	}
	first, err := tlsFor(options, net.IPv4zero, "postgresql")
	if err != nil {
		t.Fatal(err)
	}
	if second, err := tlsFor(options, net.IPv4zero, "postgresql"); err != nil || !second.Certificates[0].Leaf.Equal(first.Certificates[0].Leaf) {
		t.Errorf("the certificate was not kept: %v", err)
	}
}

func TestATakenPortCanGiveWay(t *testing.T) {
	taken, err := listen("--listen", "127.0.0.1:0", false)
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	other, err := listen("--listen", taken.Addr().String(), true)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	if !other.Addr().(*net.TCPAddr).IP.IsLoopback() {
		t.Errorf("it moved to %s", other.Addr())
	}
}

func TestOptionsAreReadAsPostgreSQLReadsThem(t *testing.T) {
	got, err := parseOptions(`-c search_path=a,b -ccache=off --application-name=x\ y\\`)
	if want := map[string]string{"search_path": "a,b", "cache": "off", "application_name": `x y\`}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
