package typing

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var suffixTypes = map[string]types.Type{
	"Y": types.Int8, "S": types.Int16, "L": types.Int64, "F": types.Float32, "D": types.Float64,
}

// Literal gives a constant its type and value.
func (b *Builder) Literal(literal *ast.Literal) expr.Expr {
	switch literal.Kind {
	case ast.NullLiteral:
		return Null
	case ast.BoolLiteral:
		if literal.Text == "true" {
			return expr.True
		}
		return expr.False
	case ast.StringLiteral:
		if b.IsSpark() {
			return expr.NewLiteral(types.String, literal.Text)
		}
		return expr.NewLiteral(types.Unknown, literal.Text)
	case ast.HexLiteral:
		return b.hexLiteral(literal.Text)
	case ast.BitLiteral:
		return b.Fail(sqlerr.Unsupported("a bit string"))
	}
	number, err := b.number(literal)
	if err != nil {
		return b.Failf(sqlerr.NumericValueOutOfRange, "the number %s%s is out of range", literal.Text, literal.Suffix)
	}
	return number
}

func (b *Builder) hexLiteral(digits string) expr.Expr {
	value, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
	if err != nil {
		return b.Failf(sqlerr.SyntaxError, "%q is not a hexadecimal string", digits)
	}
	return expr.NewLiteral(types.Binary, value)
}

func (b *Builder) number(literal *ast.Literal) (*expr.Literal, error) {
	text := literal.Text
	if t, ok := suffixTypes[literal.Suffix]; ok {
		return numberOfType(text, t)
	}
	if literal.Suffix == "" && literal.Kind == ast.IntegerLiteral {
		if value, err := strconv.ParseInt(text, 10, 64); err == nil && value == int64(int32(value)) {
			return expr.NewLiteral(types.Int32, value), nil
		} else if err == nil {
			return expr.NewLiteral(types.Int64, value), nil
		}
	}
	mantissa, _, hasExponent := strings.Cut(strings.ToLower(text), "e")
	if hasExponent && b.IsSpark() && literal.Suffix == "" {
		return numberOfType(text, types.Float64)
	}
	number, err := decimalLiteral(text)
	// PostgreSQL's numeric has room for 1e100. A double holds it too, if it has few enough digits.
	const doubleDigits = 17
	if err != nil && !b.IsSpark() && len(strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "-0")) <= doubleDigits {
		return numberOfType(text, types.Float64)
	}
	return number, err
}

func numberOfType(text string, t types.Type) (*expr.Literal, error) {
	if t.IsFloat() {
		value, err := strconv.ParseFloat(text, 8*t.Width())
		if mantissa, _, _ := strings.Cut(strings.ToLower(text), "e"); value == 0 && strings.Trim(mantissa, "-0.") != "" {
			err = strconv.ErrRange
		}
		return expr.NewLiteral(t, value), err
	}
	value, err := strconv.ParseInt(text, 10, 8*t.Width())
	return expr.NewLiteral(t, value), err
}

// decimalLiteral reads a number as the narrowest decimal that has all its digits.
func decimalLiteral(text string) (*expr.Literal, error) {
	value, scale, err := decimal.ParseExact(text)
	if err != nil {
		return nil, err
	}
	return expr.NewLiteral(types.Decimal(max(value.Digits(), scale, 1), scale), value), nil
}

// TypedLiteral is DATE 'text' and the like.
func (b *Builder) TypedLiteral(text string, t types.Type) expr.Expr {
	if !b.IsSpark() {
		return b.Cast(expr.NewLiteral(types.Unknown, text), t)
	}
	var literal expr.Expr
	if t.Equal(types.Interval) {
		literal = b.sparkInterval(text)
	} else {
		literal = b.Strict().Cast(expr.NewLiteral(types.Unknown, text), t)
	}
	// Spark reads these while it parses, so a bad one is a fault in the syntax.
	b.Amend(func(err sqlerr.Error) *sqlerr.Error {
		if err.State.Class() == "22" && t.Kind != types.KindInterval {
			err.State = sqlerr.SyntaxError
		}
		return &err
	})
	return literal
}

// Strict returns a builder that raises errors even if ANSI mode is off.
func (b *Builder) Strict() *Builder {
	env, strict := *b.Env, *b
	env.Lenient, strict.Lenient, strict.Env = false, false, &env
	return &strict
}

func (b *Builder) sparkInterval(text string) expr.Expr {
	duration, t, err := input.SparkUnits(text)
	if err != nil {
		return b.Fail(err)
	}
	return expr.NewLiteral(t, duration)
}

// Integer returns an int constant.
func Integer(value int) *expr.Literal { return expr.NewLiteral(types.Int32, value) }

// MaxInteger is the greatest int.
var MaxInteger = Integer(math.MaxInt32)

// Text returns a constant string.
func Text(value string) expr.Expr { return expr.NewLiteral(types.String, value) }
