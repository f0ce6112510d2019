package text

import (
	"strings"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func quotations() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Postgres("quote_ident"),
		Doc:       "Writes a name as an identifier, in double quotes if it needs them.",
		Examples:  []function.Example{{SQL: "quote_ident('select') || '.' || quote_ident('total')", Want: `"select".total`}},
		Overloads: []function.Overload{function.Pure1(QuoteIdentifier)},
	}, {
		Names:     function.Postgres("quote_literal"),
		Doc:       "Writes a value as a string literal.",
		Examples:  []function.Example{{SQL: "quote_literal('it''s')", Want: "'it''s'"}},
		Overloads: []function.Overload{function.Pure1(QuoteLiteral), function.Expands("quote_literal('' || $1)", function.Any)},
	}, {
		Names:     function.Postgres("quote_nullable"),
		Doc:       "Is quote_literal, but writes NULL as the word.",
		Examples:  []function.Example{{SQL: "length(quote_nullable(NULL))", Want: "4"}},
		Overloads: []function.Overload{function.Expands("coalesce(quote_literal($1), 'NULL')", function.Any)},
	}, {
		Names:     function.Spark("quote"),
		Doc:       "Puts a string in single quotes, with a backslash before each one inside.",
		Examples:  []function.Example{{SQL: `quote("it's")`, Want: `'it\'s'`}},
		Overloads: []function.Overload{function.Pure1(func(s string) string { return "'" + strings.ReplaceAll(s, "'", `\'`) + "'" })},
	}, {
		Names:    function.Postgres("parse_ident"),
		Doc:      "Cuts a qualified name into its parts. If the second argument is false, other text may follow the name.",
		Examples: []function.Example{{SQL: `parse_ident('"My Schema".Sales')`, Want: `{"My Schema",sales}`}},
		Overloads: []function.Overload{
			function.Vectorized(parseIdentifier, function.Always(types.Array(types.String)), text, function.Of(types.Bool)).Defaulting(true),
		},
	}}
}

// keywords are PostgreSQL's, other than the unreserved ones, each between spaces.
const keywords = " all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both" +
	" case cast char character check coalesce collate collation column concurrently constraint create cross" +
	" current_catalog current_date current_role current_schema current_time current_timestamp current_user dec" +
	" decimal default deferrable desc distinct do else end except exists extract false fetch float for foreign" +
	" freeze from full grant greatest group grouping having ilike in initially inner inout int integer intersect" +
	" interval into is isnull join json json_array json_arrayagg json_exists json_object json_objectagg json_query" +
	" json_scalar json_serialize json_table json_value lateral leading least left like limit localtime" +
	" localtimestamp merge_action national natural nchar none normalize not notnull null nullif numeric offset on" +
	" only or order out outer overlaps overlay placing position precision primary real references returning right" +
	" row select session_user setof similar smallint some substring symmetric system_user table tablesample then" +
	" time timestamp to trailing treat trim true union unique user using values varchar variadic verbose when where" +
	" window with xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot" +
	" xmlserialize xmltable "

// QuoteIdentifier writes a name as PostgreSQL does, in double quotes only if it needs them.
func QuoteIdentifier(name string) string {
	plain := name != "" && name[0] > '9' && !strings.ContainsFunc(name, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_'
	})
	if plain && !strings.Contains(keywords, " "+name+" ") {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteLiteral writes a string literal as PostgreSQL does.
func QuoteLiteral(s string) string {
	quoted := "'" + strings.ReplaceAll(s, "'", "''") + "'"
	if strings.Contains(s, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

func parseIdentifier(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	return function.Build(c, n, func(out *vector.Builder, i int) error {
		parts, isWhole := SplitName(args[0].StringAt(i))
		if parts == nil || !isWhole && args[1].BoolAt(i) {
			return sqlerr.New(sqlerr.InvalidParameterValue, "string is not a valid identifier: %q", args[0].StringAt(i))
		}
		for _, part := range parts {
			out.Child(0).AppendString(part)
		}
		out.EndList()
		return nil
	})
}

// SplitName returns the parts of the qualified name that s begins with, if any, and whether that is all of s.
func SplitName(s string) (parts []string, isWhole bool) {
	const spaces = " \t\n\r\f\v"
	for more := true; more; {
		var name string
		if name, s = cutIdentifier(strings.TrimLeft(s, spaces)); name == "" {
			return nil, false
		}
		s, more = strings.CutPrefix(strings.TrimLeft(s, spaces), ".")
		parts = append(parts, name)
	}
	return parts, s == ""
}

// cutIdentifier reads the name that s begins with, which is empty if there is none.
func cutIdentifier(s string) (name, rest string) {
	for strings.HasPrefix(s, `"`) {
		part, after, closed := strings.Cut(s[1:], `"`)
		if !closed {
			return "", s
		}
		if name, s = name+part, after; !strings.HasPrefix(s, `"`) {
			return name, s
		}
		name += `"`
	}
	var folded []byte
	for _, c := range []byte(s) {
		if (c|0x20)-'a' < 26 {
			c |= 0x20
		} else if c != '_' && c < utf8.RuneSelf && (folded == nil || c != '$' && c-'0' > 9) {
			break
		}
		folded = append(folded, c)
	}
	return string(folded), s[len(folded):]
}
