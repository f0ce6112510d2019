package serde

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime/pattern"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// These are the regions in which Java's English has the words of the United States, and those in which it has other marks in numbers.
var (
	regionsOfUSWords    = []string{"", "us", "us-posix", "as", "bi", "gu", "pr", "um", "vi"}
	regionsOfOtherMarks = []string{"150", "at", "be", "ch", "de", "dk", "fi", "nl", "se", "si", "za"}
)

// checkLocale accepts a locale under which Spark reads and writes what it does under en-US, given some patterns.
func checkLocale(tag string, patterns ...string) error {
	language, region, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	if slices.Contains(regionsOfUSWords, region) && language == "en" {
		return nil
	}
	if language != "en" || len(region) > len("001") || slices.Contains(regionsOfOtherMarks, region) {
		return sqlerr.Unsupported("the locale %q", tag).
			WithHint("Use an English one that has a decimal point. For decimal commas, read_csv has the option decimal_separator.")
	}
	for _, source := range patterns {
		if compiled, err := pattern.CompileJava(source); err == nil && compiled.HasShortNames() {
			return sqlerr.Unsupported("the pattern %q under the locale %q", source, tag).WithHint("Leave the locale out, for names such as Sep, Tue and PM.")
		}
	}
	return nil
}
