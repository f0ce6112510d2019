package integration

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The clients' own tests are programs in this folder. Each finds a server with the schema of
// shop.psql through libpq's variables, and fails by its exit status.
const clientFolder = "testdata/clients"

// jdbcDriver is where Debian puts pgjdbc.
const jdbcDriver = "/usr/share/java/postgresql.jar"

func startShop(t *testing.T) *server {
	server := startServer(t)
	query(t, server.connect(t, "postgres"), string(must(os.ReadFile(filepath.Join(clientFolder, "shop.psql")))(t)))
	return server
}

// client returns a command that will connect to one of the server's databases.
func (s *server) client(t *testing.T, database, program string, args ...string) *exec.Cmd {
	host, port, err := net.SplitHostPort(s.address)
	check(t, err)
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = clientFolder
	command.Env = append(os.Environ(), "PGHOST="+host, "PGPORT="+port, "PGDATABASE="+database, "PGUSER=postgres", "PGPASSWORD="+password,
		"PYTHONDONTWRITEBYTECODE=1", "JDBC_JAR="+jdbcDriver)
	return command
}

func succeed(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func needFile(t *testing.T, pattern, what string) string {
	t.Helper()
	found := must(filepath.Glob(pattern))(t)
	if len(found) == 0 {
		missing(t, what)
	}
	return found[len(found)-1]
}

// needPython finds a Python that has some modules. Debian's packages are for the system's, which need not be first on the path.
func needPython(t *testing.T, modules string) string {
	t.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import "+modules).Run() == nil {
			return python
		}
	}
	missing(t, "Python with "+modules)
	return ""
}

func inBothDatabases(t *testing.T, test func(t *testing.T, database string)) {
	for _, database := range []string{"postgres", "spark"} {
		t.Run(database, func(t *testing.T) { test(t, database) })
	}
}

func TestPythonClients(t *testing.T) {
	t.Parallel()
	for _, modules := range []string{"psycopg2", "psycopg", "asyncpg", "sqlalchemy, pandas, psycopg2"} {
		name, _, _ := strings.Cut(modules, ",")
		t.Run(name, func(t *testing.T) {
			succeed(t, startShop(t).client(t, "postgres", needPython(t, modules), "with_"+name+".py"))
		})
	}
}

func TestODBC(t *testing.T) {
	t.Parallel()
	python := needPython(t, "pyodbc")
	needFile(t, "/usr/lib/*/odbc/psqlodbcw.so", "psqlODBC")
	inBothDatabases(t, func(t *testing.T, database string) {
		succeed(t, startShop(t).client(t, database, python, "with_odbc.py"))
	})
}

func TestJDBC(t *testing.T) {
	t.Parallel()
	needProgram(t, "javac")
	driver := needFile(t, jdbcDriver, "pgjdbc")
	inBothDatabases(t, func(t *testing.T, database string) {
		// The driver sends the JVM's zone at login, here by an old name and off the whole hour.
		succeed(t, startShop(t).client(t, database, "java", "-Duser.timezone=Asia/Calcutta", "-cp", driver, "WithJdbc.java"))
	})
}

// needNodePostgres finds a Node.js that has the driver when it runs in the clients' folder.
func needNodePostgres(t *testing.T) string {
	t.Helper()
	needFile(t, filepath.Join(clientFolder, "node_modules/pg"), "node-postgres (run npm install in "+clientFolder+")")
	return needProgram(t, "node")
}

func TestNodePostgres(t *testing.T) {
	t.Parallel()
	succeed(t, startShop(t).client(t, "postgres", needNodePostgres(t), "with_node.js"))
}

// TestPySpark runs only on request, as Spark is a large download and slow to start.
func TestPySpark(t *testing.T) {
	python := os.Getenv("PYSPARK_PYTHON")
	if python == "" {
		t.Skip("PYSPARK_PYTHON does not name a Python that has pyspark")
	}
	needFile(t, jdbcDriver, "pgjdbc")
	succeed(t, startShop(t).client(t, "postgres", python, "with_pyspark.py"))
}
