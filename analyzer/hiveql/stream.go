package hiveql

import (
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/types"
)

// isAboutStreams finds the statements of which PostgreSQL's grammar knows only some forms.
func isAboutStreams(source *lex.Source) bool {
	return source.Has(0, "show", "streams") || source.Has(0, "refresh", "materialized", "view") || source.Has(0, "create", "materialized", "view")
}

// streamKind reads the words that name a table that has a stream, if they come next.
func (p *parser) streamKind() (kind ast.ObjectKind, found bool) {
	if p.accept("materialized", "view") {
		return ast.MaterializedViewObject, true
	}
	return ast.StreamObject, p.accept("streaming", "table") || p.is("stream") && p.ahead(1).IsName() && p.accept("stream")
}

// createStream reads what follows CREATE STREAMING TABLE or CREATE MATERIALIZED VIEW.
func (p *parser) createStream(kind ast.ObjectKind, orReplace, orRefresh bool) ast.Statement {
	table := &ast.CreateTable{OrReplace: orReplace, IfNotExists: p.ifNotExists(), Name: p.name()}
	create := &ast.CreateStream{Table: table, Materialized: kind == ast.MaterializedViewObject, OrRefresh: orRefresh}
	if p.is("(") {
		table.Columns = enclosedList(p, p.optionallyTypedColumn)
	}
	for more := true; more; {
		switch {
		case p.peek().IsAny("trigger", "schedule") && create.Trigger == nil:
			create.Trigger = new(p.trigger())
		case p.accept("with"):
			table.Properties = append(table.Properties, p.options()...)
		default:
			more = p.accept("using", "heap") || p.tableClause(table)
		}
	}
	p.expect("as")
	if !create.Materialized {
		create.Text = p.Text(p.next, len(p.Tokens))
		table.Query = p.streamingQuery(p.next, len(p.Tokens))
		p.next = len(p.Tokens)
		return create
	}
	end := len(p.Tokens)
	if table.WithNoData = p.Has(end-3, "with", "no", "data"); table.WithNoData {
		p.Source = p.With(p.Tokens[:end-3])
	} else if p.Has(end-2, "with", "data") {
		p.Source = p.With(p.Tokens[:end-2])
	}
	table.Query, create.Text = p.finalQuery()
	return create
}

func (p *parser) trigger() ast.Trigger {
	if p.accept("schedule") {
		p.accept("refresh")
		if p.is("cron") {
			p.refuse("SCHEDULE CRON", "Use SCHEDULE EVERY, or run REFRESH from a scheduler.")
		}
	} else {
		p.expect("trigger")
	}
	switch {
	case p.accept("available", "now"), p.accept("once"):
		return ast.Trigger{OnRequest: true}
	case p.accept("on", "update") && !p.accept("at", "most"):
		return ast.Trigger{}
	case !p.accept("every") && !p.accept("processing", "time") && !p.is("interval"):
		p.expected("EVERY, ON UPDATE or AVAILABLE NOW")
	}
	return ast.Trigger{Every: p.duration()}
}

// duration reads INTERVAL 1 HOUR 30 MINUTES or INTERVAL '90 minutes', with or without the first word.
func (p *parser) duration() time.Duration {
	const longest = 100 * 365 * types.MicrosPerDay
	p.accept("interval")
	start := p.next
	var parts []string
	for p.atDuration(p.next) {
		parts = append(parts, p.durationValue(), p.advance().Value)
	}
	if parts == nil {
		parts = []string{p.text()}
	}
	length, _, err := input.SparkUnits(strings.ToLower(strings.Join(parts, " ")))
	micros := int64(length.Days)*types.MicrosPerDay + length.Micros
	if p.err == nil && (err != nil || length.Months != 0 || length.Days < 0 || length.Days > longest/types.MicrosPerDay || micros < 0 || micros > longest) {
		p.next = start
		p.expected("a length of time in weeks or shorter units, such as 10 SECONDS,")
	}
	return time.Duration(micros) * time.Microsecond
}

func (p *parser) refreshStream(kind ast.ObjectKind) ast.Statement {
	p.accept("concurrently") // Readers never wait for a refresh.
	refresh := &ast.RefreshStream{Kind: kind, Name: p.name(), Full: p.accept("full")}
	if refresh.WithNoData = kind == ast.MaterializedViewObject && p.accept("with", "no", "data"); !refresh.WithNoData && !p.accept("with", "data") {
		p.accept("sync")
	}
	return refresh
}

// streamAction returns nil unless what comes next changes how a stream runs.
func (p *parser) streamAction() ast.Action {
	switch {
	case p.peek().IsAny("pause", "resume"):
		return &ast.SetPaused{Paused: p.advance().Is("pause")}
	case p.peek().IsAny("trigger", "schedule"):
		return &ast.SetTrigger{Trigger: p.trigger()}
	}
	return nil
}
