package pattern

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func randomText(random *rand.Rand, tokens []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(tokens[random.IntN(len(tokens))])
	}
	return text.String()
}

func TestLikeAgreesWithItsRegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	asRegexp := strings.NewReplacer(`\%`, "%", "%", ".*", "_", ".")
	var like Like // Each pattern is compiled over the last.
	for range 3000 {
		source := randomText(random, []string{"a", "é", "%", "_", `\%`}, 6)
		if err := like.Recompile([]byte(source), []byte(`\`), types.Postgres); err != nil {
			t.Fatal(err)
		}
		want := regexp.MustCompile("^" + asRegexp.Replace(source) + "$")
		for range 20 {
			text := randomText(random, []string{"a", "é", "%"}, 6)
			matches, isPlain := MatchPlainLike(text, source)
			if like.Match([]byte(text)) != want.MatchString(text) || isPlain && matches != want.MatchString(text) {
				t.Fatalf("%q LIKE %q is wrong", text, source)
			}
		}
	}
}

func TestLinearEnginesAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	tokens := []string{"a", "b", "é", ".", "[^a]", "*", "+", "?", "*?", "|", "(a|ab)", "(b+)", "(.)", "^", "$", `\b`, "(?:a*)"}
	for i := range 5000 {
		source := randomText(random, tokens, 6)
		want, err := regexp.Compile(source)
		if err != nil {
			continue
		}
		searcher := newSearcher(source, i%2 == 0)
		if searcher.longest {
			want.Longest()
		}
		engine := linearEngine{automaton: newAutomaton(searcher.program), searcher: searcher}
		for range 10 {
			text := []byte(randomText(random, []string{"a", "b", "é", " "}, 7))
			wanted, got := want.FindSubmatchIndex(text), make(Match, 2*want.NumSubexp()+2)
			found := searcher.find(text, 0, got)
			if found != (wanted != nil) || found != engine.matches(text) || found && !slices.Equal(got, wanted) {
				t.Fatalf("%q on %q: got %v %v, want %v", source, text, found, got, wanted)
			}
		}
	}
}

func TestBacktrackingAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	tokens := []string{"a", "b", "é", ".", "[^a]", "*", "+", "?", "*?", "{2}", "{1,2}?", "|", "(a|ab)", "(b+)", "(.)", "^", "$", "(?:a+|é)"}
	for range 5000 {
		source := randomText(random, tokens, 6)
		want, err := regexp.Compile(source)
		r, ourErr := CompileRegexp(t.Context(), source, "", types.Spark)
		if err != nil || ourErr != nil || r.compileBacktracking() != nil || r.linear == nil {
			continue
		}
		preferred := []preference{undecided, longest}[random.IntN(2)]
		if preferred == longest {
			want.Longest()
		}
		for range 10 {
			text := []byte(randomText(random, []string{"a", "b", "é", " "}, 7))
			found, err := r.backtracking.find(text, 0, preferred, r.match)
			if wanted := want.FindSubmatchIndex(text); err != nil || found != (wanted != nil) || found && !slices.Equal(r.match, wanted) {
				t.Fatalf("%q on %q: got %v %v, want %v", source, text, found, r.match, wanted)
			}
		}
	}
}

// mark puts each match in angle brackets.
func mark(t *testing.T, dialect types.Dialect, source, text string) string {
	t.Helper()
	r, err := CompileRegexp(t.Context(), source, "", dialect)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	marked, done := "", 0
	err = r.Each([]byte(text), 0, func(m Match) bool {
		marked, done = marked+text[done:m[0]]+"<"+text[m[0]:m[1]]+">", m[1]
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return marked + text[done:]
}

func TestDialects(t *testing.T) {
	for _, c := range []struct {
		dialect            types.Dialect
		source, text, want string
	}{
		{types.Spark, `a*`, "baac", "<>b<aa><>c<>"},
		{types.Spark, `a|ab`, "ab", "<a>b"},
		{types.Spark, `\w+`, "déjà", "<d>é<j>à"},
		{types.Spark, `(?i)é|x`, "ÉX", "É<X>"},
		{types.Spark, `(?iu)é`, "É", "<É>"},
		{types.Spark, `x$`, "x\nx\r\n", "x\n<x>\r\n"},
		{types.Spark, `(?m)^`, "a\nb\n", "<>a\n<>b\n"},
		{types.Spark, `[a-z&&[^aeiou]]+`, "strong", "<str>o<ng>"},
		{types.Spark, `\Q1+1\E+`, "1+11", "<1+11>"},
		{types.Spark, `x++x|(?<n>y)\k<n>`, "xxyy", "xx<yy>"},
		{types.Spark, `(?<=€)\p{Digit}{2}`, "€123", "€<12>3"},
		{types.Spark, `x{1001}`, "x", "x"},
		{types.Spark, `(?<![ab]é{1,2})c`, "aéc éc béééc", "aéc é<c> bééé<c>"},
		{types.Spark, `(?=(a+))a*b\1`, "baaabac", "baa<aba>c"},
		{types.Spark, `(?>a|ab)c`, "abc ac", "abc <ac>"},
		{types.Spark, `(?:(a)|b)\1`, "bb aa", "bb <aa>"},
		{types.Spark, `^(a\1?){3}`, "aaaaaaa", "<aaaaaa>a"},
		{types.Spark, `(?:a*|b)*(?=c)`, "abac", "<aba><>c"},
		{types.Spark, `(?>.+){2}`, "ab", "ab"},
		{types.Spark, `\Ga`, "aaba", "<a><a>ba"},
		{types.Spark, `\w+(?<!s)\b`, "cats dog", "cats <dog>"},
		{types.Postgres, `(a|ab)(?=.)`, "abc", "<ab>c"},
		{types.Postgres, `x*?a+(?=.)`, "aaa.", "<a><a><a>."},
		{types.Postgres, `a|ab`, "ab", "<ab>"},
		{types.Postgres, `\w+`, "déjà vu", "<déjà> <vu>"},
		{types.Postgres, `x*?\d+`, "x12", "<x1><2>"},
		{types.Postgres, `\mé.`, "béa éa", "béa <éa>"},
		{types.Postgres, `^a`, "aa", "<a>a"},
		{types.Postgres, `(?ix) (.) \1 # twice`, "abBc", "a<bB>c"},
		{types.Postgres, `***=a.{`, "ab{a.{", "ab{<a.{>"},
		{types.Postgres, `[]x[:digit:]-]+`, "a]1-x", "a<]1-x>"},
	} {
		if got := mark(t, c.dialect, c.source, c.text); got != c.want {
			t.Errorf("%v %s: got %q, want %q", c.dialect, c.source, got, c.want)
		}
	}
}

func TestInvalidPatterns(t *testing.T) {
	for _, source := range []string{`(`, `)`, `[a`, `*`, `a**`, `a{3,1}`, `\q`, `\`, `[z-a]`, strings.Repeat("(", 5000), `(?U)` + strings.Repeat(`\w`, 2000)} {
		for _, dialect := range []types.Dialect{types.Postgres, types.Spark} {
			if _, err := CompileRegexp(t.Context(), source, "", dialect); !sqlerr.IsData(err) {
				t.Errorf("%v %.20s: got %v", dialect, source, err)
			}
		}
	}
}

func TestNestedQuantifiersStayLinear(t *testing.T) {
	text := strings.Repeat("a", 20_000)
	if got := mark(t, types.Spark, `(a*)*b|c`, "c"+text+"c"); got != "<c>"+text+"<c>" {
		t.Errorf("got %.20s", got)
	}
}

func TestBacktrackingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	r, err := CompileRegexp(ctx, `^(a|aa?)+\1b(?=c)`, "", types.Spark)
	if err != nil {
		t.Fatal(err)
	}
	if _, err = r.Matches([]byte(strings.Repeat("a", 80) + "b")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestBacktrackingKeepsWithinItsMemory(t *testing.T) {
	r, err := CompileRegexp(t.Context(), `(?:(?:){100000}){100000}`, "", types.Spark)
	if err != nil {
		t.Fatal(err)
	}
	if _, err = r.Matches(nil); !sqlerr.Is(err, sqlerr.ProgramLimitExceeded) {
		t.Errorf("got %v", err)
	}
}
