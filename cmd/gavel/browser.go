package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// openBrowser shows an address in $BROWSER, or else in the desktop's browser.
func openBrowser(address string) error {
	if chosen := os.Getenv("BROWSER"); chosen != "" {
		return openWith(filepath.SplitList(chosen), address)
	}
	return openOnDesktop(address)
}

// openWith gives an address to the first of the programs that starts. That may
// become a long-lived process, so it is kept out of reach of Ctrl-C and of
// gavel's output, and is waited for only briefly.
func openWith(openers []string, address string) error {
	for _, opener := range openers {
		cmd := exec.Command(opener, address)
		cmd.SysProcAttr = detached()
		if cmd.Start() != nil {
			continue
		}
		exited := make(chan error, 1)
		go func() { exited <- cmd.Wait() }()
		select {
		case err := <-exited:
			if err != nil {
				return fmt.Errorf("%s could not open a browser (%w)", opener, err)
			}
		case <-time.After(time.Second):
		}
		return nil
	}
	return fmt.Errorf("found no browser to start (tried %s; set BROWSER to name one)", strings.Join(openers, ", "))
}
