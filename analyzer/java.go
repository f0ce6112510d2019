package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
)

func isJava(f *catalog.Function) bool { return f.Language == catalog.Java }

// javaFunction returns nil after a fault.
func (b *binder) javaFunction(f *catalog.Function) *function.Definition {
	if b.options.Java == nil {
		b.Fail(catalog.NeedsCluster("function " + f.Name))
		return nil
	}
	definition, err := b.options.Java(f)
	if err != nil {
		b.Fail(err)
	}
	return definition
}

// javaCall calls a Hive UDF, which takes whatever arguments its class accepts.
func (b *binder) javaCall(f *catalog.Function, arguments []typing.Argument) expr.Expr {
	definition := b.javaFunction(f)
	if definition == nil {
		return typing.Null
	}
	return b.scalar(b.Fit(typing.Callee{Definition: definition, Called: f.Name, Dialect: f.Dialect}, arguments), function.Call{})
}
