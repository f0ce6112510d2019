// Package conf declares what can be configured, each thing once and with its doc.
//
// [Options] belong to the server and are fixed when it starts. [Settings] belong to a session and
// are immutable: SET makes a new value, so undoing it is keeping the old one.
//
// Start reading at [Load] for options, and at [Declarations] for settings.
package conf

import (
	"cmp"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/emberhouse/emberhouse/sql/vfs"
)

// The addresses that the server listens on unless it is told otherwise.
const (
	DefaultListen = "127.0.0.1:5432"
	DefaultHTTP   = "127.0.0.1:4040"
)

// Options configure a server.
type Options struct {
	Data      string
	Warehouse string
	// AllowPaths are the only places that SQL may read or write by path.
	AllowPaths []string
	// AllowScripts lets superusers run commands with TRANSFORM.
	AllowScripts bool
	// HiveMetastore is the address of the catalog hive, or empty.
	HiveMetastore string
	// Memory is the budget of queries and cache together, in bytes.
	Memory int64
	Demo   bool
	// Spark is a Spark Connect string, or empty. It may hold a token.
	Spark string
	// HoldStreams is for an engine that is opened only to run a few statements. No stream runs in the background.
	HoldStreams bool
	// Disposable says that Data is removed when the engine closes, so no file may be moved into it.
	Disposable bool
	// Config is the file that was read, if any.
	Config string

	Listen, HTTP    string
	HTTPHosts       []string
	TLSCert, TLSKey string
	MaxConnections  int
	// Password is the first user's. When it is empty, the server keeps a random one in the data folder.
	Password string

	// Drain is how long running work may go on after SIGTERM.
	Drain   time.Duration
	Logging Logging

	// Settings are what every session starts with.
	Settings *Settings
}

// spelled holds the options that are parsed further before they become part of [Options].
type spelled struct {
	memory   string
	settings []string
}

// declareFlags is the one list of options. Variables and the configuration file use the same names.
func declareFlags(o *Options, s *spelled) *pflag.FlagSet {
	flags := pflag.NewFlagSet("sqlserver", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	flags.StringVar(&o.Data, "data", "./emberhouse-data", "The `DIR` of the metastore, spill space and warehouse. One server at a time holds it.")
	flags.StringVar(&o.Warehouse, "warehouse", "", "The `PATH` or s3:// or hdfs:// URL where managed tables live. The default is warehouse/ in the data folder.")
	flags.StringVar(&o.Listen, "listen", DefaultListen, "The `ADDR` of the PostgreSQL protocol.")
	flags.StringVar(&o.HTTP, "http", DefaultHTTP, "The `ADDR` of the console, /healthz and /metrics.")
	flags.StringArrayVar(&o.HTTPHosts, "http-host", nil, "A host `NAME` by which browsers reach the console, besides localhost and its certificate's. Repeatable.")
	flags.StringArrayVar(&o.AllowPaths, "allow-path", nil,
		"A `PATH` or s3:// or hdfs:// URL that SQL may read or write. Repeatable. The default is the working directory, unless that is / or a home folder.")
	flags.BoolVar(&o.AllowScripts, "allow-scripts", false, "Lets superusers run commands on this machine with Hive's TRANSFORM.")
	flags.StringVar(&o.HiveMetastore, "hive-metastore", "", "The thrift://HOST:PORT `URL` of a Hive metastore, to show as the read-only catalog hive.")
	flags.StringVar(&s.memory, "memory", "", "One `SIZE` for queries and cache together, such as 4GiB. The default is half of what the machine or cgroup has.")
	flags.BoolVar(&o.Demo, "demo", false, "Adds a generated shop data set in schema demo.")
	flags.StringVar(&o.TLSCert, "tls-cert", "", "A PEM `FILE` with the server's certificate chain. With it, or beyond loopback, every connection must use TLS.")
	flags.StringVar(&o.TLSKey, "tls-key", "", "A PEM `FILE` with the certificate's private key.")
	flags.IntVar(&o.MaxConnections, "max-connections", 1000, "The `NUMBER` of sessions that may be open at once.")
	flags.DurationVar(&o.Drain, "drain", 20*time.Second, "The `TIME` that statements and transactions get to finish after SIGTERM.")
	o.Logging.declareFlags(flags)
	flags.StringArrayVar(&s.settings, "set", nil, "A `NAME=VALUE` setting that every session starts with. Repeatable.")
	flags.StringVar(&o.Config, "config", "", "A TOML `FILE` of options. A flag wins over a SQLSERVER_* variable, and that over the file.")
	flags.StringVar(&o.Spark, "spark", "", "The `URL` of a Spark cluster for work that outgrows this machine, as in sc://HOST:PORT/;use_ssl=true;token=TOKEN.")
	return flags
}

// complete parses what was only spelled, and fills in the defaults that depend on the machine.
func (o *Options) complete(s *spelled) (err error) {
	switch {
	case o.Spark != "" && !strings.HasPrefix(o.Spark, "sc://"):
		return fmt.Errorf("--spark must be a Spark Connect address: sc://HOST:PORT")
	case (o.TLSCert == "") != (o.TLSKey == ""):
		return fmt.Errorf("--tls-cert and --tls-key must be given together")
	case o.MaxConnections < 1:
		return fmt.Errorf("--max-connections must be at least 1")
	case o.Data == "":
		return fmt.Errorf("--data must name a folder")
	}
	if o.Warehouse == "" {
		o.Warehouse = filepath.Join(o.Data, "warehouse")
	}
	if o.Warehouse, err = vfs.Parse(o.Warehouse); err != nil {
		return fmt.Errorf("--warehouse: %w", err)
	}
	if o.AllowPaths, err = allowedPaths(o.AllowPaths); err != nil {
		return err
	}
	if err = cmp.Or(checkAddress("--listen", o.Listen, DefaultListen), checkAddress("--http", o.HTTP, DefaultHTTP)); err != nil {
		return err
	}
	if err = o.Logging.check(); err != nil {
		return err
	}
	if o.Memory, err = memoryBudget(s.memory); err != nil {
		return err
	}
	o.Settings, err = startingSettings(s.settings)
	return err
}

func checkAddress(flag, address, example string) error {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return fmt.Errorf("%s %s: want HOST:PORT, such as %s", flag, address, example)
	}
	return nil
}

