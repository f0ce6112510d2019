package lex

import "github.com/emberhouse/emberhouse/sql/sqlerr"

// MaxDepth bounds the height of a statement's tree, in tokens. pg_query recurses in C, where
// running out of stack ends the process, and its output cannot be decoded past 5,000 levels.
const MaxDepth = 4000

// ErrTooDeep refuses a statement that passes [MaxDepth].
var ErrTooDeep = &sqlerr.Error{
	State: sqlerr.StatementTooComplex, Message: "statement is nested too deeply",
	Detail: "The limit is about 4,000 levels.",
	Hint:   "Shorten its longest chain of operators, joins, set operations or parentheses.",
}

// MaxTokens bounds the words, values and symbols of one text. Reading takes hundreds of bytes for each.
const MaxTokens = 4_000_000

// ErrTooLong refuses a text that passes [MaxTokens].
var ErrTooLong = &sqlerr.Error{
	State: sqlerr.ProgramLimitExceeded, Message: "the SQL text is over the limit of 4,000,000 words, values and symbols",
	Hint: "Send fewer statements at a time, or load rows with COPY.",
}

// bracketDepth is what a pair of brackets counts for: a subquery takes several levels of tree.
const bracketDepth = 4

// nesting measures what is directly inside one pair of brackets, or one CASE.
type nesting struct {
	// chain counts the joins, set operators and the like, each of which holds all that came before.
	chain int
	// run counts the tokens since the last separator, and inner is the deepest nesting among them.
	run, inner int
	// deepest is the greatest run + inner so far.
	deepest int
	// inBetween says that the next AND belongs to a BETWEEN, and so separates nothing.
	inBetween bool
	isCase    bool
}

func (n *nesting) depth() int { return n.chain + max(n.deepest, n.run+n.inner) }

func (n *nesting) separate() { n.deepest, n.run, n.inner = max(n.deepest, n.run+n.inner), 0, 0 }

func (n *nesting) count(token Token) {
	switch {
	case token.Is("and") && n.inBetween:
		n.inBetween = false
	case token.IsAny(",", "and", "or", "when", "then", "else"):
		n.separate()
	case token.IsAny("join", "union", "intersect", "except", "minus", "lateral", "pivot", "unpivot", "|>"):
		n.separate()
		n.chain++
	default:
		n.inBetween = n.inBetween || token.Is("between")
		n.run++
	}
}

// checkDepth refuses a statement whose tree could be too deep. It overestimates: every token
// between two separators is taken to add a level. Long flat lists cost nothing.
func checkDepth(source *Source) error {
	if len(source.Tokens)*bracketDepth <= MaxDepth {
		return nil
	}
	stack := []nesting{{}}
	closeTop := func() {
		top, parent := &stack[len(stack)-1], &stack[len(stack)-2]
		parent.inner = max(parent.inner, top.depth()+bracketDepth)
		stack = stack[:len(stack)-1]
	}
	for i, token := range source.Tokens {
		top := &stack[len(stack)-1]
		switch {
		case token.Kind == Word && source.At(i-1).IsAny(".", "as"): // A name, whatever it spells.
			top.run++
		case token.IsAny("(", "[", "case"):
			top.run++
			stack = append(stack, nesting{isCase: token.Kind == Word})
		case token.Is("end") && top.isCase, token.IsAny(")", "]") && len(stack) > 1:
			closeTop()
		default:
			top.count(token)
		}
		if len(stack)*bracketDepth > MaxDepth {
			return ErrTooDeep
		}
	}
	for len(stack) > 1 {
		closeTop()
	}
	if stack[0].depth() > MaxDepth {
		return ErrTooDeep
	}
	return nil
}
