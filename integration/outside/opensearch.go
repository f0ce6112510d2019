package outside

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
)

// OpenSearch is one node of conda-forge's OpenSearch, which has no logins.
type OpenSearch struct{ *unprivileged }

// StartOpenSearch starts a node, which the caller stops.
func StartOpenSearch(ctx context.Context) (*OpenSearch, error) {
	environment, err := Environment("opensearch")
	if err != nil {
		return nil, err
	}
	u, err := newUnprivileged("opensearch")
	if err != nil {
		return nil, err
	}
	// The node gets a copy, because the environment may be in a home folder that its user cannot enter.
	if log, err := exec.Command("sh", "-c", copyOpenSearch, "sh", environment, u.folder).CombinedOutput(); err != nil {
		u.Stop()
		return nil, fmt.Errorf("copying OpenSearch: %w\n%s", err, log)
	}
	home := filepath.Join(u.folder, "home")
	arguments := []string{"-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + u.folder, "-Dlog4j2.disable.jmx=true",
		"-javaagent:" + filepath.Join(home, "agent", "opensearch-agent.jar"), "-Dopensearch.path.home=" + home,
		"-Dopensearch.path.conf=" + filepath.Join(home, "config"), "-Dopensearch.distribution.type=tar",
		"-cp", filepath.Join(home, "lib", "*"), "org.opensearch.bootstrap.OpenSearch"}
	for _, setting := range []string{"discovery.type=single-node", "network.host=127.0.0.1", "http.port=" + u.Port, "transport.port=0",
		"cluster.routing.allocation.disk.threshold_enabled=false", "path.data=" + filepath.Join(u.folder, "data"), "path.logs=" + filepath.Join(u.folder, "logs")} {
		arguments = append(arguments, "-E", setting)
	}
	o := &OpenSearch{u}
	return o, u.start(ctx, u.command(filepath.Join(u.folder, "lib", "jvm", "bin", "java"), arguments...), func() error { return o.ping(ctx) })
}

// copyOpenSearch links or copies Java and the node from the environment $1 to the folder $2, with only the modules that tests use.
const copyOpenSearch = `set -e; cd "$1/libexec/opensearch"; mkdir -p "$2/home/modules" "$2/home/plugins" "$2/home/extensions"
copy() { cp -al "$@" 2>/dev/null || cp -af "$@"; }
copy "$1/lib" "$2"; copy agent bin lib "$2/home"; copy modules/transport-netty4 modules/mapper-extras "$2/home/modules"
cp -r config "$2/home"; chown -R --reference="$2" "$2/home/config"`

// URL is that of the node's REST interface.
func (o *OpenSearch) URL() string { return "http://127.0.0.1:" + o.Port }

func (o *OpenSearch) ping(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, o.URL()+"/_cluster/health?wait_for_status=yellow", nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
