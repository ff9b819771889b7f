package cite

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/want"
)

func said(text string) message.Message {
	return message.Message{Role: message.Assistant, Parts: []message.Part{message.Text(text)}}
}

func TestWhatAnAnswerRestsOn(t *testing.T) {
	var ledger Ledger
	read := func(address, title, requested string) message.Message {
		m := message.FromTools(message.Result{Sources: []message.Source{ledger.Number(message.Source{URL: address, Title: title, Requested: requested})}})
		ledger.Note(m)
		return m
	}
	want.Equal(t, ledger.Check([]message.Message{said("Take items[3].")}, false).Footer(), "")
	read("https://a.example/old", "Old", "")
	read("https://a.example/unused", "Unused", "")
	turn := []message.Message{
		read("https://www.b.example/Go_(game)", "Go [x](https://evil.example)\n# now", "http://b.example/go"), read("https://www.b.example/Go_(game)#rules", "Again", ""),
		said("So[1, 3][9], in [2027]; see [it](https://b.example/go), (https://b.example/Go_(game)) and **https://c.example/x?y=1**.\n" +
			"Not x[8], my_list[8], `[7] https://d.example` or\n```\ncurl https://e.example [6]\n```\nbut 【5】."),
	}
	want.Equal(t, ledger.Check(turn, false).Footer(), "Sources:\n\n- [1] Old <https://a.example/old>\n- [3] Go x (https evil.example) # now <https://www.b.example/Go_(game)>"+
		"\n\nNot fetched, so unverified:\n\n- [9]\n- <https://c.example/x?y=1>\n- [5]")
}

func TestWhichAddressesMayCarryData(t *testing.T) {
	for name, local := range map[string]message.Message{
		"an attachment":  message.FromUser("", message.Text("data").Labelled("file")),
		"output":         {Role: message.User, Local: true},
		"a private tool": message.FromTools(message.Result{Local: true}),
	} {
		t.Run(name, func(t *testing.T) {
			var ledger Ledger
			ledger.Note(message.FromUser("read Typed.example/a, please"), said("https://said.example"),
				message.FromTools(message.Result{Text: "cannot fetch https://echoed.example", Links: []string{"https://page.example/next?p=2"}}))
			want.Equal(t, ledger.MayCarryData("https://any.example/?q=1"), false)
			ledger.Note(local)
			for address, may := range map[string]bool{
				"https://typed.example/a": false, "typed.example/a/": false, "https://page.example/next?p=2#top": false,
				"https://typed.example/a?data": true, "https://typed.example/A": true, "https://data.typed.example/a": true, "https://data@typed.example/a": true,
				"https://page.example/next?p=3": true, "https://said.example": true, "https://echoed.example": true, "": true,
				"https://typed.example/%61": true, "https://typed.example/a?u=://": true,
			} {
				if ledger.MayCarryData(address) != may {
					t.Errorf("%q: want %v", address, may)
				}
			}
		})
	}
}

func TestCitationsAndLinksAsTheyAreWritten(t *testing.T) {
	var ledger Ledger
	for _, address := range []string{"https://go.dev/doc/", "https://zh.example/wiki/%E5%8C%97%E4%BA%AC", "https://c.example/a?x[0]=1"} {
		ledger.Number(message.Source{URL: address})
	}
	for text, expected := range map[string]string{
		"https://go.dev/doc/を参照。": "1", "https://go.dev/doc에서": "1", "«https://go.dev/doc»": "1", "https://go.dev/doc—it says": "1",
		"|https://go.dev/doc|x|": "1", "见 https://zh.example/wiki/北京。": "2", "https://zh.example/wiki/上海": "https://zh.example/wiki/上海",
		"https://go.dev/doc[2][9].": "1 2 [9]", "[a](https://go.dev/doc)[9]": "1 [9]", "https://c.example/a?x[0]=1": "3", "www.made.example/x.": "www.made.example/x",
		"[1-3]": "1 2 3", "[1、2]": "1 2", "［3］": "3", "【2†L10-L14】": "2", "[Source 1, Source 9]": "1 [9]", "in [1-100]": "",
		"cette année[1], el país[9]": "1 [9]", "_so_[2]": "2", "x[9] and (a_b[9])": "",
		"1. ```sh\n   echo [9]\n   ```\nSo [1].": "1", "````\n```\n[9]\n```\n````\nSo [2].": "2",
	} {
		backing := ledger.Check([]message.Message{said(text)}, false)
		var found []string
		for _, source := range backing.Sources {
			found = append(found, fmt.Sprint(source.Number))
		}
		if got := strings.Join(append(found, backing.Unfetched...), " "); got != expected {
			t.Errorf("%s: got %q, want %q", text, got, expected)
		}
	}
	want.Equal(t, new(Ledger).Check([]message.Message{said("Open http://localhost:3000.")}, false).Footer(), "")
}

func TestAStoredAnswerKeepsItsWarnings(t *testing.T) {
	history := []message.Message{message.FromUser("go"), said(""), message.FromTools(message.Result{Failed: true}), said("See https://made.example")}
	want.Contains(t, Footers(history)[3], "unverified")
}
