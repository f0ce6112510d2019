package vfs_test

import (
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

func TestParse(t *testing.T) {
	for given, want := range map[string]string{
		"a/b": "a/b", "file:///a": "/a", "file:/a": "/a", "S3A://b/x//y/": "s3://b/x/y", "s3n://b/": "s3://b", "s3://b/x/../../../c/y": "s3://b/c/y",
		"s3://b/k=a%2Fb/*.csv?x#y": "s3://b/k=a%2Fb/*.csv?x#y", "hdfs://nn:8020/a": "hdfs://nn:8020/a", "hdfs://[::1]:1/a": "hdfs://[::1]:1/a",
		"": "", "gs://b/x": "", "s3://": "", "s3:///x": "", "hdfs:///x": "", "s3://id:hidden@b/x": "", "s3://id:hid/den@b/x": "", "s3://b:9000/x": "", "s3://*/x": "", "s3://../x": "",
	} {
		got, err := vfs.Parse(given)
		if got != want || (err != nil) != (want == "") || err != nil && strings.Contains(err.Error(), "hid") {
			t.Errorf("Parse(%q) = %q, %v", given, got, err)
		}
	}
}

func TestGuardAndMountsOfURLs(t *testing.T) {
	system := vfs.NewMounts(vfs.Local{}, nil).For(t.Context())
	guard, err := vfs.NewGuard(system, []string{"s3://b/open", "/"}, []string{"s3://b/open/warehouse"})
	must(t, err)
	for path, want := range map[string]bool{"s3://b/open": true, "s3://b/open/x": true, "s3://b/opened": false, "s3://b/open/../x": false,
		"s3://b": false, "s3://b2/open": false, "hdfs://b/open": false, "s3://b/open/x/../warehouse/t": false} {
		if _, err := guard.Check(path); (err == nil) != want {
			t.Errorf("Check(%q) = %v", path, err)
		}
	}
	if _, err := system.Stat("s3://b/open"); !sqlerr.Is(err, sqlerr.InsufficientPrivilege) {
		t.Errorf("a bucket that is not mounted gave %v", err)
	}
}
