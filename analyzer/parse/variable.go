package parse

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Limits on ${variables}, whose values may name others, or themselves.
const (
	maxSubstitutionDepth  = 40
	maxSubstitutionGrowth = 16 << 20
)

// substitute replaces each ${name} in one statement's text, strings included, and scans it again.
// A name without a value is left as it is, as Hive leaves it.
func (s *script) substitute(source *lex.Source, text string, quoting types.Dialect) (*lex.Source, error) {
	splices, room := s.references(text), maxSubstitutionGrowth
	if len(splices) == 0 {
		return source, nil
	}
	for i, splice := range splices {
		var value strings.Builder
		if !s.expand(&value, splice.Text, 1, &room) {
			return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "the variables in this statement expand without end").At(s.next+splice.Start+1).
				WithDetail("The limit is %d levels, and %d MiB of added text.", maxSubstitutionDepth, maxSubstitutionGrowth>>20)
		}
		splices[i].Text = value.String()
	}
	source, isWhole, err := lex.ScanSpliced(text, splices, s.next, quoting)
	if err == nil && !isWhole {
		return nil, sqlerr.New(sqlerr.SyntaxError, "a variable's value ends the statement with a semicolon").At(s.next + splices[0].Start + 1)
	}
	return source, err
}

// expand writes a value with its own variables replaced. It reports whether that kept within the limits.
func (s *script) expand(out *strings.Builder, value string, depth int, room *int) bool {
	if *room -= len(value); *room < 0 || depth > maxSubstitutionDepth {
		return false
	}
	next := 0
	for _, inner := range s.references(value) {
		out.WriteString(value[next:inner.Start])
		if next = inner.End; !s.expand(out, inner.Text, depth+1, room) {
			return false
		}
	}
	out.WriteString(value[next:])
	return true
}

// refuseVariables keeps a pasted Hive script from quietly comparing with '${day}' in place of the day.
func (s *script) refuseVariables(text string) error {
	found := s.references(text)
	if len(found) == 0 {
		return nil
	}
	return sqlerr.New(sqlerr.AmbiguousFunction, "the statement is ambiguous: it names a ${variable}, which only the Spark dialect replaces").
		WithHint("Say which is meant with SET dialect = spark or SET dialect = postgres.").At(s.next + found[0].Start + 1)
}

// references finds each ${name} that has a value.
func (s *script) references(text string) (found []lex.Splice) {
	for next := 0; ; {
		before, rest, _ := strings.Cut(text[next:], "${")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return found
		}
		start := next + len(before)
		next = len(text) - len(after)
		if value, ok := s.variable(name); ok {
			found = append(found, lex.Splice{Start: start, End: next, Text: value})
		}
	}
}

func (s *script) variable(name string) (string, bool) {
	if value, found := s.assigned[withoutNamespace(name)]; found {
		return value, true
	}
	if s.options.Variables == nil {
		return "", false
	}
	return s.options.Variables(name)
}

// assign notes a SET, so that a script sent as one text sees its own variables and dialect.
func (s *script) assign(set *ast.Set) {
	if s.assigned == nil {
		s.assigned = map[string]string{}
	}
	s.assigned[withoutNamespace(set.Name)] = set.Raw
	for _, dialect := range [...]types.Dialect{types.Postgres, types.Spark} {
		if strings.EqualFold(set.Name, "dialect") && len(set.Values) == 1 && strings.EqualFold(set.Values[0], dialect.String()) {
			s.options.Dialect, s.options.DialectWasSet = dialect, true
		}
	}
}

func withoutNamespace(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ast.Fold(name), "hivevar:"), "hiveconf:")
}
