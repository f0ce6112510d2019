package spark

import (
	"cmp"
	"strings"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// states has the conditions to which we give another SQLSTATE than Spark does.
var states = map[string]sqlerr.State{
	"FAILED_EXECUTE_UDF":         sqlerr.ExternalRoutineException,
	"CANNOT_LOAD_FUNCTION_CLASS": sqlerr.InvalidFunctionDefinition,
	"NO_HANDLER_FOR_UDAF":        sqlerr.InvalidFunctionDefinition,
	"DATA_SOURCE_NOT_FOUND":      sqlerr.UndefinedObject,
	"FAILED_READ_FILE":           sqlerr.DataException,
}

// explain gives an error of Spark's the SQLSTATE that it would have had here.
func explain(err error) error {
	failure := connect.FailureIn(err)
	if failure.Message == "" {
		return err
	}
	class, _, _ := strings.Cut(failure.Class, ".")
	if raised := sparksql.Raised(failure.Message); raised != nil {
		return raised
	}
	if class == "PATH_NOT_FOUND" || failure.Class == "FAILED_READ_FILE.FILE_NOT_EXIST" {
		return errUnseen.WithDetail("%s", failure.Message)
	}
	explained := sqlerr.New(cmp.Or(states[class], failure.State, sqlerr.SystemError), "Spark: %w", failure)
	if failure.Class != "" {
		return explained.WithDetail("Spark calls this %s.", failure.Class)
	}
	return explained
}

var errUnseen = sqlerr.New(sqlerr.UndefinedFile, "the Spark cluster cannot see the warehouse, or a table's files").
	WithHint("Its driver and every executor must have them at the same path as this server does. Or SET engine = local.")
