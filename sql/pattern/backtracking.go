package pattern

import (
	"context"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// MaxMatchTime is how long one search may backtrack.
const MaxMatchTime = 10 * time.Second

const (
	// stepsBetweenLooks at the context and the clock take well under a millisecond.
	stepsBetweenLooks = 1 << 14
	// maxRetries keeps a search within about 100 MB.
	maxRetries = 1 << 23
)

// backtrackingEngine has lookaround, back references and atomic groups. It tries one way after another, which
// may take time without end, so it looks at its context as it goes. No library's engine can be stopped so.
type backtrackingEngine struct {
	ctx     context.Context
	program []instruction
	// preference is how PostgreSQL chooses among the matches at one place. Java leaves it undecided, and takes the first.
	preference preference
	// starts holds the bytes that a match can begin with, or is nil.
	starts *[256]bool
	// leadingRun, if set, begins every match. Where it has led to none, it need not be tried from within its length.
	leadingRun *instruction
	isAnchored bool

	text      []byte
	from      int
	registers []int32
	retries   []retry
	steps     int
	deadline  time.Time
	err       error
}

// A retry is a place to go back to. If pc is negative, it instead puts at back in the register ^pc.
type retry struct {
	pc, at int32
	// bound is set if the instruction is a run to end elsewhere. It is the last place to end a greedy
	// one, or how many more characters a lazy one may take.
	bound int32
}

const noRun = -1

func (r *Regexp) compileBacktracking() error {
	if r.backtracking != nil {
		return nil
	}
	t, err := r.translate(target{backtracking: true})
	if err != nil {
		return err
	}
	program, registers := assemble(string(t.out), t.groups)
	e := &backtrackingEngine{ctx: r.ctx, program: program, starts: firstBytes(program), registers: make([]int32, registers)}
	first := &program[slices.IndexFunc(program, func(in instruction) bool { return in.op != opOpen })]
	if first.op == opRun && first.most == unbounded && !slices.ContainsFunc(program, func(in instruction) bool { return in.op == opReference }) {
		e.leadingRun = first
	}
	if e.isAnchored = first.op == opAssert && (first.assertion == 'A' || first.assertion == 'G'); !t.java {
		e.preference = t.preference
	}
	r.backtracking = e
	return nil
}

// find looks for the first place with a match, and for the one there that is preferred. If there is none, match is left as it was.
func (e *backtrackingEngine) find(text []byte, from int, preferred preference, match Match) (bool, error) {
	e.text, e.from, e.retries, e.deadline, e.err = text, from, e.retries[:0], time.Time{}, nil
	for i := range e.registers {
		e.registers[i] = -1
	}
	for start := from; e.err == nil; {
		for e.starts != nil && !e.isAnchored && start < len(text) && !e.starts[text[start]] {
			start++
		}
		if e.matchAt(start, preferred, match) {
			return e.err == nil, e.err
		}
		if e.leadingRun != nil {
			start, _ = e.takeRun(e.leadingRun, start, unbounded)
		}
		if e.isAnchored || start >= len(text) {
			break
		}
		_, start = e.characterAt(start, false)
	}
	return false, e.err
}

// matchAt leaves the registers as they were if it fails.
func (e *backtrackingEngine) matchAt(start int, preferred preference, match Match) (found bool) {
	for pc, at, canGoOn := 0, start, true; canGoOn; pc, at, canGoOn = e.goBack(0) {
		end, matched := e.advance(pc, at)
		if !matched {
			continue
		}
		if !found || preferred == longest && end > match[1] || preferred == shortest && end < match[1] {
			for i := range match {
				match[i] = int(e.registers[i])
			}
			found, match[0], match[1] = true, start, end
		}
		if preferred == undecided || preferred == longest && end == len(e.text) {
			break
		} else if preferred == shortest {
			e.retries = slices.DeleteFunc(e.retries, func(r retry) bool { // Only a greedy run gives text back.
				return r.pc >= 0 && int(r.at) >= match[1] && (r.bound == noRun || e.program[r.pc].lazy)
			})
		}
	}
	return found
}

// advance follows the preferred path until it fails or succeeds, noting the retries that it passes.
func (e *backtrackingEngine) advance(pc, at int) (end int, ok bool) {
	for ok = true; ok; {
		if e.steps++; e.steps >= stepsBetweenLooks && !e.mayGoOn() {
			break
		}
		in, next := &e.program[pc], pc+1
		switch in.op {
		case opCharacter:
			at, ok = e.take(in.class, at, in.backward)
		case opRun:
			at, ok = e.beginRun(pc, at)
		case opReference:
			at, ok = e.takeGroup(in, at)
		case opAssert:
			ok = e.holds(in.assertion, at)
		case opFork:
			e.note(pc+int(in.jump), at, noRun)
		case opJump:
			next = pc + int(in.jump)
		case opOpen:
			e.set(in.register, at)
		case opClose:
			begun := int(e.registers[in.register])
			e.set(2*in.group, min(begun, at))
			e.set(2*in.group+1, max(begun, at))
		case opEnter:
			e.set(in.register, 0)
			e.set(in.register+1, -1)
			next = pc + int(in.jump)
		case opIterate:
			if count := e.registers[in.register]; count < in.least || in.most != unbounded {
				e.set(in.register, int(count+1))
			}
			e.set(in.register+1, at)
		case opRepeat:
			next = e.repeat(pc, at)
		case opAtomic:
			at, ok = e.once(pc+1, at)
			next = pc + int(in.jump)
		case opLook, opLookNot:
			_, isThere := e.once(pc+1, at)
			ok, next = isThere == (in.op == opLook), pc+int(in.jump)
		case opSucceed:
			return at, true
		}
		pc = next
	}
	return at, false
}

// mayGoOn stays false once it has been, since steps is then left as it is.
func (e *backtrackingEngine) mayGoOn() bool {
	if e.deadline.IsZero() {
		e.deadline = time.Now().Add(MaxMatchTime)
	}
	if e.err = e.ctx.Err(); e.err == nil && (len(e.retries) > maxRetries || time.Now().After(e.deadline)) {
		e.err = sqlerr.New(sqlerr.ProgramLimitExceeded, "regular expression backtracks too much").
			WithDetail("One search may take %v, and keep %d places to go back to.", MaxMatchTime, maxRetries).
			WithHint("A pattern without lookaround, back references or possessive quantifiers runs in linear time.")
	}
	if e.err == nil {
		e.steps = 0
	}
	return e.err == nil
}

func (e *backtrackingEngine) note(pc, at, bound int) {
	e.retries = append(e.retries, retry{int32(pc), int32(at), int32(bound)})
}

func (e *backtrackingEngine) set(register int32, value int) {
	e.note(int(^register), int(e.registers[register]), noRun)
	e.registers[register] = int32(value)
}

// goBack returns the latest place to try again, unless only the first few retries are left.
func (e *backtrackingEngine) goBack(kept int) (pc, at int, ok bool) {
	for len(e.retries) > kept && e.err == nil {
		last := e.retries[len(e.retries)-1]
		e.retries = e.retries[:len(e.retries)-1]
		switch pc, at = int(last.pc), int(last.at); {
		case pc < 0:
			e.registers[^pc] = last.at
		case last.bound == noRun:
			return pc, at, true
		default:
			if at, ok = e.changeRun(pc, at, int(last.bound)); ok {
				return pc + 1, at, true
			}
		}
	}
	return 0, 0, false
}

// once finds the first way in which a part of the program succeeds, and forgets the others.
func (e *backtrackingEngine) once(pc, at int) (end int, ok bool) {
	kept := len(e.retries)
	for canGoOn := true; canGoOn; pc, at, canGoOn = e.goBack(kept) {
		if end, ok = e.advance(pc, at); ok {
			undoings := slices.DeleteFunc(e.retries[kept:], func(r retry) bool { return r.pc >= 0 })
			e.retries = e.retries[:kept+len(undoings)]
			break
		}
	}
	return end, ok
}

// repeat returns where a loop goes after a round. One that took nothing is the last.
func (e *backtrackingEngine) repeat(pc, at int) (next int) {
	in := &e.program[pc]
	count, begun, again := e.registers[in.register], int(e.registers[in.register+1]), pc+int(in.jump)
	switch {
	case count < in.least:
		return again
	case count >= in.most || at == begun:
		return pc + 1
	case in.lazy:
		e.note(again, at, noRun)
		return pc + 1
	}
	e.note(pc+1, at, noRun)
	return again
}

// beginRun takes as many characters as a run prefers. One retry stands for all its other lengths.
func (e *backtrackingEngine) beginRun(pc, at int) (end int, ok bool) {
	in := &e.program[pc]
	at, taken := e.takeRun(in, at, int(in.least))
	more := int(in.most - in.least)
	switch end = at; {
	case taken < int(in.least):
		return at, false
	case in.lazy && more > 0:
		e.note(pc, at, more)
	case !in.lazy:
		if end, taken = e.takeRun(in, at, more); taken > 0 && !in.isFinal {
			e.note(pc, end, at)
		}
	}
	return end, true
}

// changeRun makes a greedy run one character shorter, or a lazy one longer.
func (e *backtrackingEngine) changeRun(pc, at, bound int) (end int, ok bool) {
	in := &e.program[pc]
	if in.lazy {
		if end, ok = e.take(in.class, at, in.backward); ok && bound > 1 {
			e.note(pc, end, bound-1)
		}
		return end, ok
	}
	if _, end = e.characterAt(at, !in.backward); in.backward && end < bound || !in.backward && end > bound {
		e.note(pc, end, bound)
	}
	return end, true
}

func (e *backtrackingEngine) takeRun(in *instruction, at, most int) (end, taken int) {
	var ok bool
	for ; taken < most; taken++ {
		if !in.backward && at < len(e.text) && e.text[at] < utf8.RuneSelf && in.class.ascii[e.text[at]] {
			at++
		} else if at, ok = e.take(in.class, at, in.backward); !ok {
			break
		}
	}
	e.steps += taken
	return at, taken
}

// take steps over a character if it is of a class.
func (e *backtrackingEngine) take(wanted *class, at int, backward bool) (next int, ok bool) {
	c, next := e.characterAt(at, backward)
	if next == at || c < utf8.RuneSelf && !wanted.ascii[c] || c >= utf8.RuneSelf && !wanted.set.has(c) {
		return at, false
	}
	return next, true
}

// takeGroup fails for a group that has taken no part.
func (e *backtrackingEngine) takeGroup(in *instruction, at int) (next int, ok bool) {
	from, to := int(e.registers[2*in.group]), int(e.registers[2*in.group+1])
	if e.steps += to - from; from < 0 {
		return at, false
	}
	left := to - from
	if in.backward {
		from = to
	}
	for left > 0 {
		wanted, after := e.characterAt(from, in.backward)
		c, next := e.characterAt(at, in.backward)
		if next == at || c != wanted && (!in.ignoresCase || unicode.ToLower(c) != unicode.ToLower(wanted)) {
			return at, false
		}
		left, from, at = left-max(after-from, from-after), after, next
	}
	return at, true
}

// characterAt returns the character after or before an offset, and its other end. At an end of the text, that is the offset itself.
func (e *backtrackingEngine) characterAt(at int, backward bool) (c rune, next int) {
	if backward {
		c, size := utf8.DecodeLastRune(e.text[:at])
		return c, at - size
	}
	c, size := utf8.DecodeRune(e.text[at:])
	return c, at + size
}

// holds tests one of the [assertions].
func (e *backtrackingEngine) holds(assertion byte, at int) bool {
	switch assertion {
	case 'A':
		return at == 0
	case 'z':
		return at == len(e.text)
	case 'G':
		return at == e.from
	case '^':
		return at == 0 || e.text[at-1] == '\n'
	case '$':
		return at == len(e.text) || e.text[at] == '\n'
	}
	_, endsWord := e.take(wordClass(), at, true)
	_, startsWord := e.take(wordClass(), at, false)
	return (endsWord != startsWord) == (assertion == 'b')
}
