package secret

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// surePlaces have a § where the structure leaves no doubt, so that a plain word is masked too.
var surePlaces = map[string][]string{
	"sibling fields": {
		"{\n  \"name\": \"DB_PASSWORD\",\n  \"slot\": false,\n  \"value\": \"§\"\n}",
		`[{"value":"§","name":"/prod/db/password"},{"value":"eu-west-1","name":"region"}]`,
		`[{"ParameterKey": "DBPassword", "ParameterValue": "§"}, {"ParameterKey": "Size", "ParameterValue": "big"}]`,
		"- value: plain\n  name: MODE\n- value: §\n  name: DB_PASSWORD\n- value: other\n  name: ZONE\n",
		"- name: DB_PASSWORD\n  value: §\n- name: API_KEY\n  valueFrom: {}\n- name: MODE\n  value: plain\n",
		"set {\n  name  = \"adminPassword\"\n  value = \"§\"\n}\n",
		"Name  : SmtpPassword\nValue : §\n\nName  : Host\nValue : mail\n",
		"put-parameter --name /db/password --type String --value §", "set --value '§' --name DbPassword",
		"ParameterKey=DBPassword,ParameterValue=§ ParameterKey=Size,ParameterValue=big",
		`{"sensitive": true, "type": "string", "value": "§"}`, `{"Type": "SecureString", "Value": "§"}`,
	},
	"nested fields": {
		`"db_password": {"type": "string", "value": "§"}`, "DBPassword:\n  Type: String\n  Default: §\nSize: big\n",
		"variable \"db_password\" {\n  type    = string\n  default = \"§\"\n}",
		`"passwords_old": 1, "password": ["§"]`,
	},
	"XML": {
		"<property>\n  <name>s3.secret.key</name>\n  <value>§</value>\n</property>",
		"<p><value>§</value><name>password</name></p><p><value>plain</value><name>mode</name></p>",
		`<meta-data a:name="com.x.API_KEY" a:value="§"/>`,
		`<add value="§" key="Password"/><add value="on" key="Log"/>`,
		`<Password type="text">§</Password>`, "<password>\n  §\n</password>", `<entry key="db.password">§</entry>`,
		"<key>APIKey</key>\n<string>§</string>", "<AdminPassword>\n  <Value>§</Value>\n</AdminPassword>",
		`<input type="password" value="§">`,
	},
	"the lines below": {
		"password:\n  §\nuser: ann\n", "password:\r\n  \"§\"\r\n", "api_key:\n  - §\n  - '§'\nuser: ann\n",
		"password: >-\n  §\nuser: ann\n", "const password =\n  '§';", "SECRET_KEY = (\n    \"§\"\n)",
		"password = \"\"\"\n§\n\"\"\"\n", "password = <<-EOT\n  §\n  EOT\n", "{\"password\":\n  \"§\"}",
	},
	"tables": {
		" id | password\n----+---------\n  1 | §\n  2 | §\n(2 rows)\n", " password\n----------\n §\n(1 row)\n",
		"+----+----------+\n| id | password |\n+----+----------+\n|  1 | § |\n+----+----------+\n",
		"| User | Password |\n|---|---|\n| ann | `§` |\n", "-[ RECORD 1 ]--\nname     | ann\npassword | §\n",
		"name,password,note\n\"Lee, Ann\",§,old\n", "id\tapi key\n1\t§\n", "\"User\";\"Password\"\n\"ann\";\"§\"\n",
		"Key       Value\n---       -----\nuser      ann\npassword  §\n", "│ NAME │ VALUE │\n│ DB_PASS │ § │\n",
		"INSERT INTO t (a, password) VALUES ('x', '§'),\n('y', '§');", "COPY t (a, password) FROM stdin;\nx\t§\n\\.\n",
	},
	"exports": {
		"\ufeffname,password\r\nann,§\r\n",
		"name,password,note\nann,§,\"one\n\ntwo\"\nbob,§,\n",
	},
	"arguments": {
		"args:\n  - --db-password\n  - §\n  - --verbose\n",
		"[\n  \"--password\",\n  \"§\"\n]",
		"keytool -storepass § -list", "smbclient //h/s -U ann%§",
		`["redis-cli", "-a", "§", "ping"]`, "ipmitool -U admin \\\n  -P § power on", "htpasswd -bc users ann §",
		"wpa_passphrase Home §", "rabbitmqctl add_user app §", "mysqladmin -u root password §", "sqlplus ann/§@db",
		"echo 'ann:§' | chpasswd", "echo § | sudo -S ls", "docker login --password-stdin <<< '§'",
		"ALTER USER 'a'@'h' IDENTIFIED WITH caching_sha2_password BY '§';",
	},
	"code": {
		"define( 'DB_PASSWORD', '§' );", `os.Setenv("DB_PASSWORD", "§")`, "props.put(\"mail.password\",\n  \"§\");",
		`get(url, auth=('ann', '§'))`, `smtp.login("ann", "§")`, `char password[32] = "§";`,
		"[\"password\"]=>\n  string(14) \"§\"", "    [password] => §\n", `~ password = "§" -> "§"`,
	},
	"directives": {"  auth_pass §\n", "storePassword '§'", "user ann\npassword §\n", "- **Password:** §\n"},
	"Kubernetes": {
		"data:\n  url: §\n  ca: §\nkind: Secret\nmetadata:\n  name: app\n",
		"kind: Secret\nstringData:\n  app.conf: |\n    §\n\n  other: \"§\"\n---\nkind: ConfigMap\ndata:\n  mode: plain\n",
		"items:\n- data:\n    mode: plain\n  kind: ConfigMap\n- data:\n    url: §\n  kind: Secret\nkind: List\n",
		`{"items":[{"data":{"mode":"plain"},"kind":"ConfigMap"},{"data":{"a":"§","b":"§"},"kind":"Secret"}]}`,
		"{\n  \"data\": {\n    \".dockerconfigjson\": \"§\"\n  },\n  \"kind\": \"Secret\"\n}",
		"data: {url: §}\ntype: Opaque\n",
	},
	"prompts and records": {
		"expect \"Password:\"\nsend \"§\\r\"\n", "child.expect('password:')\nchild.sendline('§')\n",
		"{User:ann Password:§ Port:1}", "map[password:§ user:ann]", "<key>Password</key>\n\t<string>§</string>",
		"-[ RECORD 1 ]--\nid       | 7\npassword | §\nowner    | ann\n", "d-i passwd/root-password password §\n",
		`password <- "§"`, `{"type": "random_password", "instances": [{"attributes": {"result": "§"}}]}`,
		`new PDO('mysql:host=db', 'ann', '§')`, `open("jdbc:h2:mem:a", user, "§")`, "[mail]:587 ann@example.com:§\n",
	},
	"tracked changes": {
		"password: [inserted by Ann Lee: §]", "password: [hidden: §]\n\nThe rest", "[inserted: password: §]",
		"DB_PASSWORD=[deleted by Ann: §][inserted by Bob: §]", "password: [deleted by Bob: [inserted by Ann: §]]",
		"[inserted by Ann: api_key]: [moved here by Ann: §]",
		"| User | Password |\n|---|---|\n| ann | [inserted by Ann: §] |\n",
	},
	"accounts": {"db.internal:5432:app:ann:§\n*:*:*:bob:§\r\n", `echo "db:5432:*:ann:§" >>.pgpass`},
	"escapes": {
		`{"log":"{\"body\":\"{\\\"password\\\":\\\"§\\\"}\"}"}`, `"\u0022password\u0022:\u0022§\u0022"`,
		`b'user: ann\npassword: §\nport: 1'`, "<a>{&quot;password&quot;:&quot;§&quot;}</a>",
		"&lt;password&gt;§&lt;/password&gt;",
		"q=%7B%22password%22%3A%22§%22%7D",
		"u=redis%253A%252F%252Fa%253A§%2540h",
		`{"a":"{\"kind\":\"Secret\",\"data\":{\"url\":\"§\"}}\n"}`,
	},
}

