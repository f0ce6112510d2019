package outside

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
)

// Cluster is a Spark Connect server, with two executors in processes of their own. They end when it does.
type Cluster struct {
	*Daemon
	// Address is its host and port, and Token what it asks of clients.
	Address, Token string
}

// URL is what --spark takes.
func (c *Cluster) URL() string { return "sc://" + c.Address + "/;token=" + c.Token }

// StartCluster starts a cluster that works in folder. Any options are spark-submit's.
func (s Spark) StartCluster(ctx context.Context, folder string, options ...string) (*Cluster, error) {
	ports, err := freePorts(1)
	for _, part := range []string{"bin", "jars"} { // Executors work below Spark's home, so the folder becomes one.
		err = errors.Join(err, os.Symlink(filepath.Join(s.Home, part), filepath.Join(folder, part)))
	}
	if s.Home = folder; err != nil {
		return nil, err
	}
	c := &Cluster{Address: net.JoinHostPort("127.0.0.1", ports[0]), Token: rand.Text()}
	arguments := []string{"--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "--master", "local-cluster[2,1,2048]",
		"--conf", "spark.connect.grpc.binding.address=127.0.0.1", "--conf", "spark.connect.grpc.binding.port=" + ports[0],
		"--conf", "spark.ui.enabled=false", "--conf", "spark.sql.shuffle.partitions=2",
		"--conf", "spark.sql.catalogImplementation=hive"} // Hive's functions need it.
	command := s.Command(context.WithoutCancel(ctx), folder, "spark-submit", slices.Concat(arguments, options, []string{"spark-internal"})...)
	command.Env = append(command.Env, "SPARK_SCALA_VERSION=2.13", "SPARK_CONNECT_AUTHENTICATE_TOKEN="+c.Token)
	c.Daemon, err = startDaemon(ctx, command, accepts(c.Address))
	return c, err
}
