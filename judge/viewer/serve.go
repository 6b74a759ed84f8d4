package viewer

import (
	"errors"
	"io/fs"
	"net/http"
	"path"
)

// respond sends a file that was made for this request, or says that it could
// not be made. The cause is left out: it may name paths on the server.
func respond(w http.ResponseWriter, name string, body []byte, err error) {
	header := w.Header()
	header.Set("Content-Security-Policy", Policy())
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		http.Error(w, "there is no such page", http.StatusNotFound)
	case err != nil:
		http.Error(w, "this page cannot be made from the replays: check them with --verify", http.StatusInternalServerError)
	default:
		kinds := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".json": "application/json"}
		header.Set("Content-Type", kinds[path.Ext(name)]+"; charset=utf-8")
		_, _ = w.Write(body) // A browser that has gone needs no answer.
	}
}
