package need

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// ollamaLauncher adds a model to those of the shared script, and keeps the server up until its input closes.
const ollamaLauncher = `
import runpy, sys
tool = runpy.run_path(sys.argv[1])
arguments = ' "arguments": {"path": "made.txt", "content": "made"}}'
call = ["<tool_call>", '{"name": "write_file",', arguments, "</tool_call>"]
tool["MODELS"]["worker"] = (tool["TOOLS"], call, ["The file", " is written."])
with tool["serve"]() as address:
    print(address, flush=True)
    sys.stdin.read()
`

// Ollama starts a real Ollama server for the length of the test, and returns its host and port. Its
// models recite fixed replies: hello, command, thinker, caller and worker.
func Ollama(t testing.TB) string {
	t.Helper()
	Program(t, "ollama")
	launcher := exec.Command(Program(t, "python3"), "-c", ollamaLauncher, Shared(t, "tools/realollama.py"))
	launcher.Stderr = os.Stderr
	input, _ := launcher.StdinPipe() // these fail only after Start
	output, _ := launcher.StdoutPipe()
	if err := launcher.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = launcher.Wait()
	})
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("Ollama did not start: %v", err)
	}
	return strings.TrimSpace(address)
}
