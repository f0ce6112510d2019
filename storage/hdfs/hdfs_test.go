package hdfs_test

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"strings"
	"testing"

	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hdfs"
)

// statAt asks about a file of a namenode that does something with each connection.
func statAt(ctx context.Context, t *testing.T, authentication string, namenode func(net.Conn)) error {
	t.Setenv("HADOOP_USER_NAME", "test")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			namenode(connection)
		}
	}()
	store := hdfs.Store{Settings: func() (hadoopconf.HadoopConf, error) {
		return hadoopconf.HadoopConf{"hadoop.security.authentication": authentication}, nil
	}}
	root := vfs.HDFS + listener.Addr().String()
	_, err = vfs.NewMounts(vfs.Local{}, map[string]vfs.Store{vfs.HDFS: store}, root).For(ctx).Stat(root + "/file")
	return vfs.Explain(err)
}

func TestNamenodeThatHangsUpIsNamed(t *testing.T) {
	err := statAt(t.Context(), t, "simple", func(connection net.Conn) { _ = connection.Close() })
	if !sqlerr.Is(err, sqlerr.IOError) || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "hdfs://127.0.0.1:") {
		t.Errorf("got %v", err)
	}
}

func TestCancelEndsAWaitForTheNamenode(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := statAt(ctx, t, "simple", func(connection net.Conn) {
		_, _ = connection.Read(make([]byte, 1))
		cancel()
		context.AfterFunc(t.Context(), func() { _ = connection.Close() })
	})
	if !sqlerr.Is(err, sqlerr.QueryCanceled) {
		t.Errorf("got %v", err)
	}
}

func TestKerberosIsRefused(t *testing.T) {
	if err := statAt(t.Context(), t, "kerberos", func(net.Conn) { t.Error("it connected") }); !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		t.Errorf("got %v", err)
	}
}
