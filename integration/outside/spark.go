package outside

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Spark is an installation of Apache Spark and the Python that goes with it.
type Spark struct {
	// Home has Spark's bin and jars folders.
	Home   string
	python string
}

// FindSpark finds the conda environment named spark.
func FindSpark() (Spark, error) {
	environment, err := Environment("spark")
	if err != nil {
		return Spark{}, err
	}
	homes, err := filepath.Glob(filepath.Join(environment, "lib", "python3.*", "site-packages", "pyspark"))
	if err != nil || len(homes) == 0 {
		return Spark{}, fmt.Errorf("pyspark %w", ErrMissing)
	}
	return Spark{Home: homes[len(homes)-1], python: filepath.Join(environment, "bin", "python")}, nil
}

// Command prepares one of the programs in Spark's bin folder. It listens on loopback, and works in folder.
func (s Spark) Command(ctx context.Context, folder, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, filepath.Join(s.Home, "bin", program), arguments...)
	command.Dir, command.WaitDelay = folder, time.Second // Python can outlive a killed JVM, and keep its output open.
	command.Env = append(os.Environ(), "SPARK_HOME="+s.Home, "PYSPARK_PYTHON="+s.python, "SPARK_LOCAL_IP=127.0.0.1",
		"SPARK_LOCAL_HOSTNAME=localhost", "SPARK_LOCAL_DIRS="+folder, "TZ=UTC")
	return command
}

// Submit runs a PySpark script on a local Spark, which works in folder. The arguments are spark-submit's:
// any options, the script's path, and its own arguments.
func (s Spark) Submit(ctx context.Context, folder string, arguments ...string) error {
	local := []string{"--master", "local[*]", "--conf", "spark.ui.enabled=false"}
	if log, err := s.Command(ctx, folder, "spark-submit", slices.Concat(local, arguments)...).CombinedOutput(); err != nil {
		const tailBytes = 8 << 10
		return fmt.Errorf("spark-submit: %w\n%s", err, log[max(0, len(log)-tailBytes):])
	}
	return nil
}
