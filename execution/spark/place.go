package spark

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Statement is one run of a statement.
type Statement struct {
	// Scope has its parameters.
	Scope    eval.Scope
	Settings *conf.Settings
	// Unordered plans a query again without the choices that go by cost. It may return nil.
	Unordered func(*plan.Query) *plan.Query
}

// Placement says where the parts of a plan run.
type Placement struct {
	// Query is what runs here. It scans a [Job] for each part that does not.
	Query *plan.Query
	// Reasons are sentences for EXPLAIN.
	Reasons []string
}

// A placer places one plan. It is also the dialect in which that is printed.
type placer struct {
	sparksql.Dialect
	cluster   *Cluster
	statement Statement
	printer   *printer.Printer
	// bytes and readings are what is known of the scans so far.
	bytes     map[catalog.Table]int64
	readings  map[*plan.Scan][]reading
	functions []*javaFunction
}

func (c *Cluster) newPlacer(s Statement, root plan.Node) *placer {
	p := &placer{Dialect: sparksql.For(s.Scope.Env), cluster: c, statement: s,
		bytes: map[catalog.Table]int64{}, readings: map[*plan.Scan][]reading{}}
	p.printer = printer.New(p, s.Scope, root)
	return p
}

// Place decides where an optimized plan runs.
func (c *Cluster) Place(s Statement, query *plan.Query) (Placement, error) {
	p := c.newPlacer(s, query.Root)
	isWanted, reason, err := p.choose(query.Root)
	if !isWanted || err != nil {
		return Placement{query, []string{"Engine: local, " + reason}}, err
	}
	if job, result := p.whole(query); job != nil && p.pays(job.Statement) {
		return Placement{&plan.Query{Root: job.node(), Result: result, Names: query.Names}, []string{"Engine: Spark, " + reason}}, nil
	}
	jobs := 0
	placed, err := p.printer.Split(query, func(part *printer.Statement) plan.Node {
		if !p.pays(part) {
			return part.Node
		}
		jobs++
		return p.newJob(part).node()
	})
	if jobs == 0 {
		reason = "local, since no part would gain from Spark"
	} else {
		reason = "Spark, " + reason
	}
	return Placement{placed, append([]string{"Engine: " + reason}, p.obstacles(query.Root)...)}, err
}

// choose says whether a plan should go to Spark as far as it can, and why.
func (p *placer) choose(root plan.Node) (isWanted bool, reason string, err error) {
	needsJVM := p.needsJVM(root)
	switch engine := p.statement.Settings.Engine; {
	case engine == conf.EngineLocal && needsJVM:
		return false, "", ErrLocalEngine("a connector of Spark's")
	case engine != conf.EngineAuto:
		return engine == conf.EngineSpark, "since engine = " + engine, nil
	case needsJVM:
		return true, "since the statement needs a JVM", nil
	}
	var total int64
	plan.Walk(root, func(n plan.Node) bool {
		if scan, ok := n.(*plan.Scan); ok && err == nil {
			var bytes int64
			bytes, err = p.measure(scan)
			total += bytes
		}
		return true
	})
	isWanted, relation := total > p.statement.Settings.SparkThreshold, "within"
	if isWanted {
		relation = "over"
	}
	return isWanted, fmt.Sprintf("since the scan of %s is %s spark_threshold", humanize.IBytes(uint64(total)), relation), err
}

// ErrLocalEngine refuses what only a cluster can run, in a session that has ruled that out.
func ErrLocalEngine(what string) *sqlerr.Error {
	return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "%s cannot run under engine = local", what).WithHint("SET engine = auto.")
}

func (p *placer) measure(scan *plan.Scan) (int64, error) {
	table, ok := scan.Table.(catalog.Shareable)
	if !ok {
		return 0, nil
	}
	bytes, err := table.ScanBytes(p.statement.Scope.Context, p.request(scan))
	p.bytes[scan.Table] = max(p.bytes[scan.Table], bytes)
	return bytes, err
}

func (p *placer) needsJVM(root plan.Node) (needs bool) {
	callsJava := func(e expr.Expr) bool {
		call, ok := e.(*expr.Call)
		return ok && p.cluster.function(call.Function.Name) != nil
	}
	plan.Walk(root, func(n plan.Node) bool {
		scan, isScan := n.(*plan.Scan)
		needs = needs || isScan && isConnected(scan) ||
			slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return expr.Contains(e, callsJava) })
		return !needs
	})
	return needs
}

// pays reports whether a part should go. Left to choose, we send neither a small one, nor one that would only have
// Spark pass on rows that we can read ourselves.
func (p *placer) pays(part *printer.Statement) bool {
	if len(part.Scans) == 0 {
		return false
	}
	if p.statement.Settings.Engine == conf.EngineSpark || p.needsJVM(part.Node) || slices.ContainsFunc(part.Scans, isConnected) {
		return true
	}
	var total int64
	for _, scan := range part.Scans {
		total += p.bytes[scan.Table]
	}
	return total > p.statement.Settings.SparkThreshold && !isMereScan(part.Node)
}

func isMereScan(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return isMereScan(n.Input)
	case *plan.Limit:
		return isMereScan(n.Input)
	case *plan.Scan:
		return len(n.Filters) == 0
	}
	return false
}

// obstacles lists what keeps nodes here, each once.
func (p *placer) obstacles(root plan.Node) (lines []string) {
	plan.Walk(root, func(n plan.Node) bool {
		refusal, isRefused := errors.AsType[*printer.Refusal](p.printer.Check(n))
		if isRefused && !slices.Contains(lines, "Kept from Spark by: "+refusal.What) {
			lines = append(lines, "Kept from Spark by: "+refusal.What)
		}
		return true
	})
	return lines
}

// Call implements [printer.Dialect], adding the functions that are written in Java.
func (p *placer) Call(call printer.Call) (string, error) {
	f := p.cluster.function(call.Function.Name)
	if f == nil {
		return p.Dialect.Call(call)
	}
	if !slices.Contains(p.functions, f) {
		p.functions = append(p.functions, f)
	}
	return call.Apply(f.alias, call.Texts()...), nil
}
