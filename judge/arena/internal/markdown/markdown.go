// Package markdown turns a game's rules into part of a page, in which nothing can run.
package markdown

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// maxPictures bounds the bytes of all the pictures that one page embeds.
const maxPictures = 4 << 20

// A Document is Markdown, and what its relative addresses may refer to.
type Document struct {
	Source []byte
	// Folder holds its pictures. It may be nil.
	Folder fs.FS
	// Pages gives the site's address for a file's name.
	Pages map[string]string
}

// HTML renders the document below a page's own heading. Raw HTML is left out.
// A link that would lead nowhere, and a picture that cannot be embedded, become their text.
func (d Document) HTML() (template.HTML, error) {
	converter := goldmark.New(
		// The pages' policy forbids a style attribute.
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
	)
	root := converter.Parser().Parse(text.NewReader(d.Source))
	var dead []ast.Node
	bytesLeft := int64(maxPictures)
	err := ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Heading:
			n.Level = min(n.Level+1, 6)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL && d.link(string(n.URL(d.Source))) == nil {
				n.AppendChild(n, ast.NewString(n.Label(d.Source)))
				dead = append(dead, n)
			}
		case *ast.Link:
			if n.Destination = d.link(string(n.Destination)); n.Destination == nil {
				dead = append(dead, n)
			}
		case *ast.Image:
			if n.Destination = d.picture(string(n.Destination), &bytesLeft); n.Destination == nil {
				dead = append(dead, n)
			}
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		return "", err
	}
	for _, n := range dead {
		for n.HasChildren() {
			n.Parent().InsertBefore(n.Parent(), n, n.FirstChild())
		}
		n.Parent().RemoveChild(n.Parent(), n)
	}
	var out bytes.Buffer
	err = converter.Renderer().Render(&out, d.Source, root)
	return template.HTML(out.String()), err //nolint:gosec // goldmark escapes all text, and writes no raw HTML.
}

// link returns a link's address on the site, or nil if it would lead nowhere.
func (d Document) link(address string) []byte {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return nil
	case u.Scheme == "https" || u.Scheme == "http" || u.Scheme == "mailto" || strings.HasPrefix(address, "#"):
		return []byte(address)
	case d.Pages[path.Base(u.Path)] == "":
		return nil
	}
	return []byte((&url.URL{Path: d.Pages[path.Base(u.Path)], Fragment: u.Fragment}).String())
}

// picture returns a picture as a data: URL, and subtracts its size from bytesLeft.
func (d Document) picture(address string, bytesLeft *int64) []byte {
	u, err := url.Parse(address)
	if err != nil || u.Host != "" || d.Folder == nil {
		return nil
	}
	info, err := fs.Stat(d.Folder, path.Clean(u.Path))
	if err != nil || !info.Mode().IsRegular() || info.Size() > *bytesLeft {
		return nil
	}
	data, err := fs.ReadFile(d.Folder, path.Clean(u.Path))
	kind := http.DetectContentType(data)
	if err != nil || !strings.Contains(" image/png image/jpeg image/gif image/webp ", " "+kind+" ") {
		return nil
	}
	*bytesLeft -= info.Size()
	return base64.StdEncoding.AppendEncode([]byte("data:"+kind+";base64,"), data)
}
