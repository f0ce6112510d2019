package cast

import (
	"encoding/hex"
	"errors"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func (r Rules) fromString(from, to types.Type) conversion {
	switch {
	case to.IsNumeric():
		return r.parseNumber(to)
	case to.Kind == types.KindBool:
		return parsed(r, to, r.parseBool)
	case to.Kind == types.KindBinary && r.isSpark():
		return lossless(relabel)
	case to.Kind == types.KindBinary:
		return r.decoded(to, appendBytea)
	case to.Kind == types.KindUUID:
		return r.decoded(to, appendParsedUUID)
	case to.Kind == types.KindJSONB:
		return r.decoded(to, func(dst []byte, text string) ([]byte, error) {
			return jsontext.AppendNormalized(dst, vector.AsBytes(text))
		})
	case to.Kind == types.KindJSON:
		return conversion{Kernel: checkJSON}
	case isTemporal(to):
		return r.parseTemporal(to)
	case to.IsNested() && (!r.isSpark() || from.Flavor == types.FlavorUnknown):
		return r.parseNested(to)
	}
	return conversion{}
}

// The two faults of text, which [Rules.explain] words. Parsers return them bare, since try_cast needs no message.
var (
	errSyntax = errors.New("invalid syntax")
	errRange  = errors.New("out of range")
)

func (r Rules) explain(c *function.Context, err error, text string, to types.Type) error {
	isRange := errors.Is(err, errRange)
	switch name := to.NameIn(r.Env.Dialect); {
	case !isRange && !errors.Is(err, errSyntax):
		return err
	case c.ErrorsAreNull:
		return function.ErrNull
	case isRange:
		return sqlerr.New(sqlerr.NumericValueOutOfRange, "value %q is out of range for type %s", text, name)
	case r.isSpark():
		return sqlerr.New(sqlerr.InvalidCharacterValueForCast, "the value %q cannot be cast to %s because it is malformed", text, name).
			WithHint("Use try_cast to get NULL for such values.")
	case to.Flavor == types.FlavorNumeric || to.Kind == types.KindDecimal:
		return sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type numeric: %q", text)
	default:
		return sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type %s: %q", name, text)
	}
}

// parsed makes a cast of a parser, which is given text without the spaces around it.
func parsed[T function.Value](r Rules, to types.Type, parse func(text string) (T, error)) conversion {
	return conversion{Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts := vector.ReadStrings(c.Arena, args[0])
		out, err := function.Collect(c, n, func(i int) (T, error) {
			value, err := parse(input.TrimSpark(texts.At(i)))
			if err != nil {
				err = r.explain(c, err, texts.At(i), to)
			}
			return value, err
		})
		if err != nil {
			return nil, err
		}
		return vector.Resize(c.Arena, out, to.Width()), nil
	}}
}

// decoded is [parsed] for a type that is stored as bytes.
func (r Rules) decoded(to types.Type, decode func(dst []byte, text string) ([]byte, error)) conversion {
	return conversion{Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts := vector.ReadStrings(c.Arena, args[0])
		return function.CollectText(c, n, func(dst []byte, i int) ([]byte, error) {
			dst, err := decode(dst, texts.At(i))
			if err != nil {
				err = r.explain(c, err, texts.At(i), to)
			}
			return dst, err
		})
	}}
}

// parseBool takes Spark's few words. PostgreSQL adds on and off, and takes any start of a word that can be only one.
func (r Rules) parseBool(text string) (bool, error) {
	for i, word := range [...]string{"true", "false", "yes", "no", "1", "0", "on", "off"} {
		isOnOrOff := word[0] == 'o'
		if text == "" || len(text) > len(word) || !strings.EqualFold(text, word[:len(text)]) || isOnOrOff && len(text) == 1 {
			continue
		}
		if !r.isSpark() || !isOnOrOff && (len(text) == 1 || len(text) == len(word)) {
			return i%2 == 0, nil
		}
	}
	return false, errSyntax
}

// appendBytea reads PostgreSQL's \x00ff, or text in which a backslash starts three octal digits.
func appendBytea(dst []byte, text string) ([]byte, error) {
	if digits, isHex := strings.CutPrefix(text, `\x`); isHex {
		return AppendFromHex(dst, digits)
	}
	return AppendFromEscapes(dst, text)
}

// AppendFromHex reads pairs of hexadecimal digits, which may have white space between them.
func AppendFromHex(dst []byte, digits string) (_ []byte, err error) {
	for group := range strings.FieldsSeq(digits) {
		if dst, err = hex.AppendDecode(dst, vector.AsBytes(group)); err != nil {
			return dst, sqlerr.New(sqlerr.InvalidParameterValue, "invalid hexadecimal data: %q", group)
		}
	}
	return dst, nil
}

// AppendFromEscapes reads bytea's escape format, where a backslash precedes another or three octal digits.
func AppendFromEscapes(dst []byte, text string) ([]byte, error) {
	for {
		before, after, found := strings.Cut(text, `\`)
		dst = append(dst, before...)
		if !found {
			return dst, nil
		}
		if strings.HasPrefix(after, `\`) {
			dst, text = append(dst, '\\'), after[1:]
			continue
		}
		value, err := strconv.ParseUint(after[:min(3, len(after))], 8, 8)
		if err != nil || len(after) < 3 {
			return dst, sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
		dst, text = append(dst, byte(value)), after[3:]
	}
}

// appendParsedUUID reads 32 hexadecimal digits, perhaps in braces and with a hyphen after any four.
func appendParsedUUID(dst []byte, text string) ([]byte, error) {
	const groups, groupDigits = 8, 4
	if strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		text = text[1 : len(text)-1]
	}
	for group := range groups {
		if group > 0 {
			text = strings.TrimPrefix(text, "-")
		}
		var err error
		if dst, err = hex.AppendDecode(dst, vector.AsBytes(text[:min(groupDigits, len(text))])); err != nil || len(text) < groupDigits {
			return dst, errSyntax
		}
		text = text[groupDigits:]
	}
	if text != "" {
		return dst, errSyntax
	}
	return dst, nil
}

func (r Rules) parseTemporal(to types.Type) conversion {
	plain := types.Type{Kind: to.Kind}
	switch {
	case to.Kind == types.KindInterval:
		return read(r, func(reader *input.Reader, text string) (types.Duration, error) {
			value, err := reader.Interval(text, to)
			if err != nil {
				return value, err
			}
			return fitInterval(value, to)
		})
	case to.Length > 0:
		return through(r.parseTemporal(plain), plain, r.temporal(plain, to))
	case to.Kind == types.KindDate:
		return read(r, (*input.Reader).Date)
	case to.Kind == types.KindTime:
		return read(r, (*input.Reader).Time)
	case to.Kind == types.KindTimestamp:
		return read(r, (*input.Reader).Timestamp)
	}
	return read(r, (*input.Reader).Instant)
}

func read[T function.Value](r Rules, parse func(*input.Reader, string) (T, error)) conversion {
	zone := datetime.ZoneOf(r.Env.Zone)
	return conversion{Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		reader, texts := &input.Reader{Dialect: r.Env.Dialect, Zone: zone, Now: c.Env.Now, Terse: c.ErrorsAreNull}, vector.ReadStrings(c.Arena, args[0])
		return function.Collect(c, n, func(i int) (T, error) { return parse(reader, texts.At(i)) })
	}}
}
