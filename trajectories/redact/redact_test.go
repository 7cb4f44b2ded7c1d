package redact_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/router/trajectories/redact"
)

func ExampleString() {
	fmt.Println(redact.String("psql postgres://app:tr0ub4dor@db/shop fails since 3f9c2ab"))
	// Output: psql postgres://app:[REDACTED]@db/shop fails since 3f9c2ab
}

// Each secret is between « and ». All are made up, and those with a provider's
// prefix are in two parts so that scanners leave this file alone.
var secrets = []string{
	"use «sk-" + "ant-api03-madeUpMadeUpMadeUp» here",
	"«sk-" + "abcdefghij1234567890»",
	`"line\n«ghp` + `_aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa»"`,
	"clé:«AKIA" + "AAAABBBBCCCCDDDD».",
	"密钥是«xoxb" + "-1111-2222-abcdef»。",
	"old_«glpat" + "-abcdefghijklmnop»",
	"jwt «eyJ" + "hbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln».",
	"a «-----BEGIN RSA PRIVATE" + " KEY-----\nabc\ndef\n-----END RSA PRIVATE KEY-----» b",
	"«-----BEGIN OPENSSH PRIVATE" + " KEY-----\ncut sho»",
	"postgres://app:«p@ss/word»@db:5432/shop",
	"redis://:«swordfish»@cache",
	"https://«0123456789abcdef0123456789abcdef»@example.com/a.git",
	`curl -H "Authorization: Bearer «abcdefghijklmnop»" x`,
	`{"authorization": "Basic «dXNlcjpwYXNz»"}`,
	"Cookie: «sid=12345678; theme=dark»\nAccept: */*",
	"send bearer «abc123def456»",
	"X-Api-Key: «0123456789abcdef»",
	"DB_PASSWORD=«swordfish» make run",
	"export STRIPE_KEY='«two words»'",
	"PGPASSWORD=«a&b» psql",
	`{"clientSecret": "«plain»", "id": 3}`,
	`{\"password\":\"«plain»\"}`,
	`os.environ["API_TOKEN"] = "«plain»"`,
	"db:\n  password: «swordfish»\n  port: 1",
	"Server=x;Password=«swordfish»;Port=1",
	"GET /x?access_token=«abc»",
	"login --password «swordfish» --verbose",
	"login --token=«abc»",
	"mysql -u root -p«swordfish» shop",
	"mysql -u root -p«swordfish»",
	"sshpass -p «swordfish» ssh -p 22 host",
	"docker login -u me -p «swordfish»",
	"curl -u me:«swordfish» example.com",
	"my password is «hunter2», please log in",
	"my password is «swordfish» so use it",
	"the password for the db is «hunter2»",
	"<password>«swordfish»</password>",
	"CREATE USER app WITH PASSWORD '«swordfish»'",
	"api_key: «swordfish»\nport: 1",
	"The password is «swordfish».",
	"log in with password «Tr0ub4dor&3» please",
	"the api key is «0123456789abcdef0123456789abcdef»",
	"try «q7Zp2LmX9vRt4KwB8nYc3HdF6sJg» now",
	"«wJ4lrXU/nFEM7+K7MDxNG/bPxRf1CYq9TzLkW2vB»",
	"?q=use%20«sk-" + "ant-api03-madeUpMadeUpMadeUp»",
	"user=bob pass=«x»",
	"user: bob, pass: «hunter22»",
	`{"pass": "«swordfish»"}`,
	"login --pass «swordfish»",
	"CREATE USER app IDENTIFIED BY '«sword fish»';",
	"alter user app identified with mysql_native_password by '«swordfish»'",
	"ALTER USER app IDENTIFIED BY «tiger»;",
	"my password is «correct horse»",
	"my password is «red horse battery staple» so log in",
	"The passphrase is «correct horse battery staple».",
	"mon mot de passe est «espadon», merci",
	"mon mot de passe est «cheval écurie batterie agrafe» pour la base",
	"mein Passwort ist «grünes Pferd».",
	"la contraseña es «caballo batería grapa 7» y no funciona",
	"мой пароль — «лошадь батарея скрепка», зайди",
	"Mot de passe : «hunter2» pour la base",
	"das Datenbankpasswort lautet «Schwertfisch».",
	"Passwort=«x»",
	"mi contraseña es «hunter2» y no funciona",
	"a senha é '«peixe espada»'",
	"我的密码是«swordfish»，请登录",
	"密码：«123456»",
	"パスワードは«hunter2»です",
	"пароль «hunter2»",
	"use key «0123456789abcdef0123456789abcdef» for it",
	"here is the key for the staging account:\n«0123456789abcdef0123456789abcdef»",
	"wallet key «0x0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef»",
	"my token, «3f9c2ab7d1e04c5f8a6b9d0e1f2a3b4c5d6e7f80»",
	"DB_PASSWORD=«ab;cd'ef\\gh» make",
	"Server=x;Password=«sword fish»;User Id=app",
	`password = "«sword\"fish»"`,
	"db:\n  password: «correct horse battery» # old\n",
	"TOKEN_FOR_CI=«a1b2c3d4»",
	"sqlplus scott/«tiger»@db",
	"log in with admin / «swordfish»",
	"card «4111 1111 1111 1111» 12/30",
	"«5555-5555-5555-4444»",
	`{"pan": "«378282246310005»"}`,
	"cvv: «123»",
	"username: bob pass: «swordfish»",
	"name | value\n--|--\npassword | «swordfish»",
	"unheard-of auth init -t «q7Zp2LmX9vRt»",
	"mc alias set local http://localhost:9000 minio «q7Zp2LmX9vRt»",
	"my PIN is «4821».",
}