func TestSurePlaces(t *testing.T) {
	for kind, patterns := range surePlaces {
		t.Run(kind, func(t *testing.T) {
			for _, pattern := range patterns {
				for _, value := range []string{"letmein", "hunter2", drawn(seeded(2), alphanumeric, 40)} {
					checkMasks(t, pattern, value)
				}
			}
		})
	}
}

func TestASectionTellsASettingFromCode(t *testing.T) {
	for _, value := range []string{"my_word", "blue.horse", "myWord"} {
		checkMasks(t, "[client]\nuser = app\npassword = §\n", value)
		checkMasks(t, "[mysqld]\r\n; ours\r\nskip-networking\r\n\r\n  db_password = § # old\r\n", value)
		for _, above := range want.Each(t, []string{"", "[a, b]\n", "[Fact]\nvoid Test() {\n", "x = [\n"}) {
			code := value + " = read()\n" + above + "password = " + value + "\n"
			want.Equal(t, fresh(t).Mask(code), code)
		}
	}
}

// doubtfulPlaces may as well hold a word of code or prose, so the value's looks decide.
var doubtfulPlaces = []string{
	"username admin privilege 15 password 0 §", "nmcli dev wifi connect Home password § ifname wlan0",
	"stats auth admin:§", "The password is §.", "Password for the user elastic:\n§\n", "mqtt_sub -u ann -P § -t a",
	`password = env.get("X") or "§"`, `password := []byte("§")`, `connect(h, "ann", "§")`,
	`new Pool('shop', 'root', '§')`, `add_argument("--password", default="§")`, "USER  PASSWORD  AGE\nann   §   1d\n",
	"# client server secret\nann * §\n", `"ann" "§"`, `("X-Api-Key", "§")`, "> AUTH §", "db_password,§\n",
	"$ echo $DB_PASSWORD\n§\n", "The login for staging is ann / §.", "password => §\n", "USER ann\nPASS §\n",
	"radius-server key §\n", "crypto isakmp key § address 10.0.0.1", "ACL SETUSER ann on >§ ~*",
	"BUNDLE_GEMS__EXAMPLE__COM=ann:§\n", "tool secret create NAME --value '§'", "The password was reset.\nNew value: §\n",
	"<tr><td>DB_PASSWORD</td><td>§</td></tr>", `bcrypt.hash('§', 10)`,
}

