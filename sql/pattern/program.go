package pattern

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// operation is what an instruction of the backtracking engine does.
type operation uint8

const (
	opCharacter operation = iota // Takes one character of a class.
	opRun                        // Takes from least to most of them.
	opReference                  // Takes what a group took.
	opAssert                     // Tests a place.
	opFork                       // Goes on, and else jumps.
	opJump
	opOpen    // Notes where a group begins.
	opClose   // Gives a group its text.
	opEnter   // Starts a loop's count, and jumps.
	opIterate // Counts one round of a loop.
	opRepeat  // Jumps back for another round, or goes on.
	opAtomic  // Keeps the first way in which what follows it succeeds, and jumps.
	opLook    // Jumps if what follows it succeeds, and takes nothing.
	opLookNot // Jumps if what follows it fails.
	opSucceed
)

const unbounded = 1<<31 - 1

// An instruction jumps by a distance, so that pieces of a program can be joined in any order.
type instruction struct {
	op operation
	// backward is set within a lookbehind, which is matched from its end.
	backward, lazy, ignoresCase bool
	// isFinal marks a greedy run that need never give a character back, because what follows could not take it.
	isFinal     bool
	assertion   byte
	jump, group int32
	// register holds where a group began. For a loop it holds the count, and the next one where the round began.
	register    int32
	least, most int32
	class       *class
}

// class is a set that is quick to look into.
type class struct {
	ascii [utf8.RuneSelf]bool
	set   runeSet
}

func newClass(set runeSet) *class {
	c := &class{set: set}
	for _, r := range set {
		for member := r.low; member <= min(r.high, utf8.RuneSelf-1); member++ {
			c.ascii[member] = true
		}
	}
	return c
}

var wordClass = sync.OnceValue(func() *class {
	return newClass(fromTables(unicode.L, unicode.Mn, unicode.Nd, unicode.Pc, unicode.Join_Control))
})

// assertions are the escapes that test a place. So do ^ and $, which go by line feeds.
const assertions = "AzGbB"

// An assembler makes a program of a translation. That is well formed, and has only the syntax that a [translator] emits.
type assembler struct {
	translator
	backward  bool
	registers int32
}

// assemble also returns how many registers the program uses. Group g has those from 2g for its bounds.
func assemble(translation string, groups int) (program []instruction, registers int) {
	a := &assembler{translator: translator{rest: translation}, registers: int32(2 * (groups + 1))}
	program = append(a.branches(), instruction{op: opSucceed})
	for pc := range len(program) - 1 {
		if run, next := &program[pc], &program[pc+1]; run.op == opRun && (next.op == opCharacter || next.op == opRun && next.least > 0) {
			run.isFinal = len(run.class.set.intersect(next.class.set)) == 0
		}
	}
	return program, int(a.registers)
}

// branches reads up to the end of the translation, or past that of the open group.
func (a *assembler) branches() (code []instruction) {
	var exits []int
	for branch := a.sequence(); ; branch = a.sequence() {
		if !a.take("|") {
			code = append(code, branch...)
			break
		}
		code = append(append(code, instruction{op: opFork, jump: int32(len(branch) + 2)}), branch...)
		code, exits = append(code, instruction{op: opJump}), append(exits, len(code))
	}
	for _, exit := range exits {
		code[exit].jump = int32(len(code) - exit)
	}
	a.take(")")
	return code
}

func (a *assembler) sequence() []instruction {
	var pieces [][]instruction
	for a.rest != "" && a.rest[0] != '|' && a.rest[0] != ')' {
		pieces = append(pieces, a.quantified(a.atom()))
	}
	if a.backward {
		slices.Reverse(pieces)
	}
	return slices.Concat(pieces...)
}

