// Package handin works out which program a file or a folder holds, and how it
// is built and run. It starts no process, and writes nothing.
package handin

// A Method is what it takes to get a program from a hand-in.
type Method string

// The methods. Those of the languages are also their names in messages.
const (
	// Ready needs no compiler.
	Ready Method = ""
	// Archive says that Main must be unpacked, and read in its turn.
	Archive Method = "archive"
	// Course says that Main is a class for the Voronoi course.
	Course Method = "course"
	// Commands runs the Build of the Reading.
	Commands Method = "commands"
	Cargo    Method = "Cargo"
	C        Method = "C"
	Go       Method = "Go"
	Rust     Method = "Rust"
	Java     Method = "Java"
	CSharp   Method = "C#"
)

// Out is the folder that gavel adds to its copy of a hand-in, for what it makes.
const Out = ".gavel"

// A Reading says which program a hand-in holds, and how it is built and run. Its
// paths are relative to Root, apart from those in Build and Run.
type Reading struct {
	// Root is the hand-in's folder, and is absolute.
	Root string
	// Only lists the files of Root that are the hand-in, or is nil for all.
	Only []string
	// Dir is where the program is built and run.
	Dir    string
	Method Method
	// Main is the file that stands for the reading: a main file, or a Makefile.
	Main string
	// Sources are what the compiler is given. With none, Go builds Main's package.
	Sources []string
	// Search holds the folders of C's headers, or the jars that Java needs.
	Search []string
	// Class is Java's main class.
	Class string
	// Build is a command for the shell.
	Build string
	// Run is the command that plays, or empty if the build settles that.
	Run []string
	// Args go to what the build makes.
	Args []string
	// Write holds files that are put into a copy of the hand-in, with the run bit.
	Write map[string]string
	// Alone says that Main plays as it is, and has only reports and the like beside it.
	Alone bool
	// Notice is "", or what the user should know about the reading.
	Notice string
}

// InPlace reports whether the program can run in the hand-in as it is.
func (r *Reading) InPlace() bool { return r.Method == Ready && len(r.Write) == 0 }
