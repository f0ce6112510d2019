package pattern

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/vector"
)

// A walker runs a compiled program by plain backtracking, with no allocation and with runs of one
// class scanned in a tight loop. It gives up after a number of steps proportional to the text that
// it has passed, so it cannot make a search slower than linear.
type walker struct {
	program *syntax.Prog
	longest bool
	// accepts holds, for each instruction that consumes a character, the ASCII ones that it takes.
	accepts []*[256]bool
	// literals holds, for the first of several instructions that each take one given character, the text of them all.
	literals []literal
	// starts holds the bytes that a match can begin with. It is nil if a match can be empty.
	starts   *[256]bool
	anchored bool

	choices []choice
	groups  Match
	steps   int
}

// A literal is ASCII text, and the instruction that follows it.
type literal struct {
	text string
	next uint32
}

func literalsOf(program *syntax.Prog) []literal {
	const longest = 64
	isFixed := func(pc uint32) bool {
		return program.Inst[pc].Op == syntax.InstRune1 && program.Inst[pc].Rune[0] < utf8.RuneSelf
	}
	literals, isInside := make([]literal, len(program.Inst)), make([]bool, len(program.Inst))
	for first := range uint32(len(literals)) {
		var text []byte
		pc := first
		for ; !isInside[first] && isFixed(pc) && len(text) < longest; pc = program.Inst[pc].Out {
			text, isInside[pc] = append(text, byte(program.Inst[pc].Rune[0])), pc != first
		}
		if len(text) > 1 {
			literals[first] = literal{string(text), pc}
		}
	}
	return literals
}

// A choice is a place to go back to: an instruction, and the offsets from at down to least to try it
// at. With undo set, it instead restores the group offset numbered instruction.
type choice struct {
	instruction uint32
	undo        bool
	at, least   int
}

const (
	freeSteps    = 1000
	stepsPerByte = 32
	maxChoices   = 1 << 16
)

func newWalker(program *syntax.Prog, longest bool) walker {
	w := walker{
		program: program, longest: longest, accepts: make([]*[256]bool, len(program.Inst)),
		anchored: program.StartCond()&syntax.EmptyBeginText != 0, starts: new([256]bool), literals: literalsOf(program),
	}
	for i := range program.Inst {
		if instruction := &program.Inst[i]; consumes(instruction) {
			w.accepts[i] = new([256]bool)
			for c := range rune(utf8.RuneSelf) {
				w.accepts[i][c] = instruction.MatchRune(c)
			}
		}
	}
	first, canBeEmpty := reachable(program, []uint32{uint32(program.Start)}, ^syntax.EmptyOp(0))
	for c := range w.starts {
		for _, i := range first {
			w.starts[c] = w.starts[c] || w.accepts[i][c] || c >= utf8.RuneSelf && utf8.RuneStart(byte(c))
		}
	}
	if canBeEmpty {
		w.starts = nil
	}
	return w
}

// walk looks for the first match at or after from. If it is not finished, found means nothing.
func (w *walker) walk(text []byte, from int, match Match) (found, finished bool) {
	w.steps = 0
	w.groups = append(w.groups[:0], match...)
	for i := range w.groups {
		w.groups[i] = -1
	}
	for start := from; start <= len(text) && (start == 0 || !w.anchored); start++ {
		if w.starts != nil && !w.anchored {
			for start < len(text) && !w.starts[text[start]] {
				start++
			}
		} else if start < len(text) && !utf8.RuneStart(text[start]) {
			continue
		}
		if found, finished = w.walkFrom(text, from, start, match); found || !finished {
			return found, finished
		}
	}
	return false, true
}

// walkFrom tries every way to match at one offset, in order of preference.
func (w *walker) walkFrom(text []byte, from, start int, match Match) (found, finished bool) {
	w.choices = append(w.choices[:0], choice{instruction: uint32(w.program.Start), at: start, least: start})
	for furthest := start; len(w.choices) > 0; {
		top := &w.choices[len(w.choices)-1]
		next := *top
		if top.at--; next.undo || top.at < top.least {
			w.choices = w.choices[:len(w.choices)-1]
		}
		if next.undo {
			w.groups[next.instruction] = next.at
			continue
		}
		end, matched := w.advance(text, next.instruction, next.at)
		if matched && (!found || end > match[1]) {
			found, w.groups[0], w.groups[1] = true, start, end
			copy(match, w.groups)
			if !w.longest || end == len(text) {
				break
			}
		}
		furthest = max(furthest, end)
		if w.steps > freeSteps+stepsPerByte*(furthest-from) || len(w.choices) >= maxChoices {
			return false, false
		}
	}
	return found, true
}

// advance follows the preferred path until it fails or matches, noting the choices that it passes.
func (w *walker) advance(text []byte, pc uint32, at int) (end int, matched bool) {
	for len(w.choices) < maxChoices {
		w.steps++
		instruction := &w.program.Inst[pc]
		switch instruction.Op {
		case syntax.InstMatch, syntax.InstFail:
			return at, instruction.Op == syntax.InstMatch
		case syntax.InstAlt, syntax.InstAltMatch:
			at = w.branch(text, pc, at)
		case syntax.InstCapture:
			w.choices = append(w.choices, choice{instruction: instruction.Arg, undo: true, at: w.groups[instruction.Arg]})
			w.groups[instruction.Arg] = at
		case syntax.InstEmptyWidth:
			if !holdsAt(instruction, text, at) {
				return at, false
			}
		case syntax.InstNop:
		default:
			if fixed := &w.literals[pc]; fixed.text != "" {
				if !strings.HasPrefix(vector.AsString(text[at:]), fixed.text) {
					return at, false
				}
				pc, at = fixed.next, at+len(fixed.text)
				continue
			}
			size := w.consume(text, pc, at)
			if size == 0 {
				return at, false
			}
			at += size
		}
		pc = instruction.Out
	}
	return at, false
}

// branch notes the second way out of a fork. If the first is one character that loops back to the
// fork, it takes every ASCII one at once, and a single choice stands for all the places to stop.
func (w *walker) branch(text []byte, pc uint32, at int) int {
	fork, least := &w.program.Inst[pc], at
	if accepts := w.accepts[fork.Out]; accepts != nil && w.program.Inst[fork.Out].Out == pc {
		for at < len(text) && accepts[text[at]] {
			at++
		}
		w.steps += at - least
	}
	w.choices = append(w.choices, choice{instruction: fork.Arg, at: at, least: least})
	return at
}

// consume returns the size of the character at an offset if the instruction takes it, and else zero.
func (w *walker) consume(text []byte, pc uint32, at int) int {
	switch {
	case at == len(text):
	case w.accepts[pc][text[at]]:
		return 1
	case text[at] >= utf8.RuneSelf:
		if c, size := utf8.DecodeRune(text[at:]); w.program.Inst[pc].MatchRune(c) {
			return size
		}
	}
	return 0
}

// holdsAt tests an assertion. They only ask about ASCII, so neighbouring bytes stand in for characters.
func holdsAt(assertion *syntax.Inst, text []byte, at int) bool {
	switch syntax.EmptyOp(assertion.Arg) {
	case syntax.EmptyBeginText:
		return at == 0
	case syntax.EmptyEndText:
		return at == len(text)
	}
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(text[at-1])
	}
	if at < len(text) {
		after = rune(text[at])
	}
	return assertion.MatchEmptyWidth(before, after)
}
