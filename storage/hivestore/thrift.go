package hivestore

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/apache/thrift/lib/go/thrift"
)

// record is a Thrift struct, by field number. Its values are strings, int64s, records, []any and
// map[string]string: the few calls that are made need nothing else, nor the code for hundreds of others.
type record map[int16]any

func field[T any](r record, number int16) T {
	value, _ := r[number].(T)
	return value
}

func listOf[T any](value any) []T {
	items, _ := value.([]any)
	typed := make([]T, len(items))
	for i, item := range items {
		typed[i], _ = item.(T)
	}
	return typed
}

// exception is an error that a call declares, by its number among those.
type exception struct {
	number  int16
	message string
}

func (e exception) Error() string { return e.message }

// exchange makes a call in Thrift's binary protocol, without frames, and returns its result.
func exchange(ctx context.Context, connection net.Conn, method string, given arguments) (any, error) {
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(connection), nil)
	var answer reply
	if _, err := thrift.NewTStandardClient(protocol, protocol).Call(ctx, method, given, &answer); err != nil {
		return nil, err
	}
	for number, value := range answer.record {
		if thrown, ok := value.(record); ok && number > 0 {
			return nil, exception{number, field[string](thrown, 1)}
		}
	}
	if answer.record[0] == nil {
		return nil, errors.New("its reply is empty")
	}
	return answer.record[0], nil
}

// arguments are the fields of a struct, numbered from 1: strings, int16s, lists of strings and other arguments.
type arguments []any

func (arguments) Read(context.Context, thrift.TProtocol) error { return errors.ErrUnsupported }

func (a arguments) Write(ctx context.Context, p thrift.TProtocol) (err error) {
	for i, value := range a {
		begin := func(kind thrift.TType) error { return p.WriteFieldBegin(ctx, "", kind, int16(i+1)) }
		switch value := value.(type) {
		case string:
			err = errors.Join(err, begin(thrift.STRING), p.WriteString(ctx, value))
		case int16:
			err = errors.Join(err, begin(thrift.I16), p.WriteI16(ctx, value))
		case arguments:
			err = errors.Join(err, begin(thrift.STRUCT), value.Write(ctx, p))
		case []string:
			err = errors.Join(err, begin(thrift.LIST), p.WriteListBegin(ctx, thrift.STRING, len(value)))
			for _, item := range value {
				err = errors.Join(err, p.WriteString(ctx, item))
			}
		}
	}
	return errors.Join(err, p.WriteFieldStop(ctx))
}

// reply has a call's result as field 0, or else an exception.
type reply struct{ record record }

func (*reply) Write(context.Context, thrift.TProtocol) error { return errors.ErrUnsupported }

func (r *reply) Read(ctx context.Context, p thrift.TProtocol) (err error) {
	r.record, err = readRecord(ctx, p, thrift.DEFAULT_RECURSION_DEPTH)
	return err
}

func readRecord(ctx context.Context, p thrift.TProtocol, depth int) (record, error) {
	fields := record{}
	for {
		_, kind, number, err := p.ReadFieldBegin(ctx)
		if err != nil || kind == thrift.STOP {
			return fields, err
		}
		if fields[number], err = readValue(ctx, p, kind, depth-1); err != nil {
			return nil, err
		}
	}
}

// readValue returns nil for a kind of value that is not wanted.
func readValue(ctx context.Context, p thrift.TProtocol, kind thrift.TType, depth int) (any, error) {
	if depth == 0 {
		return nil, fmt.Errorf("its reply is nested more than %d deep", thrift.DEFAULT_RECURSION_DEPTH)
	}
	switch kind {
	case thrift.STRING:
		return p.ReadString(ctx)
	case thrift.I32:
		number, err := p.ReadI32(ctx)
		return int64(number), err
	case thrift.STRUCT:
		return readRecord(ctx, p, depth)
	case thrift.LIST:
		return readList(ctx, p, depth)
	case thrift.MAP:
		return readMap(ctx, p, depth)
	}
	return nil, p.Skip(ctx, kind)
}

func readList(ctx context.Context, p thrift.TProtocol, depth int) (items []any, err error) {
	kind, size, err := p.ReadListBegin(ctx)
	for i := 0; i < size && err == nil; i++ {
		var item any
		item, err = readValue(ctx, p, kind, depth-1)
		items = append(items, item)
	}
	return items, err
}

func readMap(ctx context.Context, p thrift.TProtocol, depth int) (map[string]string, error) {
	pairs := map[string]string{}
	keyKind, valueKind, size, err := p.ReadMapBegin(ctx)
	for i := 0; i < size && err == nil; i++ {
		var key, value any
		if key, err = readValue(ctx, p, keyKind, depth-1); err == nil {
			value, err = readValue(ctx, p, valueKind, depth-1)
		}
		if name, ok := key.(string); ok {
			pairs[name], _ = value.(string)
		}
	}
	return pairs, err
}
