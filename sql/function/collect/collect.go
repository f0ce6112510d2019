// Package collect declares the aggregates that put a group's values together: as an array, a string or JSON.
package collect

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const sample = " FROM (VALUES (1, 'a'), (2, NULL), (3, 'a')) AS t(n, x)"

// Functions returns the declarations.
func Functions() []*function.Definition {
	text, binary := function.Of(types.String), function.Of(types.Binary)
	return []*function.Definition{
		aggregate.Define(function.Postgres("array_agg"), "Makes an array of the values, NULLs included. With no rows, the result is NULL.",
			"SELECT array_agg(x ORDER BY n)"+sample, "{a,NULL,a}", inOrder(arrayOf, orNull(arrays), true, function.T)),
		aggregate.Define(function.Spark("collect_list", "array_agg"), "Makes an array of the values that are not NULL.",
			"SELECT collect_list(x)"+sample, "{a,a}", inOrder(arrayOf, arrays, false, function.T)),
		aggregate.Define(function.Spark("collect_set"), "Makes an array of the different values that are not NULL.",
			"SELECT collect_set(x)"+sample, "{a}", function.Expands("collect_list(DISTINCT $1)", aggregate.Ordered)),
		aggregate.Define(function.Both("string_agg").Spark("listagg"), "Joins the strings that are not NULL, with a delimiter between them.",
			"SELECT string_agg(x, ', ')"+sample, "a, a",
			joining(text, text).In(types.Postgres), joining(binary, binary).In(types.Postgres),
			joining(anyButBytes, anyButBytes.Constant()).Omitting(1).In(types.Spark),
			joining(binary.Strictly(), binary.Strictly().Constant()).Omitting(1).In(types.Spark)),
		aggregate.Define(function.Postgres("json_agg"), "Makes a JSON array of the values.",
			"SELECT json_agg(x ORDER BY n)"+sample, `["a", null, "a"]`, jsonOverload(types.JSON, false, function.T)),
		aggregate.Define(function.Postgres("jsonb_agg"), "Makes a jsonb array of the values.",
			"SELECT jsonb_agg(n ORDER BY n DESC)"+sample, "[3, 2, 1]", jsonOverload(types.JSONB, false, function.T)),
		aggregate.Define(function.Postgres("json_object_agg"), "Makes a JSON object of keys and values.",
			"SELECT json_object_agg(n, x ORDER BY n)"+sample, `{ "1" : "a", "2" : null, "3" : "a" }`, jsonOverload(types.JSON, false, scalarKey, function.V)),
		aggregate.Define(function.Postgres("jsonb_object_agg"), "Makes a jsonb object of keys and values. Of equal keys the last is kept.",
			"SELECT jsonb_object_agg(n, x)"+sample, `{"1": "a", "2": null, "3": "a"}`, jsonOverload(types.JSONB, false, scalarKey, function.V)),
		aggregate.Define(function.Postgres("json_agg_strict"), "Is json_agg without the NULLs.",
			"SELECT json_agg_strict(x)"+sample, `["a", "a"]`, jsonOverload(types.JSON, true, function.T)),
		aggregate.Define(function.Postgres("jsonb_agg_strict"), "Is jsonb_agg without the NULLs.",
			"SELECT jsonb_agg_strict(x)"+sample, `["a", "a"]`, jsonOverload(types.JSONB, true, function.T)),
		aggregate.Define(function.Postgres("json_object_agg_strict"), "Is json_object_agg without the values that are NULL.",
			"SELECT json_object_agg_strict(n, x ORDER BY n)"+sample, `{ "1" : "a", "3" : "a" }`, jsonOverload(types.JSON, true, scalarKey, function.V)),
		aggregate.Define(function.Postgres("jsonb_object_agg_strict"), "Is jsonb_object_agg without the values that are NULL.",
			"SELECT jsonb_object_agg_strict(n, x)"+sample, `{"1": "a", "3": "a"}`, jsonOverload(types.JSONB, true, scalarKey, function.V)),
	}
}

// inOrder declares an aggregate whose result shows the order of its rows.
func inOrder(result function.ResultRule, finish aggregate.Finish, seesNulls bool, params ...function.Param) function.Overload {
	return function.Overload{Params: params, Bind: func(call *function.Call) (function.Implementation, error) {
		implementation := aggregate.Gather(call, result(call.Args), finish)
		implementation.OrderMatters, implementation.SeesNulls = true, seesNulls
		return implementation, nil
	}}
}

// anyButBytes reads a value as text, unless it is binary.
var anyButBytes = function.Param{Type: types.String, Accepts: func(t types.Type) bool { return t.Kind != types.KindBinary }}

// joining declares string_agg of text or of bytes.
func joining(value, delimiter function.Param) function.Overload {
	return inOrder(function.Always(value.Type), join, true, value, delimiter)
}

func arrayOf(args []types.Type) types.Type { return types.Array(args[0]) }

func arrays(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
	values := groups.Args[0]
	elements := vector.NewBuilder(c.Arena, values.Type, values.Len)
	err := vector.InStretches(c.Context, values.Len, func(start, end int) { elements.Append(values.Slice(c.Arena, start, end-start)) })
	if err != nil {
		return nil, err
	}
	return vector.NewList(c.Arena, c.Result, groups.Spans, elements.Vector()), nil
}

// orNull makes the result of a group without rows NULL.
func orNull(finish aggregate.Finish) aggregate.Finish {
	return func(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
		out, err := finish(c, groups)
		for i, span := range groups.Spans {
			if err == nil && span.Len == 0 {
				out.SetNull(c.Arena, i)
			}
		}
		return out, err
	}
}

// join puts each row's delimiter, if it has one, before its value.
func join(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
	values, delimiters := groups.Args[0], groups.Args[len(groups.Args)-1]
	return function.CollectText(c, len(groups.Spans), func(dst []byte, i int) ([]byte, error) {
		span, isFirst := groups.Spans[i], true
		for row := int(span.Offset); row < int(span.End()); row++ {
			if err := c.ErrAt(row); err != nil {
				return nil, err
			}
			if values.IsNull(row) {
				continue
			}
			if !isFirst && len(groups.Args) > 1 && !delimiters.IsNull(row) {
				dst = append(dst, delimiters.StringAt(row)...)
			}
			if dst, isFirst = append(dst, values.StringAt(row)...), false; len(dst) > function.MaxValueBytes {
				return nil, function.ErrValueTooLong
			}
		}
		if isFirst {
			return nil, function.ErrNull
		}
		return dst, nil
	})
}
