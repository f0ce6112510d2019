// Package secret keeps passwords and keys out of everything that is shown or logged.
//
// A secret is known by its name, as an option's key or a URL's parameter, or by its place before the @ of
// a URL. [Value] and [Options] hide it in what is stored, [URLs] in a message, and [Statement] in SQL text.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "<hidden>"

// keyName matches the name of an option, a setting or a URL's parameter whose value is a secret.
const keyName = `(?:[\w.-]*(?:password\d?|passwd|pwd|passphrase|secret|token|credentials?|jaas\.config|` +
	`(?:secret|access|account|api|private|encryption|keystore)[._-]?key(?:[._-]?id)?|signature)|[\w.-]+[._-]pass)`

// passwordText matches what follows "user:" in a URL. A password may hold any character that its writer failed
// to escape, so it runs to the last @. Digits before a slash are a port.
const passwordText = `\d*(?:[^\d/]\S*)?@`

// quotedPasswordText is passwordText in SQL, where digits before the end of a string are a port too.
const quotedPasswordText = `\d*(?:(?:[^\d/'"]|'')\S*)?@`

// urlUser matches a URL up to its password. A user's name may hold an @.
const urlUser = `://[^\s/?:]*:`

// addressKey ends the name of an option that takes addresses without a scheme, and bareUser is urlUser for those.
const addressKey, bareUser = `(?:nodes|url)`, `[^\s/:,]*:`

// stems are the words of which any text with a secret has one. Looking for them is far quicker than matching.
var stems = []string{"pass", "pwd", "secret", "token", "credential", "jaas", "key", "signature", "@"}

var (
	wholeKey     = lazyPattern(`(?i)^` + keyName + `$`)
	userPassword = lazyPattern(`(?i)(` + urlUser + `)` + passwordText + `|(\bjdbc:oracle:\w+:[^\s/@]+/)\S*@`)
	namesAddress = lazyPattern(`(?i)` + addressKey + `$`)
	barePassword = lazyPattern(`((?:^|,)\s*` + bareUser + `)[^\s/]*@`)
	urlParameter = lazyPattern(`(?i)([?&;,(:]` + keyName + `=)[^&]*`)
	// beforeSecret goes by the words alone, so that it also finds the secret in a statement with a mistake.
	// In each form, a group ends where the secret may start.
	beforeSecret = lazyPattern(`(?is)` + strings.Join([]string{
		`\b(?:create|alter)\s+(?:role|user|group)\b.*?\b(password)\b`,
		`\b(?:options|\w*properties)\s*\(.*?\b(` + keyName + `)(?:[^\w.-]|$)`,
		`\b(password)\s*(?:'|/\*|--)`,
		`\b(` + keyName + `)(?:['"` + "`" + `]\s*(?:=>?|,)?|\s|\s*=>?)\s*(?:[er]?['"]|u&'|\$\w*\$)`,
		`\bset\s+(?:\w+\s+)?\W?(?:\w+:)?(` + keyName + `)\W?\s*(?:=|to\b)`,
		`[?&;:](` + keyName + `)=`,
		`(` + urlUser + `)` + quotedPasswordText,
		`(` + addressKey + `\W{0,8}['"$](?:[^'"]*,)?\s*` + bareUser + `)[^\s/]*@`,
		`(\bjdbc:oracle:\w+:[^\s/@]+/)[^\s']*@`,
	}, "|"))
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func mayHoldOne(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(text, stem) })
}

// IsKey reports whether an option or a setting of some name holds a secret.
func IsKey(name string) bool { return mayHoldOne(name) && wholeKey().MatchString(name) }

// Value returns an option's or a setting's value as it may be shown.
func Value(key, value string) string {
	if IsKey(key) {
		return Hidden
	}
	if value = URLs(value); strings.Contains(value, "@") && namesAddress().MatchString(key) {
		return barePassword().ReplaceAllString(value, "${1}"+Hidden+"@")
	}
	return value
}

// Exposes reports whether an address has a password before its host that [Value] would not wholly hide.
func Exposes(address string) bool {
	start := 0
	if scheme, _, found := strings.Cut(address, "://"); found {
		start = len(scheme + "://")
	}
	authority := address[start:]
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	user, rest, _ := strings.Cut(authority, ":")
	return strings.Contains(rest, "@") && !strings.HasPrefix(Value("url", address), address[:start]+user+":"+Hidden+"@")
}

// Options returns a copy of some options as they may be shown.
func Options(options map[string]string) map[string]string {
	shown := make(map[string]string, len(options))
	for key, value := range options {
		shown[key] = Value(key, value)
	}
	return shown
}

// URLs hides the passwords in a URL, or in those that a text quotes.
func URLs(text string) string {
	if !mayHoldOne(text) {
		return text
	}
	text = urlParameter().ReplaceAllString(text, "${1}"+Hidden)
	return userPassword().ReplaceAllString(text, "${1}${2}"+Hidden+"@")
}

// Start returns the offset from which SQL text may hold a secret, or its length if it holds none.
func Start(text string) int {
	start := len(text)
	if !mayHoldOne(text) {
		return start
	}
	// A form that starts early may end late, past a secret that another form finds.
	for found := beforeSecret().FindStringSubmatchIndex(text); found != nil; found = beforeSecret().FindStringSubmatchIndex(text[:start-1]) {
		start = slices.Max(found[2:])
	}
	return start
}

// Statement cuts SQL text short where a secret may start.
func Statement(text string) string {
	if start := Start(text); start < len(text) {
		return text[:start] + " " + Hidden
	}
	return text
}

// Opening is [Statement] for no more than the first bytes of a text, however long that is.
func Opening(text string, bytes int) string {
	const lookAhead = 1 << 10 // A URL's password is known only by the @ after it.
	shown := Statement(text[:min(len(text), bytes+lookAhead)])
	return strings.ToValidUTF8(shown[:min(len(shown), bytes)], "")
}
