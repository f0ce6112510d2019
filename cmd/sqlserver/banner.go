package main

import (
	"fmt"
	"net"
	"strings"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/wire"
)

// banner says how to connect. The password is spelled out only on a terminal, so that it stays out of logs.
func banner(options *conf.Options, engine *session.Engine, server *wire.Server, onTerminal bool) string {
	password, file := engine.Password()
	forShell, forReader := `"$SQLSERVER_PASSWORD"`, "the value of SQLSERVER_PASSWORD"
	switch {
	case password == "":
		forShell, forReader = "...", "as it was last set; \"sqlserver password postgres\" resets it"
	case onTerminal:
		forShell, forReader = shellQuote(password), password
	case file != "":
		forShell, forReader = `"$(cat `+shellQuote(file)+`)"`, "in "+file
	}
	host, port, _ := net.SplitHostPort(wire.Reachable(server.Address()))
	var text strings.Builder
	fmt.Fprintf(&text, "Emberhouse is ready. Database postgres speaks PostgreSQL's dialect, and database spark speaks Spark's.\n\n")
	fmt.Fprintf(&text, "  console   %s\n", server.ConsoleURL())
	fmt.Fprintf(&text, "  psql      PGPASSWORD=%s psql -h %s -p %s -U %s\n", forShell, host, port, session.FirstUser)
	fmt.Fprintf(&text, "  JDBC      jdbc:postgresql://%s/postgres?user=%s\n", net.JoinHostPort(host, port), session.FirstUser)
	fmt.Fprintf(&text, "  ODBC      Driver={PostgreSQL Unicode};Server=%s;Port=%s;Database=postgres;Uid=%s\n", host, port, session.FirstUser)
	fmt.Fprintf(&text, "  password  %s\n", forReader)
	fmt.Fprintf(&text, "  metrics   http://%s/metrics\n", wire.Reachable(server.HTTPAddress()))
	if options.Demo {
		fmt.Fprintf(&text, "\nTry: SELECT * FROM demo.transactions LIMIT 10;\n")
	}
	return text.String()
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