var harmless = []string{
	"--- PASS: TestHTTP2 (0.1s)\npass=12 fail=0 bypass=on; make the tests pass: test_http2",
	"rows are identified by 'id'; create a user identified by email",
	"my password is correct but login fails; my password is stored somewhere",
	"the password is case sensitive. The password is too short. The password is sent twice on login",
	"le mot de passe est incorrect. Le test passe : test_v2_ok",
	"the password was last changed yesterday; my password is broken after the update",
	"das Passwort ist falsch, la contraseña es incorrecta, la contraseña es demasiado corta",
	"le mot de passe est stocké quelque part; le mot de passe est trop court; le mot de passe est vide ici",
	"das Passwort ist nicht mehr gültig. La contraseña es guardada dos veces. Пароль — слишком короткий",
	"修复密码重置页面，密码是错误的",
	"the token refresh broke in 3f9c2ab7d1e04c5f8a6b9d0e1f2a3b4c5d6e7f80",
	"the key file has md5 0123456789abcdef0123456789abcdef",
	"",
	"revert 3f9c2ab7d1e04c5f8a6b9d0e1f2a3b4c5d6e7f80",
	"session 6f1e2d3c-4b5a-4978-8a9b-0c1d2e3f4a5b.jsonl",
	"/home/me/.cache/go-build/3f/3f9c2ab7d1e04c5f8a6b9d0e1f2a3b4c5d6e7f80-d",
	"src/main/java/com/example/OAuth2ClientV2Factory.java",
	"TestParseHTTP2FrameWithInvalidUTF8 and useS3BucketForE2ETestsInCI",
	"migrations/20240102150405_add_user_id_to_api_keys.sql",
	"us.anthropic.claude-opus-4-5-20251101-v1:0 on x86_64-unknown-linux-gnu",
	"task-runner, sk-learn-compatible-estimators and npm_config_registry",
	"http://localhost:8080/users/@me ssh://git@example.com/a.git",
	"postgres://app:$DB_PASSWORD@db TOKEN=${TOKEN} API_KEY=<your-key>",
	"my password is still wrong; token: refactoring\napi_key = userToken",
	"auth: fix the token refresh",
	"token: add expiry; max_tokens=4096; key=value",
	"the password is wrong. The password is hashed, the token is expired",
	"fix the password reset and Bearer authentication",
	"password := os.Getenv(name); token = cfg.Token",
	"type User { password: string }\npassword: string\n",
	"mkdir -p build && git push -u origin main && docker run -u 1:1 -p 80:80 x",
	"login --password-stdin --token $TOKEN",
	"-----BEGIN CERTIFICATE-----",
	"uses: actions/checkout@v4; go get github.com/pkg/errors@latest; npm i @types/node@next; img/logo@2x.png",
	"FROM node:22@sha256:abcdef; mailto:bob@example.com; git@example.com:shop/api.git; owner/repo@main",
	"cart.go:1234:5:error:undefined, fe80:1234:abcd:ef01:1, 10:30:00, arn:aws:iam::123456789012:role/x",
	"4111 1111 1111 1112, 1767225600000, 20260102150405, 0.4111111111111111",
	"PWD=/home/dev/shop OLDPWD=/tmp; gpio pin 13; pin 1.22.3",
	`fields = ["password", "email"]; parser.add_argument("--password", "-p")`,
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n- name: PORT\n  value: 5432",
	"| `password` | string | yes | The user's password |",
	"log in with Google / GitHub; the login page is in src/login2.tsx; sign in with email and OAuth2",
	"docker run --name mongo -p 27017:27017 mongo; journalctl -u nginx -p err; mysql -u root -p shop",
	"echo $TOKEN | docker login --password-stdin; echo done | tee log; echo a1b2c3 | grep secret",
	"kind: ConfigMap\ndata:\n  level: debug",
	"hash the password with Argon2id or PBKDF2WithHmacSHA256, as in TestLogin3 and 3f9c2ab",
	"the token count of claude-opus-4-5 is off in parseV2Usage; password reset in fix/reset-2 for ENG-1234",
	"ID: 180431de\n--- PASS: TestE2E_Commit (0.1s)",
	"cat password | base64 -d\necho $X | grep token | sha256sum",
	"vault login fails on error404x; vault login -method=oidc role=dev2; docker login registry2.example.com",
	"fix login: OAuth2Client; the secret set in CI has DEBUG=1; id: 3 p: 0.05",
}