func TestDoubtfulPlaces(t *testing.T) {
	for _, pattern := range want.Each(t, doubtfulPlaces) {
		for _, value := range []string{"hunter22", "Tr0ub4dor-3x", drawn(seeded(2), alphanumeric, 40)} {
			checkMasks(t, pattern, value)
		}
		for _, word := range want.Each(t, []string{"unchanged", "sha256", "NewPublicKey65"}) {
			text := strings.ReplaceAll(pattern, "§", word)
			want.Equal(t, fresh(t).Mask(text), text)
		}
	}
}

func TestValuesThatGiveThemselvesAway(t *testing.T) {
	digest := drawn(seeded(3), alphanumeric, 43)
	for pattern, values := range map[string][]string{
		"ann:§\n":                   {"$apr1$a1b2c3d4$" + digest[:22], "$2y$10$" + digest, "{SHA}" + digest, "rqXexS6ZhobKA"},
		"root:§:19700:0:99999:7:::": {"$6$saltsalt$" + digest, "$y$j9T$salt$" + digest},
		"./deploy prod § now":       {"Summer2024!", "Harbor21#kQ9", "Admin@123"},
		"db:\n  password: §\n":      {"plum tiger anchor 42"},
		"[b2]\nkey = §\n":           {digest},
		"secrets:\n  stripe: §\n  client_id: Ab3dEf7hIj9lMn2p\n": {digest},
		"UID=ann;PWD={§}":                        {"p;ss w0rd"},
		"curl -b 'sid=§' h":                      {digest},
		"Login: ann / §":                         {"Harbor21"},
		"https://h/a?b=1&signature=§":            {drawn(seeded(3), hexDigits, 40)},
		`The passphrase is "§".`:                 {"plum-tiger-anchor"},
		"    Key Content    : §\n":               {"harbor2121"},
		`<img src="https://h/a?sv=1&amp;sig=§">`: {digest + "%3D"},
		"Unseal Key 1: §":                        {digest},
		"DB_PASSWORD=§\n":                        {"$ecretiveOwl"},
	} {
		for _, value := range values {
			checkMasks(t, pattern, value)
		}
	}
}

