package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// streamingQuery reads some tokens as the query of a streaming table.
//
// The query may be in either grammar, and neither knows STREAM or WATERMARK, which are names anywhere
// else. So each relation that has one is read here, and the grammar sees a plain name in its place.
func (p *parser) streamingQuery(from, to int) *ast.Query {
	if from >= to {
		p.next = from
		p.expected("a query")
		return nil
	}
	reduced := p.With(nil)
	reduced.Relations = map[ast.Position]ast.Relation{}
	inFrom := map[uint16]bool{} // By depth.
	for i := from; i < to && p.err == nil; i++ {
		token, before := p.At(i), p.At(i-1)
		if inFrom[token.Depth] && before.IsAny("from", "join", ",", "(") && p.isStreamingRelation(i) {
			p.next = i
			reduced.Relations[p.Position(i)] = p.streamingRelation()
			i = p.next - 1
			token = lex.Token{Kind: lex.Word, Value: "stream", Start: token.Start, End: p.At(i).End, Depth: token.Depth}
		} else if token.Is("(") {
			inFrom[token.Depth+1] = inFrom[token.Depth] && before.IsAny("from", "join", ",", "(")
		} else if token.IsAny("from", "select", "where", "group", "having", "order", "window", "qualify") {
			inFrom[token.Depth] = token.Is("from") && !before.Is("distinct")
		}
		reduced.Tokens = append(reduced.Tokens, token)
	}
	if p.err != nil {
		return nil
	}
	pairBrackets(reduced.Tokens)
	query, err := p.readQuery(reduced)
	if err != nil {
		p.fail(sqlerr.From(err))
	}
	return query
}

func pairBrackets(tokens []lex.Token) {
	var open []int
	for i, token := range tokens {
		if last := len(open) - 1; token.Span > 0 {
			open = append(open, i)
		} else if token.IsAny(")", "]") && last >= 0 {
			tokens[open[last]].Span, open = int32(i-open[last]), open[:last]
		}
	}
}

func (p *parser) atStream(index int) bool {
	next := p.At(index + 1)
	return p.Has(index, "stream") && (next.Is("(") || next.IsName() && !isReserved(next))
}

// isStreamingRelation reports whether the relation that starts at an index has STREAM before it or WATERMARK after it.
func (p *parser) isStreamingRelation(index int) bool {
	if p.atStream(index) {
		return true
	}
	if isReserved(p.At(index)) {
		return false
	}
	for index = p.Skip(index); p.Has(index, "."); {
		index += 2
	}
	return p.atWatermark(index) || p.atWatermarkAfterAlias(index)
}

func (p *parser) atWatermark(index int) bool {
	return p.Has(index, "watermark") && p.Has(p.Find(index+2, "delay", ",", "join", "where"), "delay", "of")
}

func (p *parser) atWatermarkAfterAlias(index int) bool {
	if p.Has(index, "as") {
		index++
	}
	return p.At(index).IsName() && !isReserved(p.At(index)) && p.atWatermark(index+1)
}

// streamingRelation reads up to the end of the watermark. An alias that follows is left to the grammar.
func (p *parser) streamingRelation() (relation ast.Relation) {
	switch position := p.here(); {
	case p.atStream(p.next):
		p.next++
		relation = p.stream(position)
	case p.is("("):
		end := p.Skip(p.next)
		relation = &ast.Derived{Position: position, Query: p.streamingQuery(p.next+1, end-1)}
		if p.err == nil {
			p.next = end
		}
	default:
		relation = &ast.Table{Position: position, Name: p.name()}
	}
	if p.atWatermarkAfterAlias(p.next) {
		p.accept("as")
		relation = &ast.Renamed{Position: p.here(), Input: relation, Alias: ast.Alias{Name: p.identifier()}}
	}
	if position := p.here(); p.atWatermark(p.next) {
		p.next++
		time := ast.SelectItem{Expr: p.expr()}
		if !p.is("delay", "of") {
			time.Alias = p.optionalAlias()
		}
		p.expect("delay", "of")
		return &ast.Watermark{Position: position, Input: relation, Time: time, Delay: p.duration()}
	}
	return relation
}

func (p *parser) stream(position ast.Position) ast.Relation {
	isEnclosed := p.accept("(")
	if p.atQuery() {
		p.refuse("STREAM before a query", "Write STREAM before the table inside it.")
	}
	start, name := p.here(), p.name()
	table := &ast.Table{Position: start, Name: name}
	stream := &ast.Stream{Position: position, Input: table}
	if p.is("(") {
		stream.Input = &ast.TableFunction{Position: start, Calls: []*ast.Call{p.call(start, name)}}
	}
	if isEnclosed {
		p.expect(")")
	}
	if stream.Input == table && p.is("with", "(") {
		p.next++
		table.Options = p.options()
	}
	return stream
}
