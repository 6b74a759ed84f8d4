package sandbox

// FullHeap names the runtime that died of a full heap, or is "". A runtime says
// that only in its last words, which logged looks for.
func FullHeap(logged func(text string) bool) string {
	switch {
	case logged("java.lang.OutOfMemoryError: Java heap space"):
		return "Java"
	case logged("JavaScript heap out of memory"):
		return "Node"
	case logged("System.OutOfMemoryException"), logged("Out of memory.\n"):
		return ".NET"
	}
	return ""
}