func TestStructuresThatHoldNoSecret(t *testing.T) {
	for _, text := range want.Each(t, []string{
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password\n- name: A\n  value: b1c2\n",
		`[{"name":"password","type":"string"},{"name":"mode","value":"strict"}]`, `["username", "password", "email"]`,
		"password:\n  type: string\n  description: What the user types\n", "if not password:\n    return\n",
		"password:\nusername: ann\n", "| Name | Type |\n|---|---|\n| password | varchar(255) |\n",
		"| Secret | Use |\n|---|---|\n| NPM_TOKEN | publishing |\n", "NAME  TYPE  DATA\ndb-password  Opaque  1\n",
		"API_KEY\t2026-01-02T03:04:05Z\n",
		"type T struct {\n\tPassword  Secret\n\tName      Text\n}",
		"password:  12 bytes\n",
		"kind: ConfigMap\ndata:\n  mode: plain\n", "kind: Secret\ndata:\n  url: {{ .Values.url | b64enc }}\n",
		"root:x:0:0:root:/root:/bin/bash\n",
		"main.go:1234:case:default:next step\n",
		"image:Python3\nnginx:1.25-alpine\n",
		"docker run -u 1000:1000 -p 8080:80 app",
		"htpasswd -c users ann",
		"Use htpasswd to add a user",
		"date -u +%Y%m%d",
		`<label for="password">Password</label>`, "Pearson%27s test, That&#39;s it, Issue4339* p, Object12@1a2b3c4d",
		`"key": "9fceb02d0ae598e95dc970b74767f19372d61af8"`, `secret "db-creds" not found`,
		`"js-tokens": {"integrity": "sha512-RdJUflcE3cUzKiMqQgsCu06FPu9UdIJO0beYbPhHN4k"}`, "[0.506939723064332437]",
		"#define CKK_GENERIC_SECRET 0x00000010UL", "if the user allows non-ICE559 types", "update-passwd --verbose\n",
		`<a href="https://h/a?b=1&amp;key=9fceb02d0ae598e95dc970b74767f193&amp;c=%7B">`, `// "Proved Less64U$"`,
		`<meta name="y_key" content="4d4cb4ef1ad334cb">`, "PublicKeyToken=b77a5c561934e089",
		"arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-a1B2c3", `PROVIDER_KEY = 'fs.s3.cse.provider'`,
		"reset-password --client-id 3n4b5urk1ft4fl3mg5e62d9ado", `["docker", "login", "-p", password]`,
		`"password": "Password must have 8 characters"`, "password: [inserted by Ann: required]",
		"var paramStaticBearer CreateParamStaticBearer2\n", `Authorization: OAuth realm="photos"`, `"secret": "㊙"`,
		`def sign(private_key: "_DSAPrivateKey"):`, `serviceAccountKey = "service_account"`, "{text:!1,password:!0}",
		`[{"password":null},{"id":2}]`, "input[type=password]:active,input[type=text]:hover{", "keys like &ldquo;secret:1&rdquo;",
		`"mapsPublicApiKey":"344003a8d11c41d8800fbad8383fdc51"`, `h.Set("Authorization", "Bearer test-token")`,
		"| admin-auth tests | merged at `9fceb02d0ae598e95dc970b74767f19372d61af8` |",
		"'accesskey': ['Character']", "FUNC:__cxa_tm_cleanup@@CXXABI_TM_1\n",
	}) {
		want.Equal(t, fresh(t).Mask(text), text)
	}
}

