package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

const taskSteps = 10

// codexConfig turns off what calls home, for which codex would wait in vain for seconds before it exits.
const codexConfig = `model = 'fake'
model_provider = 'work'
analytics.enabled = false
features.plugins = false

[model_providers.work]
name = 'work'
base_url = '%s/v1'
`

// taskScript has the model run a script of the project's ten times, which neither program can vouch for by reading.
func taskScript(step func(command string) fakellm.Reply, last fakellm.Reply) (script []fakellm.Reply) {
	for n := range taskSteps {
		script = append(script, step(fmt.Sprintf("./append %d", n)))
	}
	return append(script, last)
}

// codexEvents is a reply of one item, with the IDs that codex insists on.
func codexEvents(item string) fakellm.Reply {
	reply := fakellm.Events(`{"type":"response.output_item.done","item":`+item+`}`, `{"type":"response.completed","response":{"id":"r"}}`)
	reply.Header = map[string]string{"Content-Type": "text/event-stream"}
	return reply
}

// peakAfter returns the most megabytes that a program has held by the time that it has taken steps.
func (m *machine) peakAfter(steps []fakellm.Reply, argv []string) float64 {
	m.server.Script(append(slices.Clone(steps), fakellm.Reply{Mute: true})...)
	last := m.requests() + len(steps) + 1
	s := terminal{machine: m, command: m.command(argv[0], argv[1:]...)}
	want.NoError(m.t, s.command.Start())
	defer func() { _, _ = s.command.Process.Kill(), s.command.Wait() }()
	m.sent(last)
	return s.peakMegabytes()
}

// BenchmarkTaskAgainstCodex has each take ten confined steps that append to a file.
func BenchmarkTaskAgainstCodex(b *testing.B) {
	binary, codex := built(b), nativeCodex(b)
	ourScript := taskScript(runs, says("finis"))
	theirScript := taskScript(func(command string) fakellm.Reply {
		const call = `{"type":"function_call","call_id":%q,"name":"exec_command","arguments":%q}`
		return codexEvents(fmt.Sprintf(call, "call"+command[len(command)-1:], `{"cmd":"`+command+`","login":false}`))
	}, codexEvents(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"finis"}]}`))

	for _, files := range []int{200, 200_000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			withOnlyLoopback(b)
			m := machineFor(b, binary)
			m.useGit()
			withTree(m, files)
			want.NoError(b, os.WriteFile(m.path("append"), []byte("#!/bin/sh\necho $1 >> log\n"), 0o700))
			m.sh("git init -q; git add .; git -c gc.auto=0 -c maintenance.auto=false commit -qm all")
			m.write(m.configPath(), m.read(m.configPath())+"protocol = 'responses'\n")
			codexHome := b.TempDir()
			m.env = append(m.env, "CODEX_HOME="+codexHome)
			m.write(codexHome+"/config.toml", fmt.Sprintf(codexConfig, m.server.URL))

			type contender struct {
				script                []fakellm.Reply
				argv                  []string
				megabytes, firstBytes float64
				samples
			}
			ours := &contender{script: ourScript, argv: []string{m.nacre, "do", "--yes", "append ten lines"}}
			theirs := &contender{script: theirScript, argv: []string{codex, "exec", "--sandbox", "workspace-write", "append ten lines"}}
			asInstalled := &contender{script: theirScript, argv: append([]string{need.Program(b, "codex")}, theirs.argv[1:]...)}
			for b.Loop() {
				for _, c := range []*contender{ours, theirs, asInstalled} {
					m.write("log", "")
					m.server.Script(c.script...)
					first := m.requests() + 1
					c.take(b, m.command(c.argv[0], c.argv[1:]...), "", false)
					want.Equal(b, strings.Count(m.read("log"), "\n"), taskSteps)
					c.firstBytes = float64(len(m.sent(first)))
				}
			}
			for _, c := range []*contender{ours, theirs} {
				c.megabytes = m.peakAfter(c.script[:taskSteps], c.argv)
			}
			compare(b, ours.wall, "codex", theirs.wall)
			b.ReportMetric(median(asInstalled.wall)/median(ours.wall), "x-with-launcher")
			b.ReportMetric(ours.megabytes, "nacre-MB")
			b.ReportMetric(theirs.megabytes, "codex-MB")
			b.ReportMetric(ours.firstBytes, "nacre-request-bytes")
			b.ReportMetric(theirs.firstBytes, "codex-request-bytes")
		})
	}
}
