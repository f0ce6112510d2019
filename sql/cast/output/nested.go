package output

import (
	"bytes"
	"math"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// punctuation is how a format lays out one kind of nested value.
type punctuation struct {
	open, between, close string
	// arrow comes between a map's key and its value.
	arrow string
	null  string
}

// container writes a nested value whose children are written by parts. A struct's fields may have labels.
func (p punctuation) container(t types.Type, parts []Appender, labels []string) Appender {
	if t.Kind == types.KindStruct {
		return func(dst []byte, v *vector.Vector, row int) []byte {
			stored, slot := v.Locate(row)
			dst = appendMark(dst, p.open)
			for i, part := range parts {
				if i > 0 {
					dst = appendMark(dst, p.between)
				}
				if labels != nil {
					dst = append(dst, labels[i]...)
				}
				dst = p.child(dst, part, stored.Children[i], slot)
			}
			return appendMark(dst, p.close)
		}
	}
	return func(dst []byte, v *vector.Vector, row int) []byte {
		span, children := v.ListAt(row)
		dst = appendMark(dst, p.open)
		for entry := int(span.Offset); entry < int(span.End()); entry++ {
			if entry > int(span.Offset) {
				dst = appendMark(dst, p.between)
			}
			if dst = p.child(dst, parts[0], children[0], entry); len(children) > 1 {
				dst = p.child(appendMark(dst, p.arrow), parts[1], children[1], entry)
			}
		}
		return appendMark(dst, p.close)
	}
}

func (p *punctuation) child(dst []byte, write Appender, v *vector.Vector, row int) []byte {
	if v.MayHaveNulls() && v.IsNull(row) {
		return append(dst, p.null...)
	}
	return write(dst, v, row)
}

// appendMark is append for text so short that a call to copy it would cost more than the copying.
func appendMark(dst []byte, mark string) []byte {
	for i := range len(mark) {
		dst = append(dst, mark[i])
	}
	return dst
}

func partsOf(t types.Type, part func(types.Type) Appender) []Appender {
	parts := make([]Appender, len(t.Fields))
	for i, field := range t.Fields {
		parts[i] = part(field.Type)
	}
	return parts
}

func sparkNested(t types.Type, zone *time.Location) Appender {
	marks := punctuation{open: "{", between: ", ", close: "}", arrow: " -> ", null: "null"}
	if t.Kind == types.KindArray {
		marks.open, marks.close = "[", "]"
	}
	return marks.container(t, partsOf(t, func(part types.Type) Appender { return For(part, Spark, zone) }), nil)
}

// postgresNested writes {1,NULL,"a b"} or (1,,"a b"). PostgreSQL has no maps, so they are JSON.
func postgresNested(t types.Type, zone *time.Location) Appender {
	marks, quote := punctuation{open: "{", between: ",", close: "}", null: "NULL"}, quoteElement
	switch {
	case t.Kind == types.KindMap:
		return jsonOf(t, zone)
	case t.Kind == types.KindStruct:
		marks, quote = punctuation{open: "(", between: ",", close: ")"}, quoteField
	case t.Flavor != types.Plain:
		marks = punctuation{between: " "}
	}
	return marks.container(t, partsOf(t, func(part types.Type) Appender {
		switch {
		case part.IsNumeric() || part.Kind == types.KindArray && t.Kind == types.KindArray:
			return For(part, Postgres, zone)
		case part.IsNested():
			return Rewritten(For(part, Postgres, zone), quote)
		}
		return Rewritten(For(part, Wire, zone), quote)
	}), nil)
}

// Rewritten passes what an appender writes through a quoting function, with the end of the buffer as scratch space.
func Rewritten(plain Appender, quote func(dst, text []byte) []byte) Appender {
	return func(dst []byte, v *vector.Vector, row int) []byte {
		start := len(dst)
		dst = plain(dst, v, row)
		end := len(dst)
		dst = quote(dst, dst[start:end])
		return append(dst[:start], dst[end:]...)
	}
}

const needQuotes = "\",\\ \t\n\r\v\f"

func quoteElement(dst, text []byte) []byte {
	if len(text) > 0 && !bytes.ContainsAny(text, "{}"+needQuotes) && !bytes.EqualFold(text, []byte("NULL")) {
		return append(dst, text...)
	}
	return appendQuoted(dst, text, '\\')
}

func quoteField(dst, text []byte) []byte {
	if len(text) > 0 && !bytes.ContainsAny(text, "()"+needQuotes) {
		return append(dst, text...)
	}
	return appendQuoted(dst, text, '"')
}

func appendQuoted(dst, text []byte, beforeQuote byte) []byte {
	dst = append(dst, '"')
	for _, b := range text {
		switch b {
		case '"':
			dst = append(dst, beforeQuote)
		case '\\':
			dst = append(dst, '\\')
		}
		dst = append(dst, b)
	}
	return append(dst, '"')
}

func jsonOf(t types.Type, zone *time.Location) Appender {
	switch {
	case t.IsNested():
		return jsonNested(t, JSON, zone)
	case t.IsFloat():
		plain := For(t, Postgres, zone)
		quoted := Rewritten(plain, jsontext.AppendQuoted)
		return func(dst []byte, v *vector.Vector, row int) []byte {
			if math.Abs(v.FloatAt(row)) <= math.MaxFloat64 {
				return plain(dst, v, row)
			}
			return quoted(dst, v, row)
		}
	case t.IsNumeric() || t.Kind <= types.KindBool || t.Kind == types.KindJSON || t.Kind == types.KindJSONB:
		return For(t, Postgres, zone)
	case t.Kind == types.KindString && t.Flavor != types.FlavorChar:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return jsontext.AppendQuoted(dst, vector.AsBytes(v.StringAt(row)))
		}
	case t.Layout() == types.LayoutBytes:
		return Rewritten(characters(t, JSON), jsontext.AppendQuoted)
	}
	return Rewritten(temporal(t, JSON, datetime.ZoneOf(zone)), jsontext.AppendQuoted)
}

func jsonNested(t types.Type, format Format, zone *time.Location) Appender {
	marks := punctuation{open: "{", between: ", ", close: "}", arrow: ": ", null: "null"}
	if format == CompactJSON {
		marks.between, marks.arrow = ",", ":"
	}
	parts := partsOf(t, func(part types.Type) Appender { return For(part, format, zone) })
	var labels []string
	switch t.Kind {
	case types.KindArray:
		marks.open, marks.close = "[", "]"
	case types.KindMap:
		key := Postgres
		if t.Key().IsNested() {
			key = JSON
		}
		parts[0] = Rewritten(For(t.Key(), key, zone), jsontext.AppendQuoted)
	default:
		for _, field := range t.Fields {
			labels = append(labels, string(jsontext.AppendQuoted(nil, []byte(field.Name)))+marks.arrow)
		}
	}
	return marks.container(t, parts, labels)
}
