package text

import (
	"errors"
	"io/fs"
	"os"
)

// Cause strips the operation and path from a file error, for a message that
// names the file itself.
func Cause(err error) error {
	var path *fs.PathError
	if errors.As(err, &path) {
		return path.Err
	}
	var link *os.LinkError
	if errors.As(err, &link) {
		return link.Err
	}
	return err
}