func (a *assembler) atom() []instruction {
	one := instruction{op: opCharacter, backward: a.backward}
	switch {
	case a.take("(?i:"):
		reference := a.branches()
		reference[0].ignoresCase = true
		return reference
	case a.take("("):
		return a.parenthesis()
	case a.take(`\k<`):
		one.op, one.group = opReference, int32(a.number(10, 1, 9))
		a.take(">")
	case a.take(`\w`):
		one.class = wordClass()
	case a.take(`[^\s\S]`):
		one.class = newClass(nil)
	case a.take("["):
		one.class = newClass(a.bracket())
	case a.rest[0] == '^' || a.rest[0] == '$' || a.rest[0] == '\\' && strings.IndexByte(assertions, a.rest[1]) >= 0:
		a.take(`\`)
		one.op, one.assertion = opAssert, byte(a.next())
	default:
		one.class = newClass(single(a.character()))
	}
	return []instruction{one}
}

func (a *assembler) character() rune {
	switch {
	case a.take(`\x{`):
		defer a.take("}")
		return rune(a.number(16, 1, 8))
	case a.take(`\`):
		return controlEscapes[a.next()]
	}
	return a.next()
}

func (a *assembler) bracket() (set runeSet) {
	for !a.take("]") {
		member := runeRange{low: a.character()}
		if member.high = member.low; a.take("-") {
			member.high = a.character()
		}
		set = append(set, member)
	}
	return set.union()
}

func (a *assembler) parenthesis() []instruction {
	switch {
	case a.take("?:"), a.take("?m:"):
		return a.branches()
	case a.take("?>"):
		return a.apart(opAtomic, a.backward)
	case a.take("?="):
		return a.apart(opLook, false)
	case a.take("?!"):
		return a.apart(opLookNot, false)
	case a.take("?<="):
		return a.apart(opLook, true)
	case a.take("?<!"):
		return a.apart(opLookNot, true)
	}
	a.groups++
	group, begun := int32(a.groups), a.newRegisters(1)
	return slices.Concat([]instruction{{op: opOpen, register: begun}}, a.branches(), []instruction{{op: opClose, group: group, register: begun}})
}

// apart reads a group that is matched as a program of its own.
func (a *assembler) apart(op operation, backward bool) []instruction {
	outer := a.backward
	a.backward = backward
	body := a.branches()
	a.backward = outer
	return slices.Concat([]instruction{{op: op, jump: int32(len(body) + 2)}}, body, []instruction{{op: opSucceed}})
}

func (a *assembler) newRegisters(n int32) (first int32) {
	a.registers += n
	return a.registers - n
}

func (a *assembler) quantified(body []instruction) []instruction {
	loop := instruction{op: opRepeat, most: unbounded}
	switch {
	case a.take("*"):
	case a.take("+"):
		loop.least = 1
	case a.take("?"):
		loop.most = 1
	case a.take("{"):
		loop.least = int32(a.number(10, 1, 9))
		if a.take(","); !a.take("}") {
			loop.most = int32(a.number(10, 1, 9))
			a.take("}")
		}
	default:
		return body
	}
	if loop.lazy = a.take("?"); len(body) == 1 && body[0].op == opCharacter {
		loop.op, loop.class, loop.backward = opRun, body[0].class, a.backward
		return []instruction{loop}
	}
	loop.register, loop.jump = a.newRegisters(2), -int32(len(body)+1)
	enter, iterate := instruction{op: opEnter, register: loop.register, jump: 1}, loop
	if iterate.op = opIterate; loop.least == 0 {
		enter.jump = int32(len(body) + 2)
	}
	return slices.Concat([]instruction{enter, iterate}, body, []instruction{loop})
}

// firstBytes marks the bytes that a match can begin with. It is nil if that is not known, or a match can be empty.
func firstBytes(program []instruction) *[256]bool {
	starts, isSeen := new([256]bool), make([]bool, len(program))
	for pending := []int{0}; len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; isSeen[pc] {
			continue
		}
		isSeen[pc] = true
		switch in := &program[pc]; {
		case in.op == opReference || pc == len(program)-1:
			return nil
		case in.op == opCharacter || in.op == opRun:
			in.class.markFirstBytes(starts)
			if in.op == opRun && in.least == 0 {
				pending = append(pending, pc+1)
			}
		case in.op == opFork || in.op == opRepeat:
			pending = append(pending, pc+1, pc+int(in.jump))
		case in.op == opJump || in.op == opEnter || in.op == opLook || in.op == opLookNot:
			pending = append(pending, pc+int(in.jump))
		default:
			pending = append(pending, pc+1)
		}
	}
	return starts
}

func (c *class) markFirstBytes(starts *[256]bool) {
	hasWide := len(c.set) > 0 && c.set[len(c.set)-1].high >= utf8.RuneSelf
	for b := range starts {
		starts[b] = starts[b] || b < utf8.RuneSelf && c.ascii[b] || b >= utf8.RuneSelf && hasWide
	}
}
