package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A statement is parsed text, with the plan that it last ran. Sessions share those that are cached.
type statement struct {
	parse.Statement
	// declared has the types that the client gave its parameters. [types.Null] is one to infer.
	declared []types.Type
	// takesParameters is false in the simple protocol, which has no way to give them values.
	takesParameters bool
	kept            atomic.Pointer[compiled]
}

// inner returns a statement that stands inside s, as one does in EXPLAIN.
func (s *statement) inner(node ast.Statement) *statement {
	nested := &statement{Statement: s.Statement, declared: s.declared, takesParameters: s.takesParameters}
	nested.AST = node
	return nested
}

// The cache is bounded by these two, since a plan's size follows its text's.
const (
	cachedTexts   = 512
	maxCachedText = 16 << 10
)

type statementCache = lru.Cache[statementKey, []*statement]

type statementKey struct {
	text, settings, declared string
	takesParameters          bool
}

func newStatementCache() *statementCache {
	cache, _ := lru.New[statementKey, []*statement](cachedTexts) // It fails only for a size below 1.
	return cache
}

// parse returns a text's statements. Text that any session has sent before comes with its plans.
func (s *Session) parse(ctx context.Context, text string, declared []types.Type, takesParameters bool) ([]*statement, error) {
	settings := s.Settings()
	key := statementKey{text: text, settings: settings.Fingerprint(), takesParameters: takesParameters}
	if len(declared) > 0 {
		key.declared = fmt.Sprint(declared)
	}
	if statements, ok := s.engine.statements.Get(key); ok {
		return statements, nil
	}
	if !utf8.ValidString(text) {
		return nil, sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	start, r := time.Now(), reading{text: text, settings: settings, declared: declared, takesParameters: takesParameters}
	defer func() { s.engine.monitor.NoteParse(time.Since(start)) }()
	if len(text) > maxCachedText {
		return s.parseLong(ctx, r)
	}
	statements, err := r.from(0)
	if err == nil && !slices.ContainsFunc(statements, seldomRepeats) {
		s.engine.statements.Add(key, statements)
	}
	return statements, err
}

// seldomRepeats keeps the likes of an INSERT of literals from pushing queries out of the cache.
func seldomRepeats(s *statement) bool {
	switch node := s.AST.(type) {
	case *ast.Query, *ast.Transaction, *ast.Fetch, *ast.Execute:
		return false
	case *ast.Copy:
		return !isCopyToClient(node)
	}
	return true
}

// A reading is a text with all that parsing it depends on.
type reading struct {
	text            string
	settings        *conf.Settings
	declared        []types.Type
	takesParameters bool
	// admit is [parse.Options.Admit].
	admit func(tokens, length int) error
}

// from parses the statements from an offset on.
func (r reading) from(start int) ([]*statement, error) {
	options := parse.Options{Dialect: r.settings.Dialect, DialectWasSet: r.settings.DialectChosen, Admit: r.admit}
	if r.settings.SubstituteVariables {
		options.Variables = func(name string) (string, bool) { return variable(r.settings, name) }
	}
	parsed, err := parse.StatementsFrom(r.text, start, options)
	if err != nil {
		return nil, withoutSecret(err, r.text)
	}
	statements := make([]*statement, len(parsed))
	for i := range parsed {
		statements[i] = &statement{Statement: parsed[i], declared: r.declared, takesParameters: r.takesParameters}
	}
	return statements, nil
}

// withoutSecret keeps an error in a text from quoting a password.
func withoutSecret(err error, text string) error {
	failure, start := sqlerr.From(err), secret.Start(text)
	if start == len(text) {
		return err
	}
	// The token at fault may begin before the secret, as a URL's string does.
	const lookBack = 4
	quotesItsStart := strings.Contains(failure.Message, text[max(0, start-lookBack):start+1])
	if !quotesItsStart && (failure.State != sqlerr.SyntaxError || failure.Position <= start) {
		return err
	}
	return sqlerr.New(sqlerr.SyntaxError, "syntax error").WithDetail("Text that may hold a password is not quoted.").At(failure.Position)
}
