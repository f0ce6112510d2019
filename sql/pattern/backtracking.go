package pattern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// MaxMatchTime is how long one search may backtrack.
const MaxMatchTime = 10 * time.Second

// briefMatchTime is how long a search runs before it is started again where it can be abandoned.
const briefMatchTime = 20 * time.Millisecond

// setClock makes the library look at the time often enough for [briefMatchTime].
var setClock = sync.OnceFunc(func() { regexp2.SetTimeoutCheckPeriod(briefMatchTime / 2) })

// backtrackingEngine has lookaround, back references and atomic groups. It works on characters.
type backtrackingEngine struct {
	expression *regexp2.Regexp
	// preference is how PostgreSQL chooses among the matches at one place. Java leaves it undecided, and takes the first.
	preference preference
	// improvers has, by the length of a match, the expression that finds a better one at the same place.
	improvers map[int]*regexp2.Regexp

	characters []rune
	offsets    []int // The byte offset of each character, and of the end.
}

func (r *Regexp) compileBacktracking() error {
	if r.backtracking != nil {
		return nil
	}
	t, err := r.translate(target{backtracking: true})
	if err != nil {
		return err
	}
	expression, err := compileBrief(string(t.out))
	if err != nil {
		return r.invalid(err.Error())
	}
	r.backtracking = &backtrackingEngine{expression: expression, improvers: map[int]*regexp2.Regexp{}}
	if !t.java {
		r.backtracking.preference = t.preference
	}
	return nil
}

func compileBrief(source string) (*regexp2.Regexp, error) {
	setClock()
	expression, err := regexp2.Compile(source)
	if err == nil {
		expression.MatchTimeout = briefMatchTime
	}
	return expression, err
}

func (e *backtrackingEngine) load(text []byte) {
	e.characters, e.offsets = e.characters[:0], e.offsets[:0]
	for offset, c := range string(text) {
		e.characters, e.offsets = append(e.characters, c), append(e.offsets, offset)
	}
	e.offsets = append(e.offsets, len(text))
}

// find looks for the first place with a match, and then for the best match there.
func (e *backtrackingEngine) find(ctx context.Context, from int, match Match) (bool, error) {
	found, err := e.first(ctx, e.expression, from, match)
	if found && e.preference != undecided {
		err = e.improve(ctx, match)
	}
	return found && err == nil, err
}

// improve bisects the lengths between a match's and the best conceivable. It first asks whether any
// is better at all, as usually none is.
func (e *backtrackingEngine) improve(ctx context.Context, match Match) error {
	start, limit := e.characterAt(match[0]), 0
	if e.preference == longest {
		limit = len(e.characters) - start
	}
	length := e.characterAt(match[1]) - start
	for toBeat := length; length != limit; toBeat = length + (limit-length)/2 {
		improver, err := e.improver(toBeat)
		if err != nil {
			return err
		}
		improved, err := e.first(ctx, improver, match[0], match)
		if err != nil {
			return err
		}
		if length = e.characterAt(match[1]) - start; !improved {
			limit = toBeat
		}
	}
	return nil
}

// improver anchors the expression where the search starts, and adds a lookbehind that measures the match.
func (e *backtrackingEngine) improver(length int) (_ *regexp2.Regexp, err error) {
	const mostKept = 64
	if e.improvers[length] != nil {
		return e.improvers[length], nil
	}
	if len(e.improvers) == mostKept {
		clear(e.improvers)
	}
	measure := fmt.Sprintf(`(?<!\G(?s:.){0,%d})`, length)
	if e.preference == shortest {
		measure = fmt.Sprintf(`(?<=\G(?s:.){0,%d})`, length-1)
	}
	e.improvers[length], err = compileBrief(`\G(?:` + e.expression.String() + `)` + measure)
	return e.improvers[length], err
}

func (e *backtrackingEngine) characterAt(offset int) int {
	character, _ := slices.BinarySearch(e.offsets, offset)
	return character
}

// first finds the match that backtracking comes to first. If there is none, match is left as it was.
func (e *backtrackingEngine) first(ctx context.Context, expression *regexp2.Regexp, from int, match Match) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	if found, err := e.search(expression, from, match); err == nil {
		return found, nil
	}
	return e.searchAtLength(ctx, expression.String(), from, match)
}

// searchAtLength searches on another goroutine, because a time limit is the library's only way to
// stop. A cancelled statement returns at once. The search starts over with twice the time until it has had
// [MaxMatchTime], so what is left running ends in no more time than it had taken.
func (e *backtrackingEngine) searchAtLength(ctx context.Context, source string, from int, match Match) (bool, error) {
	private := backtrackingEngine{characters: slices.Clone(e.characters), offsets: slices.Clone(e.offsets)}
	result, done := slices.Clone(match), make(chan struct{})
	var found bool
	var err error
	go func() {
		defer close(done)
		defer sqlerr.Recover(&err)
		patient := regexp2.MustCompile(source, regexp2.OptionMaxBacktrackingStackSize(1<<24))
		for patient.MatchTimeout = MaxMatchTime >> 8; patient.MatchTimeout < MaxMatchTime && ctx.Err() == nil; patient.MatchTimeout *= 2 {
			if found, err = private.search(patient, from, result); !errors.Is(err, regexp2.ErrMatchTimeout) {
				break
			}
		}
		if err != nil {
			err = sqlerr.New(sqlerr.ProgramLimitExceeded, "regular expression backtracks too much").
				WithDetail("One search may take %v.", MaxMatchTime).
				WithHint("A pattern without lookaround, back references or possessive quantifiers runs in linear time.")
		}
	}()
	select {
	case <-ctx.Done():
		return false, ctx.Err()
	case <-done:
		copy(match, result)
		return found, cmp.Or(ctx.Err(), err)
	}
}

func (e *backtrackingEngine) search(expression *regexp2.Regexp, from int, match Match) (found bool, err error) {
	err = expression.FindRunesMatches(e.characters, e.characterAt(from), func(view regexp2.MatchView) bool {
		for group := range len(match) / 2 {
			match[2*group], match[2*group+1] = -1, -1
			if index, length, ok := view.GroupRange(group); ok {
				match[2*group], match[2*group+1] = e.offsets[index], e.offsets[index+length]
			}
		}
		found = true
		return false
	})
	return found, err
}
