package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// The first bytes of each format. Those of a tar come after its first name.
const (
	zipMagic  = "PK\x03\x04"
	gzipMagic = "\x1f\x8b"
	tarMagic  = "ustar"
	tarOffset = 257
)

// zipsByDesign are the formats that are zips inside, and are not to be unpacked.
var zipsByDesign = []string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages", ".key", ".epub", ".npz", ".pt", ".pth", ".whl"}

// Is reports whether a file is a zip, a tar or a gzipped tar, by its content. A
// jar or a Word file is not. A file that is only named as a zip does count, so
// that its author is told that it is damaged.
func Is(filename string, file io.ReaderAt, size int64) bool {
	switch extension := strings.ToLower(path.Ext(filename)); {
	case isTar(file, size):
		return true
	case !startsWith(file, zipMagic):
		return !startsWith(file, "#!") && !startsWith(file, "\x7fELF") &&
			(extension == ".zip" || extension == ".tgz" || strings.HasSuffix(strings.ToLower(filename), ".tar.gz"))
	case extension == ".jar":
		reader, err := zip.NewReader(&meter{file, maxIndex}, size)
		return err == nil && !slices.ContainsFunc(reader.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, ".class") || f.Name == "META-INF/MANIFEST.MF" })
	default:
		return !slices.Contains(zipsByDesign, extension)
	}
}

// IsFile is Is for a path.
func IsFile(name string) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return Is(name, file, info.Size())
}

func startsWith(file io.ReaderAt, magic string) bool {
	head := make([]byte, len(magic))
	_, _ = file.ReadAt(head, 0) // A shorter file does not match.
	return string(head) == magic
}

func isTar(file io.ReaderAt, size int64) bool {
	stream, err := tarStream(file, size)
	if err != nil || startsWith(file, zipMagic) {
		return false
	}
	head := make([]byte, tarOffset+len(tarMagic))
	_, _ = io.ReadFull(stream, head) // A shorter file does not match.
	return string(head[tarOffset:]) == tarMagic
}

func tarStream(file io.ReaderAt, size int64) (io.Reader, error) {
	stream := io.NewSectionReader(file, 0, size)
	if startsWith(file, gzipMagic) {
		return gzip.NewReader(stream)
	}
	return stream, nil
}

// tarEntries reads a tar from its start, since it has no index.
func tarEntries(file io.ReaderAt, size int64, limits Limits) entries {
	return func(visit func(entry) error) error {
		stream, err := tarStream(file, size)
		if err != nil {
			return err
		}
		// Headers, and clutter that is left out, must be read through too.
		budget := &io.LimitedReader{R: stream, N: 2*limits.Bytes + int64(limits.Files)*4096}
		reader := tar.NewReader(budget)
		for {
			header, err := reader.Next()
			switch {
			case budget.N == 0:
				return limits.errTooLarge()
			case errors.Is(err, io.EOF):
				// The checksum of a gzip comes after the tar's end.
				_, err = io.Copy(io.Discard, budget)
				return err
			case err != nil && !errors.Is(err, tar.ErrInsecurePath):
				return err
			case header.Typeflag == tar.TypeXGlobalHeader:
				continue
			}
			e := entry{name: header.Name, mode: header.FileInfo().Mode(), size: uint64(header.Size), inTar: true}
			if header.Typeflag == tar.TypeLink {
				e.mode |= fs.ModeIrregular
			}
			e.open = func() (io.ReadCloser, error) { return io.NopCloser(reader), nil }
			if err := visit(e); err != nil {
				return err
			}
		}
	}
}
