package session

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/format"
)

// extensions are what a program has added to an engine. They are immutable, so a plan that was made
// under the same ones still holds. Nil stands for none.
type extensions struct {
	added []*function.Definition
	// functions has the added ones and those that are built in.
	functions *function.Registry
	rules     []plan.Rule
}

func (x *extensions) registry() *function.Registry {
	if x == nil || x.functions == nil {
		return Functions()
	}
	return x.functions
}

func (x *extensions) extraRules() []plan.Rule {
	if x == nil {
		return nil
	}
	return x.rules
}

func (e *Engine) extend(change func(*extensions)) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var next extensions
	if present := e.extensions.Load(); present != nil {
		next = *present
	}
	change(&next)
	e.extensions.Store(&next)
}

// AddFunction lets every session call a function of one name, in the place of any that was added under it.
func (e *Engine) AddFunction(definition *function.Definition) error {
	name := definition.Name()
	if builtIn, _ := Functions().Lookup(name, types.AnyDialect); builtIn != nil {
		return sqlerr.New(sqlerr.DuplicateFunction, "function %s is built in", name).WithHint("Choose another name.")
	}
	e.extend(func(x *extensions) {
		others := slices.DeleteFunc(slices.Clone(x.added), func(other *function.Definition) bool { return other.Name() == name })
		x.added, x.functions = append(others, definition), Functions().Clone()
		x.functions.Add("Added by the program", x.added...)
	})
	return nil
}

// AddConnector lets USING name a source of rows, in the place of any other of that name.
func (e *Engine) AddConnector(name string, connector catalog.Connector) error {
	if _, err := format.New(name, nil, nil); err == nil || name == "" || name == "hive" {
		return sqlerr.New(sqlerr.DuplicateObject, "%q cannot be the name of a data source", name).WithHint("Choose one that no file format has.")
	}
	e.store.Connectors.Add(name, connector)
	return nil
}

// AddRule has the optimizer apply a rule to the statements of every session.
func (e *Engine) AddRule(rule plan.Rule) {
	e.extend(func(x *extensions) { x.rules = append(slices.Clip(x.rules), rule) })
}
