package conf

import (
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"
)

// Load reads the options from command-line arguments, then SQLSERVER_* variables, then the
// configuration file. The first of these that has an option decides it.
func Load(args []string, getenv func(string) string) (*Options, error) {
	loader := NewLoader()
	loader.Flags.SetOutput(io.Discard)
	if err := loader.Flags.Parse(args); err != nil {
		return nil, err
	}
	if loader.Flags.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument %q", loader.Flags.Arg(0))
	}
	return loader.Load(getenv)
}

// Loader is [Load] for a command that parses its own arguments, with flags of its own among them.
type Loader struct {
	// Flags has one for each option. After loading, those that were given in any way are Changed.
	Flags *pflag.FlagSet

	options Options
	pending spelled
}

// NewLoader returns a loader that serves once.
func NewLoader() *Loader {
	loader := &Loader{}
	loader.Flags = declareFlags(&loader.options, &loader.pending)
	return loader
}

// Load completes the parsed flags from variables and the configuration file.
func (l *Loader) Load(getenv func(string) string) (*Options, error) {
	flags, options, pending := l.Flags, &l.options, &l.pending
	options.Password = getenv("SQLSERVER_PASSWORD")
	if err := readVariables(flags, getenv); err != nil {
		return nil, err
	}
	if options.Config != "" {
		fromFile, err := readFile(flags, options.Config)
		if err != nil {
			return nil, fmt.Errorf("--config %s: %w", options.Config, err)
		}
		pending.settings = append(fromFile, pending.settings...)
	}
	return options, options.complete(pending)
}

func readVariables(flags *pflag.FlagSet, getenv func(string) string) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "SQLSERVER_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		values := []string{getenv(variable)}
		if values[0] == "" || err != nil {
			return
		}
		if flag.Name == "allow-path" {
			values = splitPaths(values[0])
		}
		if err = setUnlessGiven(flags, flag, values); err != nil {
			err = fmt.Errorf("%s: %w", variable, err)
		}
	})
	return err
}

// splitPaths cuts a list at its colons, except those of a URL's scheme and port.
func splitPaths(list string) []string {
	return regexp.MustCompile(`(\w+://(\[[^\]]*\]|[^/:]*)(:\d+)?)?[^:]*`).FindAllString(list, -1)
}

// readFile applies a file's options, and returns its [settings] table as NAME=VALUE.
func readFile(flags *pflag.FlagSet, path string) (settings []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file map[string]any
	if err := toml.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	for name, value := range file {
		if table, ok := value.(map[string]any); ok && name == "settings" {
			settings = flatten("", table)
			continue
		}
		flag := flags.Lookup(strings.ReplaceAll(name, "_", "-"))
		if flag == nil || flag.Name == "config" {
			return nil, fmt.Errorf("unknown option %q", name)
		}
		if err := setUnlessGiven(flags, flag, spell(value)); err != nil {
			return nil, err
		}
	}
	return settings, nil
}

func setUnlessGiven(flags *pflag.FlagSet, flag *pflag.Flag, values []string) error {
	if flag.Changed {
		return nil
	}
	for _, value := range values {
		if err := flags.Set(flag.Name, value); err != nil {
			return err
		}
	}
	return nil
}

// spell writes a TOML value, or each value of an array, as it would be typed.
func spell(value any) []string {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = fmt.Sprint(item)
	}
	return texts
}

// flatten undoes the nesting that TOML gives to a dotted key such as spark.sql.ansi.enabled.
func flatten(prefix string, table map[string]any) (assignments []string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if nested, ok := table[key].(map[string]any); ok {
			assignments = append(assignments, flatten(prefix+key+".", nested)...)
		} else {
			assignments = append(assignments, prefix+key+"="+strings.Join(spell(table[key]), ", "))
		}
	}
	return assignments
}