func allowedPaths(given []string) ([]string, error) {
	for _, path := range given {
		if _, err := vfs.Parse(path); err != nil {
			return nil, fmt.Errorf("--allow-path: %w", err)
		}
	}
	if len(given) > 0 {
		return given, nil
	}
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if working, err = filepath.EvalSymlinks(working); err != nil || exposesHome(working) {
		return nil, err
	}
	return []string{working}, nil
}

// exposesHome reports whether a folder is the root, somebody's home, or the folder of all homes.
func exposesHome(folder string) bool {
	home, _ := os.UserHomeDir()
	if resolved, err := filepath.EvalSymlinks(home); err == nil && resolved == folder {
		return true
	}
	parent := filepath.Dir(folder)
	isHomes := func(path string) bool { return path == "/home" || path == "/Users" }
	return parent == folder || folder == "/root" || isHomes(folder) || isHomes(parent)
}

// leastMemory is the smallest budget in which a query can hold a few batches for each core.
const leastMemory = 16 << 20

func memoryBudget(size string) (int64, error) {
	if size == "" {
		available, err := memlimit.FromSystem()
		if err != nil {
			return 0, fmt.Errorf("cannot tell how much memory this machine has, so give --memory: %w", err)
		}
		if limit, err := memlimit.FromCgroup(); err == nil {
			available = min(available, limit)
		}
		return int64(available / 2), nil
	}
	bytes, err := humanize.ParseBytes(size)
	if err != nil || bytes < leastMemory || bytes > math.MaxInt64/2 {
		return 0, fmt.Errorf("--memory %s: want a size of at least %s, such as 4GiB", size, humanize.IBytes(leastMemory))
	}
	return int64(bytes), nil
}

func startingSettings(assignments []string) (*Settings, error) {
	settings := Defaults()
	for _, assignment := range assignments {
		name, value, found := strings.Cut(assignment, "=")
		if !found {
			return nil, fmt.Errorf("--set %s: want NAME=VALUE", assignment)
		}
		var err error
		if settings, err = settings.With(name, value); err != nil {
			return nil, fmt.Errorf("--set %s: %w", assignment, err)
		}
	}
	return settings, nil
}
