//go:build unix

package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestColouredInputIsMaskedWhereverItComesIn(t *testing.T) {
	const coloured = "DB_\x1b[01;31m\x1b[KPASS\x1b[m\x1b[KWORD=open\x1b[1msesame\x1b[m\n"
	m := newMachine(t, says("ok"), says("ok"), offers("cat found"), says("ok"))
	m.write("found", coloured)
	want.Contains(t, m.pipe(strings.NewReader(coloured), "explain").stderr, "masked 1 secret")
	want.Contains(t, m.run("-f", "found", "explain").stderr, "masked 1 secret")
	s := m.chat().say("show it")
	s.press("/run\r").answer(runIt, "y").then("masked 1 secret")
	s.say("and now", "ok").leave()
	want.Lacks(t, m.sent(1)+m.sent(2)+m.sent(4)+m.stored(), "sesame")
}

func TestPipedFilesWithoutNamesAreMasked(t *testing.T) {
	m := newMachine(t, says("ok"))
	for n, file := range want.Each(t, []string{
		"db.internal:5432:shop:app:opensesame\n",
		"machine h login ann password opensesame\n",
		"apiVersion: v1\nstringData:\n  url: opensesame\nkind: Secret\n",
		"<?php define( 'DB_PASSWORD', 'opensesame' );\n",
	}) {
		want.Contains(t, m.pipe(strings.NewReader(file), "explain").stderr, "masked 1 secret")
		want.Lacks(t, m.sent(n+1)+m.stored(), "opensesame")
	}
}

func TestAValueIsStillMaskedWhenTheConversationIsContinued(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.pipe(strings.NewReader(dotEnv), "--log-file", "log", "explain")
	m.run("-c", "thanks")
	want.Contains(t, m.run("-c", "is "+dbPassword+" strong").stderr, "masked 1 secret")
	m.pipe(strings.NewReader("login failed for app/"+dbPassword+"\n"), "-c", "why")
	lacksDotEnv(t, m.sent(3)+m.sent(4)+m.stored())
	want.Lacks(t, m.read("log"), "fingerprints")
}

func TestAnEncodedVariableIsMaskedInACommandsOutput(t *testing.T) {
	const value = "correct-horse-battery"
	m := newMachine(t, offers(`printf %s "$DEPLOY_TOKEN" | base64; echo "$DEPLOY_TOKEN" | od -An -tx1`), says("ok"))
	m.env = append(m.env, "DEPLOY_TOKEN="+value)
	s := m.chat().say("encode it")
	s.press("/run\r").answer(runIt, "y").then("masked 2 secrets")
	s.say("and now", "ok").leave()
	want.Lacks(t, m.sent(2)+m.stored(), base64.StdEncoding.EncodeToString([]byte(value))[:12], "63 6f 72 72")
}

func TestATrackedChangeToAPasswordIsMasked(t *testing.T) {
	var docx bytes.Buffer
	archive := zip.NewWriter(&docx)
	body, err := archive.Create("word/document.xml")
	want.NoError(t, err)
	_, err = io.WriteString(body, `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">`+
		`<w:body><w:p><w:r><w:t xml:space="preserve">password: </w:t></w:r>`+
		`<w:del w:author="Ann"><w:r><w:delText>letmein</w:delText></w:r></w:del>`+
		`<w:ins w:author="Ann"><w:r><w:t>opensesame</w:t></w:r></w:ins></w:p></w:body></w:document>`)
	want.NoError(t, err)
	want.NoError(t, archive.Close())
	m := newMachine(t, says("ok"))
	m.write("access.docx", docx.String())
	want.Contains(t, m.run("-f", "access.docx", "explain").stderr, "masked 2 secrets")
	want.Contains(t, m.sent(1), "[inserted by Ann: NACRE_SECRET_")
	want.Lacks(t, m.sent(1)+m.stored(), "letmein", "opensesame")
}
