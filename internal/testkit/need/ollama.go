package need

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Ollama starts a real Ollama server for the length of the test, and returns its host and port. Its
// models recite fixed replies: hello, command, thinker and caller.
func Ollama(t testing.TB) string {
	t.Helper()
	Program(t, "ollama")
	// The script keeps the server up for as long as its command runs, which is until its input closes.
	const script = `echo "$OLLAMA_HOST"; cat`
	launcher := exec.Command(Program(t, "python3"), Shared(t, "tools/realollama.py"), "sh", "-c", script)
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
