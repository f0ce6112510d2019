package kafka

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Options are Spark's options for Kafka.
type Options struct {
	servers []string
	// Exactly one of topics, pattern and assigned picks the partitions.
	topics   []string
	pattern  *regexp.Regexp
	assigned map[string][]int32

	Starting, Ending Bound
	// FailsOnDataLoss makes it an error that wanted records have expired.
	FailsOnDataLoss bool
	hasHeaders      bool
	readsCommitted  bool
	connection      []kgo.Opt
}

// The offsets that stand for the ends of a partition, as in Spark's JSON.
const (
	latest   = -1
	earliest = -2
)

// Bound is where to start or end in each partition.
type Bound struct {
	usual int64
	given map[string]map[int32]int64
}

// In returns the bound's offset in a partition.
func (b Bound) In(p Partition) int64 {
	offset, isGiven := b.given[p.Topic][p.Number]
	if !isGiven {
		offset = b.usual
	}
	switch offset {
	case earliest:
		return p.Start
	case latest:
		return p.End
	}
	return offset
}

func invalid(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

// ParseOptions reads options whose keys are in lower case, and refuses any that it does not know.
func ParseOptions(given map[string]string) (o *Options, err error) {
	o = &Options{Starting: Bound{usual: earliest}, Ending: Bound{usual: latest}, FailsOnDataLoss: true, readsCommitted: true}
	selectors := 0
	for key, value := range given {
		if key == "subscribe" || key == "subscribepattern" || key == "assign" {
			selectors++
		}
		if isKnown, isValid := o.set(key, value); !isKnown {
			return nil, invalid("Kafka has no option %q here", key).WithHint("See the page on streaming for those that it has.")
		} else if !isValid {
			return nil, invalid("invalid value for option %q", key)
		}
	}
	if len(o.servers) == 0 || selectors != 1 {
		return nil, invalid("Kafka needs the option kafka.bootstrap.servers, and one of subscribe, subscribePattern and assign")
	}
	o.connection, err = security(given)
	return o, err
}

// IsOption reports whether a key in lower case is one of Kafka's.
func IsOption(key string) bool {
	isKnown, _ := new(Options).set(key, "")
	return isKnown || strings.HasPrefix(key, "kafka.")
}

// WithReadersOptions adds to a table's options those of someone who may only read it. It refuses any that
// could send the table's password elsewhere, or show more than the table does.
func WithReadersOptions(table, readers map[string]string) (map[string]string, error) {
	all := maps.Clone(table)
	for _, key := range slices.Sorted(maps.Keys(readers)) {
		_, isFixed := table[key]
		isBound := key == "startingoffsets" || key == "endingoffsets"
		if isHarmless := key == "failondataloss" || key == "minpartitions" || isBound && !isFixed; !isHarmless {
			return nil, invalid("the reader of a Kafka table cannot set the option %q", key).
				WithHint("The table's own options say what is read, and how to connect.")
		}
		all[key] = readers[key]
	}
	return all, nil
}

func (o *Options) set(key, value string) (isKnown, isValid bool) {
	var err error
	items := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
	switch key {
	case "kafka.bootstrap.servers", "bootstrapservers":
		o.servers = items
	case "subscribe":
		o.topics = items
		return true, len(items) > 0
	case "subscribepattern":
		o.pattern, err = regexp.Compile("^(?:" + value + ")$")
	case "assign":
		err = json.Unmarshal([]byte(value), &o.assigned)
		return true, err == nil && len(o.assigned) > 0
	case "startingoffsets":
		err = o.Starting.parse(value)
	case "endingoffsets":
		err = o.Ending.parse(value)
	case "failondataloss":
		o.FailsOnDataLoss, err = strconv.ParseBool(value)
	case "includeheaders":
		o.hasHeaders, err = strconv.ParseBool(value)
	case "kafka.isolation.level":
		o.readsCommitted = value == "read_committed"
		return true, o.readsCommitted || value == "read_uncommitted"
	case "kafka.security.protocol", "kafka.sasl.mechanism", "kafka.sasl.jaas.config":
	case "kafka.group.id", "groupidprefix", "minpartitions": // Offsets are kept in the metastore, and each partition is read by itself.
	default:
		return false, false
	}
	return true, err == nil
}

func (b *Bound) parse(text string) error {
	if usual, isNamed := map[string]int64{"earliest": earliest, "latest": latest}[strings.ToLower(text)]; isNamed {
		b.usual = usual
		return nil
	}
	return json.Unmarshal([]byte(text), &b.given)
}

func security(given map[string]string) (connection []kgo.Opt, err error) {
	protocol := strings.ToUpper(cmp.Or(given["kafka.security.protocol"], "PLAINTEXT"))
	transport, logsIn := strings.CutPrefix(protocol, "SASL_")
	if transport == "SSL" {
		connection = append(connection, kgo.DialTLSConfig(&tls.Config{MinVersion: tls.VersionTLS12}))
	} else if transport != "PLAINTEXT" {
		return nil, invalid("kafka.security.protocol must be PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL")
	}
	if !logsIn {
		return connection, nil
	}
	user, password := jaasValue(given["kafka.sasl.jaas.config"], "username"), jaasValue(given["kafka.sasl.jaas.config"], "password")
	mechanism := map[string]sasl.Mechanism{
		"PLAIN":         plain.Auth{User: user, Pass: password}.AsMechanism(),
		"SCRAM-SHA-256": scram.Auth{User: user, Pass: password}.AsSha256Mechanism(),
		"SCRAM-SHA-512": scram.Auth{User: user, Pass: password}.AsSha512Mechanism(),
	}[strings.ToUpper(given["kafka.sasl.mechanism"])]
	if mechanism == nil || user == "" {
		return nil, invalid("SASL needs a kafka.sasl.mechanism of PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, and a kafka.sasl.jaas.config with a username and a password")
	}
	return append(connection, kgo.SASL(mechanism)), nil
}

// jaasValue finds name="value" in the configuration of a Java login module.
func jaasValue(config, name string) string {
	found := regexp.MustCompile(`\b` + name + `\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s;]+))`).FindStringSubmatch(config)
	if found == nil {
		return ""
	}
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(found[1]) + found[2] + found[3]
}
