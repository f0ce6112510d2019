package spark

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A javaFunction is a Hive UDF as Spark's sessions know it.
type javaFunction struct {
	// alias is its name there, which stands for its class and resources. The declaration registers it.
	alias, declaration string
}

func newJavaFunction(f *catalog.Function) *javaFunction {
	body := f.JavaClause(func(text string) string { return sparksql.Quoted(hadoopPath(text)) }) // No class's name is like a path.
	digest := sha256.Sum256([]byte(body))
	alias := fmt.Sprintf("java_%x", digest[:8])
	return &javaFunction{alias, "CREATE OR REPLACE TEMPORARY FUNCTION " + alias + " AS " + body}
}

// function returns nil for a function that is not written in Java.
func (c *Cluster) function(name string) *javaFunction {
	found, _ := c.functions.Load(name)
	f, _ := found.(*javaFunction)
	return f
}

// Define declares a Hive UDF for one statement, once the cluster has loaded its class. Binding a call asks
// Spark for its type. The function counts as volatile, since nothing says that it is not.
func (c *Cluster) Define(ctx context.Context, env *function.Env, declared *catalog.Function) (*function.Definition, error) {
	f := newJavaFunction(declared)
	name := declared.Name + "#" + strings.TrimPrefix(f.alias, "java_")
	if c.function(name) == nil {
		if _, err := c.finish(ctx, request{sparksql.For(env), []*javaFunction{f}, connect.SQL("SELECT 1", nil).Query()}); err != nil {
			return nil, err
		}
		c.functions.Store(name, f)
	}
	bind := func(call *function.Call) (function.Implementation, error) {
		return javaCall{cluster: c, function: f, dialect: sparksql.For(call.Env)}.bind(ctx, call)
	}
	return &function.Definition{Names: function.Both(name), Volatility: function.Volatile,
		Overloads: []function.Overload{function.Overload{Params: []function.Param{function.Any}, Bind: bind}.Variadic(1)}}, nil
}

// A javaCall runs a function on arguments that were computed here, by sending them a batch at a time.
// It serves only where the rest of the plan cannot go to Spark.
type javaCall struct {
	cluster  *Cluster
	function *javaFunction
	dialect  sparksql.Dialect
	// text is the call, on the columns of table arguments.
	text   string
	schema *arrow.Schema
}

func (j javaCall) bind(ctx context.Context, call *function.Call) (_ function.Implementation, err error) {
	if j.schema, err = uploadSchema(call.Args); err != nil {
		return function.Implementation{}, err
	}
	args := make([]string, len(call.Args))
	for i, constant := range call.Constants {
		if args[i] = uploadedName(i); constant != nil { // A UDF may insist on a constant.
			literal, _ := j.dialect.Literal(constant)
			args[i] = cmp.Or(literal, args[i])
		}
	}
	j.text = j.function.alias + "(" + strings.Join(args, ", ") + ")"
	result, err := j.resultType(ctx)
	return function.Implementation{Result: result, Kernel: j.run, SeesNulls: true}, err
}

// resultType puts the call in WHERE too, where Spark allows neither an aggregate nor a generator.
func (j javaCall) resultType(ctx context.Context) (types.Type, error) {
	r, err := j.request("SELECT "+j.text+" FROM arguments WHERE "+j.text+" IS NULL LIMIT 0", newUpload(j.schema))
	if err != nil {
		return types.Null, err
	}
	columns, err := j.cluster.columnsOf(ctx, r)
	switch class := connect.FailureIn(err).Class; {
	case class == "INVALID_WHERE_CONDITION" || strings.HasPrefix(class, "UNSUPPORTED_GENERATOR"):
		return types.Null, sqlerr.Unsupported("an aggregate or a table function written in Java")
	case err != nil:
		return types.Null, err
	}
	return columns[0].Type, nil
}

func (j javaCall) request(query string, arguments *upload) (request, error) {
	rows, err := arguments.finish()
	return request{j.dialect, []*javaFunction{j.function}, connect.SQL(query, map[string]connect.Relation{"arguments": rows}).Query()}, err
}

func (j javaCall) run(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	arguments := newUpload(j.schema)
	if err := arguments.add(vector.Batch{Len: n, Columns: args}); err != nil {
		return nil, err
	}
	r, err := j.request("SELECT "+j.text+" FROM arguments", arguments)
	if err != nil {
		return nil, err
	}
	a, err := j.cluster.start(c.Context, r)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	results := vector.NewBuilder(c.Arena, c.Result, n)
	for {
		encoded, err := a.next()
		if encoded == nil {
			return results.Vector(), err
		}
		batch, err := decode(encoded, []catalog.Column{{Type: c.Result}})
		if err != nil {
			return nil, err
		}
		if batch.Len > 0 {
			results.Append(batch.Columns[0])
		}
	}
}
