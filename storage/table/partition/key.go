// Package partition turns the names of key=value folders into typed values, and back.
//
// Package hive escapes those names. Here they get their meaning: a value has one spelling, which is
// Spark's in UTC, and the type of a key that nobody declared is inferred as Spark does.
//
// Start reading at [Parse].
package partition

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/hive"
)

// OfConstant reads a constant as a value of a partition column. It goes by way of text, as a folder's name does.
func OfConstant(column string, t types.Type, given *vector.Vector) (*vector.Vector, hive.Key, error) {
	value, err := Parse([]hive.Key{KeyAt(column, given, 0)}, t)
	if err != nil {
		return nil, hive.Key{}, err
	}
	return value, KeyAt(column, value, 0), nil
}

// KeyAt spells a value as Spark does in UTC, whatever the session's dialect and zone.
func KeyAt(column string, v *vector.Vector, row int) hive.Key {
	if v.IsNull(row) {
		return hive.Key{Column: column, IsNull: true}
	}
	return hive.Key{Column: column, Value: string(output.For(v.Type, output.Spark, time.UTC)(nil, v, row))}
}

// Parse is the reverse of KeyAt. An empty value is NULL unless it is a string.
func Parse(keys []hive.Key, t types.Type) (*vector.Vector, error) {
	texts := vector.NewBuilder(nil, types.String, len(keys))
	for _, key := range keys {
		if key.IsNull || key.Value == "" && t.Kind != types.KindString {
			texts.AppendNull()
		} else {
			texts.AppendString(key.Value)
		}
	}
	env := &function.Env{Dialect: types.Spark, Zone: time.UTC}
	conversion, err := cast.Bind(types.String, t, cast.Rules{Env: env, Assignment: true})
	if err != nil || len(keys) == 0 {
		return vector.Of(t), err
	}
	text := &expr.Column{ID: 1, DataType: types.String}
	program := eval.Compile(eval.Scope{Context: context.Background(), Env: env}, []*expr.Column{text},
		&expr.Call{Function: conversion, Args: []expr.Expr{text}})
	values, err := program.Evaluate(vector.Batch{Len: len(keys), Columns: []*vector.Vector{texts.Vector()}})
	if err != nil {
		return nil, err
	}
	return vector.Clone(nil, vector.Flatten(nil, values[0])), nil
}

// Find returns a column's key among a path's, or NULL if it has none.
func Find(keys []hive.Key, column string) (key hive.Key, found bool) {
	at := slices.IndexFunc(keys, func(key hive.Key) bool { return key.Column == column })
	if at < 0 {
		at = slices.IndexFunc(keys, func(key hive.Key) bool { return strings.EqualFold(key.Column, column) })
	}
	if at < 0 {
		return hive.Key{IsNull: true}, false
	}
	return keys[at], true
}

// KeysOf returns a column's key in each of some paths.
func KeysOf(paths []string, column string) []hive.Key {
	keys := make([]hive.Key, len(paths))
	for i, path := range paths {
		keys[i], _ = Find(hive.ParsePath(path), column)
	}
	return keys
}
