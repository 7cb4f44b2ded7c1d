package redact_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/trajectories/redact"
)

// formats give a value to a name. NAME stands for the one and VALUE for the other.
var formats = []string{
	"NAME=VALUE",
	"export NAME='VALUE' && make",
	"NAME = VALUE\r\nport = 1",
	"db:\n  NAME: VALUE\n  port: 1",
	"spring.datasource.NAME: VALUE",
	"NAME: |\n  VALUE\nport: 1",
	"db:\r\n  NAME: >-\r\n    VALUE\r\n  port: 1",
	"NAME:\n  VALUE\nport: 1",
	"NAME:\n  Type: String\n  Default: VALUE\nport: 1",
	"env:\n  - name: NAME\n    value: VALUE\n  - name: PORT\n    value: 1",
	"- value: \"VALUE\"\n  name: NAME\n- value: 1\n  name: PORT",
	`[{"name": "PORT", "value": "1"}, {"name": "NAME", "value": "VALUE"}]`,
	`[{"value": "1", "key": "PORT"}, {"value": "VALUE", "key": "NAME"}]`,
	`{\"name\":\"NAME\",\"type\":\"text\",\"value\":\"VALUE\"}`,
	`{"ParameterKey": "NAME", "ParameterValue": "VALUE"}`,
	`{"NAME": {"value": "VALUE"}}`,
	`<add key="NAME" value="VALUE"/><add key="port" value="1"/>`,
	"<property>\n <name>db.NAME</name>\n <value>VALUE</value>\n</property>",
	`<entry key="NAME">VALUE</entry>`,
	"<param-name>NAME</param-name><param-value>VALUE</param-value>",
	`settings set "Db:NAME" "VALUE"`,
	"<key>NAME</key>\n<string>VALUE</string>",
	"<ns:NAME>VALUE</ns:NAME>",
	"<NAME><![CDATA[VALUE]]></NAME>",
	"variable \"NAME\" {\n  type = string\n\n  description = \"of the shop\"\n  default = \"VALUE\"\n}",
	"define( 'NAME', 'VALUE' );",
	`System.setProperty("db.NAME", "VALUE")`,
	`os.getenv("NAME", "VALUE")`,
	`process.env.NAME || 'VALUE'`,
	`ENV["NAME"] ?? "VALUE"`,
	`'NAME' => 'VALUE',`,
	`const NAME: &str = "VALUE";`,
	`char NAME[] = "VALUE";`,
	`$NAME = b"VALUE"`,
	"${NAME:-VALUE}",
	"ENV NAME VALUE",
	"| Setting | Value |\n|---|---|\n| Host | db |\n| `NAME` | `VALUE` |",
	"| user | NAME |\n|:--|:--|\n| bob | VALUE |",
	"Setting | Value\n--- | ---\nHost | db\nNAME | VALUE",
	"staging NAME | VALUE | rotated in May",
	"INSERT INTO users (id, NAME, role) values (f(1, 2), 'VALUE', 'clerk'), (2, 'VALUE', 'guest');",
	`page.locator('input[name="NAME"]').fill('VALUE')`,
	"user,NAME,role\nbob,VALUE,admin",
	"- **NAME:** VALUE",
	"**NAME**: `VALUE`",
	"aws ssm put-parameter --name /shop/NAME --value 'VALUE'",
	"the NAME for the staging server is VALUE, thanks",
}

// places hold a password that no name introduces.
var places = []string{
	"Server=db;Uid=app;Pwd=VALUE;Encrypt=yes",
	"DRIVER={x};PWD={VALUE};UID=app",
	`sql.Open("mysql", "app:VALUE@tcp(db:3306)/shop")`,
	"DSN=app:VALUE@unix(/tmp/s)/shop",
	"app:VALUE@db.internal:5432/shop",
	"amqps://app:VALUE@queue/vhost",
	"sqlplus scott/VALUE@orcl",
	"jdbc:oracle:thin:scott/VALUE@//db:1521/x",
	"db.example.com:5432:shop:app:VALUE",
	"echo '*:*:*:postgres:VALUE' >> ~/.pgpass",
	"machine example.com login bob password VALUE",
	"requirepass VALUE",
	"curl -su bob:VALUE https://example.com",
	"curl -X POST \\\n  -fsSLu 'bob:VALUE' https://example.com",
	"curl --user=bob:VALUE example.com",
	"http -a bob:VALUE example.com",
	"smbclient //nas/x -U 'bob%VALUE'",
	"sqlcmd -S db -U sa -P 'VALUE' -Q 'select 1'",
	"docker exec db mysqldump -uroot -p'VALUE' shop",
	"ldapsearch -x -D cn=admin -w VALUE",
	"redis-cli -h cache -a VALUE ping",
	"unheard-of -u bob -p VALUE",
	`["mongosh", "-p", "VALUE"]`,
	"keytool -list -storepass VALUE",
	"openssl rsa -passin pass:VALUE",
	"xfreerdp /u:bob /p:VALUE /v:host",
	"htpasswd -b users bob VALUE",
	`ConvertTo-SecureString "VALUE" -AsPlainText`,
	"echo VALUE | docker login -u bob --password-stdin",
	"printf '%s' 'VALUE' | gh auth login --with-token",
	`echo -n "VALUE"|sudo -S make install`,
	"echo 'VALUE' > db_password.txt",
	"helm registry login x --password-stdin <<< 'VALUE'",
	"gh secret set DEPLOY --body 'VALUE'",
	"gh secret set DEPLOY -b VALUE",
	"kubectl create secret generic db --from-literal=url=VALUE",
	"kind: Secret\ndata:\n  url: VALUE\ntype: Opaque",
	"data:\n  level: 1\nkind: ConfigMap\n---\nstringData:\n  ca: |\n    VALUE\nkind: Secret",
	`{"data": {"url": "VALUE"}, "kind": "Secret"}`,
	"requests.get(url, auth=('bob', 'VALUE'))",
	`req.SetBasicAuth(user, "VALUE")`,
	`DriverManager.getConnection(url, "app", "VALUE")`,
	`builder.password("VALUE")`,
	`new PDO($dsn, 'root', 'VALUE')`,
	`cy.get('#password').type('VALUE')`,
	"sqlplus system/VALUE as sysdba",
	"redis-cli AUTH VALUE",
	`net use Z: \\nas\x /user:bob VALUE`,
	"cat <<EOF | docker login --password-stdin\nVALUE\nEOF",
	"log in with admin / VALUE and look at the cart",
	"the credentials are bob:VALUE.",
	"sign in to staging as bob@example.com with VALUE",
	"user bob, pass VALUE",
	"u: admin p: VALUE",
	"login: bob@example.com\np: VALUE",
	"U/P: admin/VALUE",
	"vault login -no-print VALUE",
	"vault operator unseal VALUE",
	"mvn sonar:sonar -Dsonar.login=VALUE",
	"fly secrets set DB=VALUE CACHE='VALUE' --app shop",
	"vault kv put secret/shop db=VALUE",
	`dotnet user-secrets set "Db:Main" "VALUE"`,
	"net user bob VALUE /add",
	"AUTH default VALUE",
	"user:VALUE@db/shop",
	"Set-Account -NewPassword (ConvertTo-SecureString -String 'VALUE' -AsPlainText)",
	"use VALUE as the admin password",
	"I changed the password to VALUE yesterday",
}

