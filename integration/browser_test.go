package integration

import (
	"flag"
	"os"
	"os/exec"
	"testing"
)

var screenshots = flag.String("screenshots", "", "a folder for TestBrowser to save pictures of the console in")

// TestBrowser uses the console in headless Chromium.
func TestBrowser(t *testing.T) {
	node, chromium := needProgram(t, "node"), needProgram(t, "chromium")
	if _, err := os.Stat("testdata/clients/node_modules/playwright-core"); err != nil {
		missing(t, "playwright-core")
	}
	server := startServer(t, "--demo")
	script := exec.CommandContext(t.Context(), node, "testdata/clients/with_browser.js", "http://"+server.httpAddress+"/", password, chromium, *screenshots)
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