func TestSecrets(t *testing.T) {
	for _, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := redact.String(before+secret+after), before+redact.Mask+after; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestHarmlessTextIsKeptAndNotCopied(t *testing.T) {
	for _, s := range harmless {
		if got := redact.String(s); got != s {
			t.Errorf("got  %q\nwant %q", got, s)
		} else if n := testing.AllocsPerRun(1, func() { redact.String(s) }); n > 0 {
			t.Errorf("%q: %v allocations", s, n)
		}
	}
}

func TestRandomTokensAreFound(t *testing.T) {
	const trials = 2000
	source := rand.NewChaCha8([32]byte{})
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		missed := 0
		for range trials {
			var key [30]byte
			_, _ = source.Read(key[:])
			if !strings.Contains(redact.String(encoding.EncodeToString(key[:])), redact.Mask) {
				missed++
			}
		}
		t.Logf("missed %d of %d", missed, trials)
		if missed > trials/100 {
			t.Errorf("missed %d of %d tokens of 40 characters", missed, trials)
		}
	}
}

func FuzzString(f *testing.F) {
	for _, s := range examples() {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		once := redact.String(s)
		if twice := redact.String(once); twice != once {
			t.Errorf("once %q, twice %q", once, twice)
		}
		const key = "sk-" + "ant-api03-madeUpMadeUpMadeUp"
		if got := redact.String(s + " " + key + " " + s); strings.Contains(got, " "+key) {
			t.Errorf("the key is still in %q", got)
		}
	})
}

func BenchmarkString(b *testing.B) {
	for _, unit := range []struct{ name, text string }{
		{"prose", "Why does the login test in internal/auth/session_test.go fail when the cache is cold? "},
		{"secrets", "PASSWORD=swordfish "},
		{"names", "password "},
		{"urls", "a://"},
		{"prefixes", "sk-"},
		{"options", "-p "},
		{"path", "a/"},
		{"records", `"password" `},
		{"values", "value: a "},
		{"tables", "a,password\n"},
		{"cells", "|password"},
		{"blocks", " password: |\n"},
		{"manifests", "kind: Secret\ndata: {"},
		{"pipes", "echo a |"},
		{"logins", "login "},
		{"hosts", "a@"},
		{"colons", "a:"},
		{"digits", "4111 "},
	} {
		b.Run(unit.name, func(b *testing.B) {
			s := strings.Repeat(unit.text, 1<<18/len(unit.text))
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				redact.String(s)
			}
		})
	}
}