func TestAStruckPasswordAndItsSuccessor(t *testing.T) {
	want.Equal(t, marked(fresh(t).Mask("password: ~~letmein~~ hunter2")), "password: § §")
}

func TestABinaryPatchIsNotText(t *testing.T) {
	const base85 = alphanumeric + "!#$%&()*+-;<=>?@^_`{|}~"
	random := seeded(4)
	var patch strings.Builder
	patch.WriteString("GIT binary patch\nliteral 1040000\n")
	for range 20_000 {
		patch.WriteString("z" + drawn(random, base85, 65) + "\n")
	}
	masked, isWhole := strings.CutPrefix(fresh(t).Mask(patch.String()+"\npassword=hunter2\n"), patch.String())
	if !isWhole || strings.Contains(masked, "hunter2") {
		t.Error("want the rows of the patch as they were, and the password after them masked")
	}
}

func TestSecretsAreTracedThroughManyLayers(t *testing.T) {
	random := seeded(5)
	var text, expected strings.Builder
	for text.Len() < 20*layerSize {
		password := drawn(random, alphanumeric, 24)
		line := `{"log":"{\"note\":\"` + drawn(random, hexDigits, 8) + `\",\"password\":\"§\"}\n"}` + "\n"
		text.WriteString(strings.ReplaceAll(line, "§", password))
		expected.WriteString(line)
	}
	want.Equal(t, marked(fresh(t).Mask(text.String())), expected.String())
}

func TestSharedSamples(t *testing.T) {
	want.Equal(t, missedSamples(t, need.Shared(t, "cases/secrets.jsonl")), nil)
}

// The places are model-labelled. The one that is missed has neither a name nor a form.
func TestOrdinaryPlaces(t *testing.T) {
	want.Equal(t, missedSamples(t, "testdata/places.jsonl"), []string{"caddy"})
}

// missedSamples returns the names of the samples in a file of whose secret some part is left.
func missedSamples(t *testing.T, path string) (missed []string) {
	data, err := os.ReadFile(path)
	want.NoError(t, err)
	random := seeded(7)
	for line := range strings.Lines(string(data)) {
		var sample struct{ Name, Text, Shape string }
		want.NoError(t, json.Unmarshal([]byte(line), &sample, json.MatchCaseInsensitiveNames(true)))
		alphabets := map[rune]string{'a': strings.ToLower(capitals), 'A': capitals, '0': "0123456789"}
		if isHex := len(sample.Shape) >= 32 && strings.Trim(sample.Shape, "0a-") == ""; isHex {
			alphabets['a'] = "abcdef"
		}
		value := strings.Map(func(r rune) rune {
			if alphabet := alphabets[r]; alphabet != "" {
				return rune(drawn(random, alphabet, 1)[0])
			}
			return r
		}, sample.Shape)
		masked := marked(fresh(t).Mask(strings.ReplaceAll(sample.Text, "{SECRET}", value)))
		if strings.Contains(masked, value[:5]) || strings.Contains(masked, lastOf(value, 5)) {
			t.Logf("%s: %q", sample.Name, masked)
			missed = append(missed, sample.Name)
		}
	}
	return missed
}

// The rules look around them a good deal, and must stay inside a text that ends anywhere.
func TestATextMayBeCutAnywhere(t *testing.T) {
	patterns := slices.Concat(settings, doubtfulPlaces)
	for _, more := range surePlaces {
		patterns = append(patterns, more...)
	}
	keyPath := t.TempDir() + "/key"
	for _, pattern := range want.Each(t, patterns) {
		text := strings.ReplaceAll(pattern, "§", "hunter22")
		for at := range len(text) {
			for _, part := range want.Each(t, []string{text[:at], text[at:]}) {
				masker := NewMasker(keyPath, true)
				want.Equal(t, revealed(masker, masker.Mask(part)), part)
			}
		}
	}
}
