package sandbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

func source(name string) string { return must(filepath.Abs("testdata/" + name)) }

// tight are limits that a runtime passes, unless it is told of them.
func tight() replay.Limits {
	limits := confined()
	limits.Memory = 256 << 20
	return limits
}

// scripted returns a bot that starts a command from a script in dir.
func scripted(dir, command string) bot.Bot {
	write(dir+"/bot", "#!/bin/sh\n"+command+"\n", 0o755)
	return bot.Bot{Name: "scripted", Kind: bot.Folder, Path: dir}
}

func wantFullHeap(t *testing.T, b bot.Bot, runtime string) {
	t.Helper()
	if e := play(t, tight(), b)[0]; e.Fault != replay.Memory || !strings.Contains(e.Detail, "it filled "+runtime+"'s heap") {
		t.Errorf("a bot that keeps all: %+v", e)
	}
}

func TestJavaCollectsItsGarbageWithinTheLimit(t *testing.T) {
	testenv.Long(t)
	needSandbox(t)
	dir := t.TempDir()
	tool(t, dir, "javac", "-d", ".", source("Garbage.java"))
	tool(t, dir, "jar", "cfe", "bot.jar", "Garbage", "Garbage.class")
	direct := play(t, tight(), parse(t, dir, "bot.jar"))
	if wantNoFault(t, direct); direct[0].Log != "" {
		t.Errorf("it logged %q", direct[0].Log)
	}
	wantFullHeap(t, parse(t, dir, "java -jar bot.jar hoard"), "Java")
	wantNoFault(t, play(t, tight(), scripted(dir, "java -jar bot.jar")))
	wantNoFault(t, play(t, tight(), scripted(dir, "java -Xms200m -jar bot.jar")))
	wantFullHeap(t, scripted(dir, "java -jar bot.jar hoard"), "Java")
}

func TestNodeCollectsItsGarbageWithinTheLimit(t *testing.T) {
	testenv.Long(t)
	needSandbox(t)
	testenv.Program(t, "node")
	dir := t.TempDir()
	write(dir+"/makes_garbage.js", string(must(os.ReadFile(source("makes_garbage.js")))), 0o644)
	// The game has two turns, and the bot needs more to pass the limit.
	wantNoFault(t, play(t, tight(), scripted(dir,
		`yes '{"type":"turn"}' | head -12 | node makes_garbage.js >/dev/null && exec node makes_garbage.js`)))
	wantFullHeap(t, scripted(dir, `node -e 'for (const kept = [];;) kept.push(new Array(1e5).fill(1))'`), "Node")
}

func TestDotnetPlays(t *testing.T) {
	testenv.Long(t)
	needSandbox(t)
	root, dir := filepath.Dir(must(filepath.EvalSymlinks(testenv.Program(t, "dotnet")))), t.TempDir()
	compilers, libraries := must(filepath.Glob(root+"/sdk/*/Roslyn/bincore/csc.dll")), must(filepath.Glob(root+"/packs/Microsoft.NETCore.App.Ref/*/ref/*"))
	if len(compilers) == 0 || len(libraries) == 0 {
		testenv.Lack(t, "this test needs .NET's SDK in %s", root)
	}
	tool(t, dir, "dotnet", compilers[0], "-out:game.dll", "-lib:"+libraries[0], "-r:System.Runtime.dll", "-r:System.Console.dll", source("Garbage.cs"))
	version := strings.TrimPrefix(filepath.Base(libraries[0]), "net")
	write(dir+"/game.runtimeconfig.json", fmt.Sprintf(`{"runtimeOptions":{"framework":{"name":"Microsoft.NETCore.App","version":"%s.0"}}}`, version), 0o644)
	eachWay(t, func(t *testing.T) { wantNoFault(t, play(t, tight(), scripted(dir, "dotnet game.dll"))) })
	wantFullHeap(t, scripted(dir, "dotnet game.dll hoard"), ".NET")

	// The SDK makes a launcher by writing the application's name over this mark.
	const mark = "c3ab8ff13720e8ad9047dd39466b3c8974e592c2fa383d4a3960714caef0c4f2"
	blank := must(os.ReadFile(filepath.Join(compilers[0], "../../../AppHostTemplate/apphost")))
	launcher := write(dir+"/game", strings.Replace(string(blank), mark, "game.dll"+strings.Repeat("\x00", len(mark)-len("game.dll")), 1), 0o755)
	c := command(true, launcher)
	c.Sandbox.Files = []string{dir}
	r := start(t, c)
	r.Send([]byte("\n"))
	r.await(anyAnswer)
}

func TestHaskellHasItsTimer(t *testing.T) {
	testenv.Long(t)
	needSandbox(t)
	dir := t.TempDir()
	tool(t, dir, "ghc", "-outputdir", ".", "-o", "thinks", source("Thinks.hs"))
	eachWay(t, func(t *testing.T) { wantNoFault(t, play(t, confined(), parse(t, dir, "./thinks"))) })
}

func TestGoCollectsItsGarbageWithinTheLimit(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	tool(t, dir, "go", "build", "-o", "garbage", source("garbage.go"))
	wantNoFault(t, play(t, tight(), parse(t, dir, "./garbage")))
}
