package spark

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/arrowdata"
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
	body, separator := sparksql.Quoted(f.Text), " USING "
	for _, resource := range f.Resources {
		body, separator = body+separator+resource.Kind+" "+sparksql.Quoted(hadoopPath(resource.Location)), ", "
	}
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

func (j javaCall) bind(ctx context.Context, call *function.Call) (function.Implementation, error) {
	// The last field lets a batch of no arguments have rows.
	fields, args := make([]arrow.Field, len(call.Args)+1), make([]string, len(call.Args))
	fields[len(args)] = arrow.Field{Name: "present", Type: arrow.FixedWidthTypes.Boolean, Nullable: true}
	for i, t := range call.Args {
		sent, err := arrowdata.ArrowType(t)
		if _, refusal := sparksql.TypeName(t); err != nil || refusal != nil {
			return function.Implementation{}, sqlerr.Unsupported("passing %s to a function written in Java", t).WithHint("Cast it to a string.")
		}
		fields[i] = arrow.Field{Name: fmt.Sprint("a", i), Type: sent, Nullable: true}
		if args[i] = fields[i].Name; call.Constants[i] != nil { // A UDF may insist on a constant.
			literal, _ := j.dialect.Literal(call.Constants[i])
			args[i] = cmp.Or(literal, args[i])
		}
	}
	j.text, j.schema = j.function.alias+"("+strings.Join(args, ", ")+")", arrow.NewSchema(fields, nil)
	result, err := j.resultType(ctx)
	return function.Implementation{Result: result, Kernel: j.run, SeesNulls: true}, err
}

// resultType puts the call in WHERE too, where Spark allows neither an aggregate nor a generator.
func (j javaCall) resultType(ctx context.Context) (types.Type, error) {
	r, err := j.request("SELECT "+j.text+" FROM arguments WHERE "+j.text+" IS NULL LIMIT 0", nil)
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

func (j javaCall) request(query string, record arrow.Record) (request, error) {
	var encoded bytes.Buffer
	var err error
	writer := ipc.NewWriter(&encoded, ipc.WithSchema(j.schema))
	if record != nil {
		err = writer.Write(record)
	}
	err = errors.Join(err, writer.Close())
	rows := connect.SQL(query, map[string]connect.Relation{"arguments": connect.Rows(encoded.Bytes())})
	return request{j.dialect, []*javaFunction{j.function}, rows.Query()}, err
}

func (j javaCall) run(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	arrays := make([]arrow.Array, j.schema.NumFields())
	for i, field := range j.schema.Fields() {
		values := vector.NewNulls(c.Arena, types.Bool, n)
		if i < len(args) {
			values = args[i]
		}
		arrays[i] = array.MakeFromData(arrowdata.Export(values, field.Type))
	}
	r, err := j.request("SELECT "+j.text+" FROM arguments", array.NewRecord(j.schema, arrays, int64(n)))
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
