package redact

import (
	"strings"
	"testing"
)

// In these lines, «» mark what must be hidden. A ^ splits a made-up token so that secret scanners pass over it.
var lines = []string{
	`GITHUB_TOKEN=«abc» gh pr list`,
	`export DB_PASSWORD="«two words»" && make`,
	`PGPASSWORD='«p&ss;1»' psql`,
	`curl --oauth2-bearer «abc» example.com; gh auth login --with-token <<< «def»`,
	`STRIPE_KEY=«x1» node a.js`,
	`echo «ghp_^0123456789abcdefghijABCDEFGHIJ012345» | gh auth login --with-token`,
	`echo «sk-ant-^api03-Zx81kQpLm2Vt7RbN4wYc» «AKIA^ABCDEFGHIJKLMNOP»`,
	`curl -H "Authorization: Bearer «abc.def»" https://example.com`,
	`curl -H 'authorization: Basic «dXNlcjpwdw==»' -H 'X-Api-Key: «k»' example.com`,
	`http example.com Authorization:"Bearer «abc»" x`,
	`curl -u me:«hunter2» example.com; curl --user "me:«a b»" example.com`,
	`git clone https://me:«p@ss»@example.com/a.git`,
	`git clone https://«0123456789abcdef0123456789»@example.com/a.git`,
	`psql postgres://app:«pw»@db:5432/app`,
	`curl 'https://example.com/?access_token=«abc»&page=2&key=«Ab12Cd34»'`,
	`curl -d '{"user":"me","password":"«a b»","token": "«t0k3n1»"}' example.com`,
	`curl -d "{\"password\":\"«pw»\"}" example.com`,
	`tool --password «pw» --token=«t» --api-key "«k»" --verbose`,
	`mysql -u root -p«pw» app && mysql -p app`,
	`sshpass -p «pw» ssh -p 22 host`,
	`docker login -u me -p «pw» && redis-cli -a «pw» ping`,
	`aws configure set aws_secret_access_key «abc/def»`,
	`password: «hunter»`,
	`echo «eyJ^hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln».`,
	"-----BEGIN RSA PRIVATE^ KEY-----\n«MIIEowIBAAKCAQEA0123456789\nabc=»\n-----END RSA PRIVATE KEY-----",

	// Nothing that would run is hidden.
	`TOKEN=$(cat f) run; TOKEN="a$(reboot)"; TOKEN= reboot`,
	"TOKEN=\"«a»`reboot`\"",
	`echo 'token='«x»;reboot;''`,
	`TOKEN=«a»;reboot`,
	"-----BEGIN PRIVATE^ KEY-----\nrm /x\n-----END PRIVATE KEY-----",

	// Neither are names, references or ordinary words.
	`git commit -m "fix token: handle expiry" && git show 0123456789abcdef0123456789abcdef01234567`,
	`curl -H "Authorization: Bearer $TOKEN" -u "me:${PW}" https://me@example.com:8080/a@b`,
	`grep -rn 'password=' src 'x' && grep token file`,
	`run --max-tokens=100 --key=2 --password-stdin --no-password db --token --verbose`,
	`npm_config_registry_address=x mkdir -p out; docker run -u 1:1 -p 80:80 img; sk-learn-is-a-library-name`,
	`echo ${TOKEN:0:30} "set: $([ -n "$API_KEY" ] && echo yes)" key = body[:50] "${DB_PASSWORD:«-pw»}"`,
	`if token == other { auth::login(); token = lexer.next() }`,
}

func unmarked(line string) string {
	return strings.NewReplacer("«", "", "»", "", "^", "").Replace(line)
}

func TestHidesExactlyTheSecrets(t *testing.T) {
	for _, line := range lines {
		want := strings.ReplaceAll(line, "^", "")
		for strings.Contains(want, "«") {
			before, rest, _ := strings.Cut(want, "«")
			_, after, _ := strings.Cut(rest, "»")
			want = before + Mask + after
		}
		if got := Text(unmarked(line)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if again := Text(want); again != want {
			t.Errorf("a second pass changed\n%s\nto\n%s", want, again)
		}
	}
}

const ordinary = `cd packages/api && NODE_ENV=test pnpm vitest run --reporter=dot src/user.test.ts 2>&1 | tail -n 40`

func TestOrdinaryTextCostsNoAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Text(ordinary) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzNoSubstitutionIsHidden(f *testing.F) {
	for _, line := range lines {
		f.Add(unmarked(line))
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := Text(text)
		for _, opener := range []string{"$(", "`"} {
			if strings.Count(got, opener) != strings.Count(text, opener) {
				t.Errorf("%q became %q", text, got)
			}
		}
	})
}

func BenchmarkOrdinary(b *testing.B) {
	for b.Loop() {
		Text(ordinary)
	}
}

func TestClipLeavesNoPartOfASecretOrOfACharacter(t *testing.T) {
	for _, c := range []struct {
		text, head     string
		limit, omitted int
	}{
		{"short", "short", 5, 0},
		{"añb", "a", 2, 3},
		{"PASSWORD=x7Qp2vLk9Zr4", "PASSWORD=[re", 12, 7},
	} {
		if head, omitted := Clip(c.text, c.limit); head != c.head || omitted != c.omitted {
			t.Errorf("Clip(%q, %d) = %q, %d", c.text, c.limit, head, omitted)
		}
	}
}
