package serde

import "testing"

// The verdicts follow what Java 17 prints in each locale.
func TestLocalesThatChangeNothingAreAccepted(t *testing.T) {
	for _, c := range []struct {
		locale, pattern string
		isAccepted      bool
	}{
		{"en", "d MMM yyyy h a", true}, {"en_us", "EEE", true}, {"en-GB", "", true}, {"en-IN", "d MMMM yyyy 'at' HH:mm", true},
		{"en-GB", "d MMM yyyy", false}, {"en-NZ", "h a", false}, {"en-ZA", "", false}, {"de-DE", "", false}, {"en-US-u-nu-arab", "", false},
	} {
		if err := Defaults().Read(map[string]string{"locale": c.locale, "timestampFormat": c.pattern}, nil); (err == nil) != c.isAccepted {
			t.Errorf("%s with %q: %v", c.locale, c.pattern, err)
		}
	}
}
