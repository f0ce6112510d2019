package outside

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const hiveSite = `<configuration>
  <property><name>hive.async.log.enabled</name><value>false</value></property>
  <property><name>hive.metastore.schema.verification</name><value>false</value></property>
  <property><name>datanucleus.schema.autoCreateAll</name><value>true</value></property>
  <property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:memory:metastore;create=true</value></property>
  <property><name>hive.metastore.warehouse.dir</name><value>${user.dir}/warehouse</value></property>
</configuration>`

// loopbackSockets takes the place of the class that makes the metastore's socket. Hive 2.3 has no
// setting for the address, and would listen on every one.
const loopbackSockets = `package org.apache.hadoop.hive.common.auth;

import org.apache.thrift.transport.*;

public class HiveAuthUtils {
  public static TServerSocket getServerSocket(String host, int port) throws TTransportException {
    return new TServerSocket(new java.net.InetSocketAddress("127.0.0.1", port));
  }
}`

// HiveMetastore is a Hive 2.3 metastore.
type HiveMetastore struct {
	*Daemon
	// URL is thrift://127.0.0.1:PORT.
	URL string
}

// StartHiveMetastore starts an empty one from Spark's jars. Its warehouse is within folder.
func (s Spark) StartHiveMetastore(ctx context.Context, folder string) (*HiveMetastore, error) {
	javac, noCompiler := Program("javac")
	java, noRuntime := Program("java")
	ports, err := freePorts(1)
	source, jars := filepath.Join(folder, "HiveAuthUtils.java"), filepath.Join(s.Home, "jars")
	if err := errors.Join(noCompiler, noRuntime, err, os.WriteFile(source, []byte(loopbackSockets), 0o600),
		os.WriteFile(filepath.Join(folder, "hive-site.xml"), []byte(hiveSite), 0o600)); err != nil {
		return nil, err
	}
	const quickStart = "-XX:TieredStopAtLevel=1"
	compile := exec.CommandContext(ctx, javac, "-J"+quickStart, "-proc:none", "-cp", jars+"/*", "-d", folder, source)
	if output, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("javac: %w\n%s", err, output)
	}
	command := exec.Command(java, quickStart, "-Xmx512m", "-XX:+UseSerialGC", "--add-opens=java.base/java.net=ALL-UNNAMED",
		"-cp", folder+":"+jars+"/*", "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", ports[0])
	command.Dir, command.Env = folder, []string{"TZ=UTC"}
	address := "127.0.0.1:" + ports[0]
	daemon, err := startDaemon(ctx, command, accepts(address))
	return &HiveMetastore{daemon, "thrift://" + address}, err
}
