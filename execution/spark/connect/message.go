package connect

import (
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is encoded protobuf. The few that we need are written and read by their fields' numbers, which
// come from the .proto files of Spark 4.1. Adding a field returns a longer message, as append does.
type message []byte

func (m message) with(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) withText(field protowire.Number, value string) message {
	return m.with(field, []byte(value))
}

func (m message) withTexts(field protowire.Number, values []string) message {
	for _, value := range values {
		m = m.withText(field, value)
	}
	return m
}

func (m message) withNumber(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) withPairs(field protowire.Number, pairs map[string]string) message {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		m = m.with(field, message{}.withText(1, key).withText(2, pairs[key]))
	}
	return m
}

// holding returns a message of one field, as each choice of a oneof is.
func holding(field protowire.Number, value []byte) message { return message{}.with(field, value) }

// field returns the encoded value of a field, or nil if it is absent. The result shares the message's memory.
func (m message) field(wanted protowire.Number) message {
	for len(m) > 0 {
		field, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			return nil
		}
		if field == wanted {
			value := m[protowire.SizeTag(field):size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			return value
		}
		m = m[size:]
	}
	return nil
}

// verbatim is the gRPC codec for messages that are encoded already.
type verbatim struct{}

func (verbatim) Name() string { return "proto" }

func (verbatim) Marshal(value any) ([]byte, error) {
	if m, ok := value.(message); ok {
		return m, nil
	}
	return nil, fmt.Errorf("cannot send a %T", value)
}

func (verbatim) Unmarshal(data []byte, into any) error {
	*into.(*message) = data
	return nil
}
