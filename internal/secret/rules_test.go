package secret

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

const (
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumeric = capitals + "abcdefghijklmnopqrstuvwxyz0123456789"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func drawn(random *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// fresh returns a Masker that knows nothing and writes nothing.
func fresh(t testing.TB) *Masker { return NewMasker(filepath.Join(t.TempDir(), "key"), true) }

// marked returns masked text with § for each placeholder.
func marked(masked string) string {
	for _, placeholder := range Placeholders(masked) {
		masked = strings.ReplaceAll(masked, placeholder, "§")
	}
	return masked
}

// checkMasks masks pattern with value for each §, and expects a placeholder in just those places.
func checkMasks(t *testing.T, pattern, value string) {
	t.Helper()
	masker, text := fresh(t), strings.ReplaceAll(pattern, "§", value)
	masked := masker.Mask(text)
	if marked(masked) != pattern || masker.Restore(withoutColour(masked)) != withoutColour(text) {
		t.Errorf("%q\nmasked as   %q\nrestored as %q", text, marked(masked), masker.Restore(masked))
	}
}

// token returns a made-up token of format f, and the part of it that is no secret.
func token(random *rand.Rand, f format) (public, value string) {
	alphabet := strings.Map(func(r rune) rune {
		if f.body.has(byte(r)) {
			return r
		}
		return -1
	}, alphanumeric)
	body := drawn(random, alphabet, max(f.least, min(f.most, 40)))
	switch {
	case f.prefix == telegramPrefix:
		return "123456789:", "AA" + body
	case f.public:
		return "https://" + f.prefix, body
	}
	return "", f.prefix + body
}

func jwt(random *rand.Rand) string {
	return jwtPrefix + drawn(random, alphanumeric, 30) + "." + jwtPrefix + drawn(random, alphanumeric, 50) + "." + drawn(random, alphanumeric, 43)
}

func TestTokens(t *testing.T) {
	random := seeded(1)
	for _, around := range []string{"§", "use §.", `{"a":"x\n§"}`, "-§\r\n", "\x1b[1;32m§\x1b[0m", "(§)"} {
		for _, f := range formats {
			public, value := token(random, f)
			checkMasks(t, strings.Replace(around, "§", public+"§", 1), value)
		}
		checkMasks(t, around, jwt(random))
	}
}

// settings have a § where a secret stands, however weak it is.
var settings = []string{
	"DB_PASSWORD=§", "DB_PASS=§\r\nPORT=5432\r\n", "export API_KEY=§", "export API_TOKEN=\"§\"", "PGPASSWORD=§ psql -h db", "PGPASSWORD=§ psql shop", "JWT_SECRET='§' # rotate",
	"\ufeffSECRET_KEY=§", "+MYSQL_PWD=§", ".env:3:SMTP_PASSWORD=§", "    - POSTGRES_PASSWORD=§\n", `["A=1","DB_PASSWORD=§"]`, `"A=1\nDB_PASSWORD=§\nB=2"`,
	"docker run -e DB_PASSWORD=§ app", "Run `PGPASSWORD=§ psql`.", "ENV DB_PASSWORD §", `$env:API_KEY = "§"`, "password=§", "spring.datasource.password=§",
	"[db]\npassword = §\n", "aws_secret_access_key = §", `client-secret = "§"`, "  password: §\n", "  - apiKey: '§'", "db_password: § # old", "password: |\n  §\nnext: 1",
	"- name: DB_PASSWORD\n  value: §\n", `{"name": "DB_PASSWORD", "value": "§"}`, `{"user":"a","password":"§","url":"https://h/"}`, `{"url":"https://h/x","clientSecret":"§"}`,
	`"{\"password\": \"§\"}"`, "<password>§</password>", "<db:Password><![CDATA[§]]></db:Password>", `<add key="ApiKey" value="§"/>`, `<Resource password="§" />`,
	"machine h login me password §\n", "machine h\n  login me\n  password §\n", "//registry.npmjs.org/:_authToken=§", "requirepass §",
	"Server=db;User Id=sa;Password=§;Encrypt=true", "Driver=x;Uid=sa;Pwd=§;", "host=db password=§ dbname=x", "jdbc:sqlserver://db;password=§;a=b",
	"login --password=§ now", "login --token § now", "mysql -u root -p§ shop", "curl -u me:§ https://h/", "ALTER ROLE a PASSWORD '§';",
	"postgres://app:§@db.internal:5432/x", "redis://:§@cache", `URL="amqp://me:§@mq"`, "app:§@tcp(db:3306)/x", "https://h/in?user=a&password=§&b=1",
	`password := "§"`, `'password' => '§',`, `define('DB_PASSWORD', '§');`, `config["password"] = "§"`, `password: str = "§"`, `connect(password="§")`,
	"PW: ${X_PASSWORD:-§}", "password: &pw §\n", "password: !!str §\n", "{name: API_TOKEN, value: \"§\"}", `["mysqladmin","-p§"]`, `["login", "--password", "§"]`,
	"curl -su me:§ h", "curl -ume:§ h", "curl --user me:§ h", "sshpass -p § scp -p notes h:", "sshpass -p'§' ssh -p 2222 h", "docker login -u me -p § h", "redis-cli -a § ping",
	"zip -P § a.zip f", "aws configure set aws_secret_access_key §", "npm config set //h/:_authToken §", "git config --global sendemail.smtpPassword §", "set -Ux API_TOKEN §",
	"CREATE USER a IDENTIFIED BY '§';", "create user a with password '§';", `os.getenv("API_KEY", "§")`, `process.env.API_KEY || "§"`, `#define API_KEY "§"`, "API_KEY := §\n",
	`var password string = "§"`, `let api_key: &str = "§";`, `source.setPassword("§");`, `<string name="api_key">§</string>`,
	"Authorization: Bearer §", `curl -H "authorization: Basic §" h`, `{"Authorization": "token §"}`,
}

func TestSettings(t *testing.T) {
	for _, pattern := range settings {
		for _, value := range []string{"letmein", "hunter2", "Tr0ub4dor-3x", drawn(seeded(2), alphanumeric, 40)} {
			checkMasks(t, pattern, value)
		}
	}
}

func TestValuesThatNeedTheirForm(t *testing.T) {
	for _, pattern := range []string{
		"token: §", "STRIPE_KEY=§", "TOKEN_FOR_CI=§", "SECRET_KEY_BASE=§", `{"auth": "§"}`, "client-key-data: §", "https://h/v1?key=§&q=1", "https://h/b?sv=1&sig=§",
		"Cookie: theme=dark; sid=§", "Set-Cookie: id=§; Domain=www.example.com", "x-api-key: §", "sent Bearer § to it", "Authorization: §", "https://§@h/repo.git",
		"Endpoint=sb://h/;SharedAccessKey=§", "the password: § was refused", `"apiKeys": ["§", "§"]`,
	} {
		checkMasks(t, pattern, drawn(seeded(3), alphanumeric, 32))
	}
	for pattern, values := range map[string][]string{
		`PASSWORD="§"`:           {"correct horse battery", `a\"b'c #1`, "password", "pässwörd", "$2b$12$abcdefgh"},
		"PASSWORD=§\n":           {"p@ss;w&rd#1", "it's-1", "my dog has fleas", "abcd efgh ijkl mnop", "/Zq10abc+def/ghi=", "%Zq32abc%", "abc(12", "123456", "/K7MDENG+bPxRfiCYzQ", "dGVzdA==", "$uper$ecret1", "%abc123def", "x8(kL2)", "a#{9Zq!7", "b#VzSV&vw=jMUioD", "(YqFzN$DMYeW7cRf", "=p5!c#r(8k_)BGb2"},
		"  password: §\r\n":      {"s3cr3t!", "abcd efgh ijkl mnop", "super_secret_value", "123456", "SuperSecret", "mySecret123", "s3cretPassword", "P@ssw0rd", "!Summer2024", "aB3(x9!k"},
		"STRIPE_KEY=§":           {"plainlettersonly"},
		"token=§":                {"abcdefghij"},
		"api_token: §":           {"123e4567-e89b-12d3-a456-426614174000"},
		"A=1;Password=§;B=2":     {"two words"},
		"mysql://root:§@db/shop": {"p@ss", "a/b+c=", "p%40ss", "pa#ss", "p@s#s", "pass"},
	} {
		for _, value := range values {
			checkMasks(t, pattern, value)
		}
	}
}

var harmless = []string{
	"commit 9fceb02d0ae598e95dc970b74767f19372d61af8", "id: 123e4567-e89b-12d3-a456-426614174000", "cache_key: 9fceb02d0ae598e95dc970b74767f19372d61af8",
	"golang.org/x/oauth2 v0.1.0 h1:isLCZuhj4v+tYv7eskaN4v/TM+A1begWWgyVJDdl1+Y=", `"js-tokens": "^4.0.0",`, `"registry-auth-token": "^5.0.1",`, `"@octokit/auth-token": "4.0.0-beta.1"`,
	`"parse-passwd": "^1.0.0"`, "parse-passwd: 1.0.0", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl me", "PUBLIC_KEY=AAAAC3NzaC1lZDI1NTE5AAAAIOMq",
	"API_KEY=$TOKEN", `PASSWORD="${DB_PASSWORD:-}"`, "token: ${{ secrets.X }}", "PASSWORD=$(cat f)", "TOKEN=%TOKEN%", "password: '{{ vault_pw }}'", `password = os.getenv("X")`,
	`password = request.form["password"]`, "token: string", "password: SecretStr", "password: Optional[str] = None", "max_tokens=4096", "key=value", "PWD=/home/me", "OLDPWD=/tmp/a1b2",
	"SSH_AUTH_SOCK=/tmp/ssh-Xa81/agent.12", "TOKEN_FILE=/run/token", "API_KEY=<your-key>", "API_KEY=your-api-key-here", "password: ****", "PASSWORD=", "PASSWORD=\nHOST=db",
	"Password: required", "Enter password: again please", "    password: the user's password", "connect(password=password)", "    password=self.password,", "\tPassword: cfg.Password,",
	"    self.password = password", "self.secret = secret", "pass = pass+1", "password: *alias", "  secret: base64Secret\n", "secret = oauth2_client_secret", "const apiKey = process.env.API_KEY;", `if password == "abc123" {`, `print("Password: " + name + "!")`, `"password": "Enter your password"`,
	`KeyEnv = "OPENAI_API_KEY"`, `TOKEN_VAR = "GITHUB_TOKEN"`, `token = "identifier"`, "--- PASS: TestSha256 (0.00s)", "use the --password option", "--token TOKEN", "docker login --password-stdin",
	"postgres://app:${PW}@db/x", "https://h:8080/a@b", "ssh://git@github.com:22/x", "postgres://%s:%s@%s", "Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "the bearer of bad news",
	"mysql -u root -p shop", "docker run --name mysql -p3306:3306 x", "docker login -p $PASSWORD", "mongosh -u a -p --quiet", `getPassword("database")`, "setPassword(value)",
	`os.getenv("API_KEY", "")`, "process.env.API_KEY || fallback", "git config credential.helper store", "#define MAX_PASSWORD 64", "#define TOKEN_KEY 1024", "API_KEY := $(shell cat key)",
	"var password string = input", "ls -a notes; curl -sS h", "identified by 'name' or",
	"sk-learn-is-a-library-for-python", "task-0123456789abcdef0123456789", "ghp_" + strings.Repeat("x", 36), "author: Jane2Doe1990", "bypass=strict1", "mkdir -p a1b2c3d4", "credentials: 'include'",
}

func TestWhatIsLeftAlone(t *testing.T) {
	certificate := "-----BEGIN CERTIFICATE-----\n" + strings.Join(keyLines(seeded(4)), "\n") + "\n-----END CERTIFICATE-----"
	mention := "It begins with " + armour("BEGIN RSA") + " and ends with " + armour("END RSA") + "."
	for _, text := range want.Each(t, append([]string{certificate, mention}, harmless...)) {
		want.Equal(t, fresh(t).Mask(text), text)
	}
}

func armour(label string) string { return "-----" + label + " " + privateKeyLabel + "-----" }

func keyLines(random *rand.Rand) (lines []string) {
	for range 5 {
		lines = append(lines, drawn(random, alphanumeric+"+/", 64))
	}
	return append(lines, drawn(random, capitals, 10)+"==")
}

func privateKey(random *rand.Rand, between string) string {
	return armour("BEGIN EC") + between + strings.Join(keyLines(random), between) + between + armour("END EC")
}

func TestPrivateKeys(t *testing.T) {
	lines := keyLines(seeded(5))
	for _, between := range want.Each(t, []string{"\n", "\r\n", `\n`, `\\n`, " ", "\n    ", "\n+", "\n-", "\n> ", "\nkeys/id.pem:12:", "\\n\" +\n\t\""}) {
		body := between + strings.Join(lines, between) + between
		for _, key := range want.Each(t, []string{
			armour("BEGIN OPENSSH") + body + armour("END OPENSSH"),
			armour("BEGIN RSA") + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n" + body + armour("END RSA"),
			strings.ReplaceAll(armour("BEGIN PGP")+"\n"+body+"=aB3d\n"+armour("END PGP"), "KEY-", "KEY BLOCK-"),
			puttyLabel + "6" + body + "Private-MAC: " + drawn(seeded(6), hexDigits, 64),
			armour("BEGIN") + body,
			body + armour("END"),
		}) {
			masker, text := fresh(t), "Before it.\n"+key+"\n\nAfter it."
			masked := masker.Mask(text)
			want.Lacks(t, masked, lines...)
			want.Contains(t, masked, "Before it.", "After it.")
			want.Equal(t, len(Placeholders(masked)), 1)
			want.Equal(t, masker.Restore(masked), text)
		}
	}
}