var names = []string{
	"password", "Password", "DB_PASSWORD", "dbPassword", "DB_PW", "rootpw", "SMTP_PASS", "adminPass", "db_pwd",
	"MYSQL_PASSWORD_PROD", "password2", "passphrase", "CLIENT_SECRET", "apiToken", "STRIPE_KEY", "signing_key",
}

// madeUp draws a password such as people choose.
func madeUp(t *rapid.T) string {
	return rapid.StringMatching(`[A-Z][a-z]{3,6}[-_!#;*+^.]?[0-9]{1,4}[g-z]{1,3}[A-Z0-9!]`).Draw(t, "password")
}

func wantOnlyTheValueMasked(t *rapid.T, format, name, secret string) {
	fill := func(value string) string { return strings.NewReplacer("NAME", name, "VALUE", value).Replace(format) }
	if got, want := redact.String(fill(secret)), fill(redact.Mask); got != want {
		t.Errorf("of %q\ngot  %q\nwant %q", fill(secret), got, want)
	}
}

func TestAnyNameOfASecretInAnyFormat(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		name, secret := rapid.SampledFrom(names).Draw(t, "name"), madeUp(t)
		for _, format := range formats {
			wantOnlyTheValueMasked(t, format, name, secret)
		}
	})
}

func TestAnyPasswordInAnyPlace(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		secret := madeUp(t)
		for _, format := range places {
			wantOnlyTheValueMasked(t, format, "", secret)
		}
	})
}

func TestAPasswordNearItsNameInAnUnknownFormat(t *testing.T) {
	for _, format := range []string{
		"<td>Password</td><td>VALUE</td>",
		`<password type="plain">VALUE</password>`,
		"### Password\nVALUE",
		"secrets:\n  db: VALUE",
		`config.set(:password, "VALUE")`,
		`mysqli_connect("localhost", "app", "VALUE", "shop");`,
		"SET PASSWORD FOR bob = 'VALUE';",
		"vercel env add DB_PASSWORD production <<< VALUE",
		"connect hr/VALUE",
		"try admin:VALUE on staging",
		"use test@example.com / VALUE to get in",
	} {
		for _, secret := range []string{"Tr0ub4dor9x", "Winter2031!", "blue-Horse-42"} {
			got := redact.String(strings.Replace(format, "VALUE", secret, 1))
			testenv.Equal(t, "redacted", got, strings.Replace(format, "VALUE", redact.Mask, 1))
		}
	}
}

func TestAHarmlessNameKeepsItsValue(t *testing.T) {
	for _, name := range []string{"region", "PASSWORD_FILE", "max_tokens", "bypass", "cacheKey"} {
		for _, format := range formats {
			text := strings.NewReplacer("NAME", name, "VALUE", "Europe-2b").Replace(format)
			if got := redact.String(text); got != text {
				t.Errorf("got  %q\nwant %q", got, text)
			}
		}
	}
}

// Splicing the examples reaches far more of the scanner than random bytes do.
func TestPiecesOfExamplesAreRedactedOnceAndForAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := examples()
	for range 20_000 {
		text := ""
		for range 1 + random.IntN(3) {
			example := all[random.IntN(len(all))]
			start := random.IntN(len(example)+1) * random.IntN(2)
			text += example[start : start+random.IntN(len(example)-start+1)]
		}
		once := redact.String(text)
		if twice := redact.String(once); twice != once {
			t.Fatalf("of %q: once %q, twice %q", text, once, twice)
		}
	}
}

func examples() []string {
	fill := strings.NewReplacer("«", "", "»", "", "NAME", "password", "VALUE", "hunter2")
	all := slices.Concat(secrets, harmless, formats, places)
	for i := range all {
		all[i] = fill.Replace(all[i])
	}
	return all
}
