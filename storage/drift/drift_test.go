package drift

import (
	"testing"

	"github.com/emberhouse/emberhouse/sql/types"
)

func TestBindingIsReusedOnlyForTheSameRequest(t *testing.T) {
	padded := types.String
	padded.Flavor, padded.Length = types.FlavorChar, 3
	fields, ids := []types.Field{{Name: "n", Type: types.Int32}, {Name: "code", Type: types.String}}, []int32{1, 2}
	used := NewIndex(fields, ids)
	for _, column := range []Column{
		{Name: "n", Type: types.Int32}, {Name: "n", Type: types.Int32}, {Name: "n", Type: types.Int64}, {Name: "absent", Type: types.Int64},
		{Name: "code", Type: padded}, {Name: "code", ID: 2, Type: padded}, {Name: "code", Type: padded}, {Name: "code", Type: types.String},
	} {
		got, err := used.bindColumn(column)
		want, freshErr := NewIndex(fields, ids).bindColumn(column)
		if err != nil || freshErr != nil || got.Key != want.Key || got.Unpads != want.Unpads || !got.Want.Equal(column.Type) {
			t.Errorf("%+v: got %+v and %v, want %+v and %v", column, got, err, want, freshErr)
		}
	}
}
