package supplied

import (
	"time"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Value is a parameter's value as a client sent it. Data is nil for NULL.
type Value struct {
	Data   []byte
	Binary bool
}

// A Decoder reads the arguments of one prepared statement, and keeps its work from one set to the next.
type Decoder struct{ kept []keptDecoder }

type keptDecoder struct {
	*pgtypes.Decoder
	binary bool
	zone   *time.Location
}

// Decode returns a vector of one row for each value, in the scope's arena. That arena and the scope's
// environment must be the same objects at each call.
func (d *Decoder) Decode(scope eval.Scope, parameters []types.Type, values []Value) ([]*vector.Vector, error) {
	if d.kept == nil {
		d.kept = make([]keptDecoder, len(values))
	}
	arguments := scope.Arena.Vectors(len(values))
	for i, value := range values {
		kept, err := &d.kept[i], error(nil)
		if kept.Decoder == nil || kept.binary != value.Binary || kept.zone != scope.Env.Zone {
			kept.binary, kept.zone = value.Binary, scope.Env.Zone
			kept.Decoder, err = pgtypes.NewDecoder(scope, parameters[i], value.Binary)
		}
		if err == nil {
			arguments[i], err = kept.One(value.Data)
		}
		if err != nil {
			return nil, sqlerr.From(err).WithDetail("It is the value of parameter $%d.", i+1)
		}
	}
	return arguments, nil
}

// Lasting copies arguments for what may outlive their arena.
func Lasting(arguments []*vector.Vector) []*vector.Vector {
	return vector.Batch{Len: 1, Columns: arguments}.Clone(nil).Columns
}
