package viewer

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"regexp"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/judge/viewer/internal/standings"
)

//go:embed web/*.css web/*.js web/*.html
var web embed.FS

func source(name string) string {
	data, err := web.ReadFile("web/" + name)
	if err != nil {
		panic(err) // The names are this package's own.
	}
	// A checkout may have CRLF, which a browser drops before it checks a hash.
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Stylesheet returns the CSS that all of gavel's pages start from, for pages
// that are served beside the viewer's.
func Stylesheet() string { return source("base.css") }

var (
	replayStyle  = sync.OnceValue(func() string { return Stylesheet() + source("seats.css") + source("replay.css") })
	replayScript = sync.OnceValue(func() string { return join("replay.js") })
	templates    = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(standings.Formats()).ParseFS(web, "web/*.html"))
	})
)

// join makes one classic script of a module and all that it imports, since
// browsers load no modules from file:// URLs. The modules share one strict
// block, so two that declare the same name are a syntax error.
func join(entry string) string {
	imports := regexp.MustCompile(`(?m)^import \{[^}]*\} from "\./(\w+\.js)";\n`)
	var out bytes.Buffer
	seen := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		code := source(name)
		for _, match := range imports.FindAllStringSubmatch(code, -1) {
			add(match[1])
		}
		out.WriteString(strings.ReplaceAll(imports.ReplaceAllString(code, ""), "\nexport ", "\n"))
	}
	add(entry)
	return "\"use strict\";\n{\n" + out.String() + "}\n"
}

// policy allows the script and style that WriteReplay puts in its page, and
// whatever else is named.
func policy(also string) string {
	hash := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return fmt.Sprintf("default-src 'none'; script-src %s%s; style-src %s%[2]s; img-src data:; base-uri 'none'; form-action 'none'",
		hash(replayScript()), also, hash(replayStyle()))
}

var servedPolicy = sync.OnceValue(func() string { return policy(" 'self'") + "; connect-src 'self'; frame-ancestors 'none'" })

// Policy returns the Content-Security-Policy with which to serve the viewer's
// pages. It allows inline code only by its hash.
func Policy() string { return servedPolicy() }
