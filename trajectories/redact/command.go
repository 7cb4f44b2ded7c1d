package redact

import "strings"

// A command is what the words so far say of a shell command.
type command struct {
	flags       passwordFlags // of the programs that it names
	namesUser   bool          // it has a flag such as -u
	readsSecret bool          // from its standard input
	storesValue bool          // it is about a secret, as in "gh secret set"
	hasHereText bool
}

// passwordFlags are sets of the letters of short flags, each a bit from 'A' on.
type passwordFlags struct {
	plain uint64 // -P password
	glued uint64 // -ppassword; with a blank, what follows is something else
	pair  uint64 // -u user:password
}

func letters(set string) (bits uint64) {
	for i := range len(set) {
		bits |= 1 << (set[i] - 'A')
	}
	return bits
}

// flagsOf returns the flags by which a program, or a subcommand, takes a password.
func flagsOf(program []byte) passwordFlags {
	switch string(program) {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mysqlpump", "mycli",
		"mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za", "7zz", "rar", "unrar":
		return passwordFlags{glued: letters("p")}
	case "login", "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh",
		"cypher-shell", "rabbitmqadmin", "twine", "beeline", "rdesktop", "unlock-keychain", "create-keychain":
		return passwordFlags{plain: letters("p")}
	case "sqlcmd", "bcp", "osql", "isql", "tsql", "sqsh", "mssql-cli", "ipmitool", "zip", "unzip",
		"mosquitto_pub", "mosquitto_sub":
		return passwordFlags{plain: letters("P")}
	case "redis-cli", "valkey-cli", "keydb-cli", "redis-benchmark":
		return passwordFlags{plain: letters("a")}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldappasswd", "vsql",
		"add-generic-password", "add-internet-password":
		return passwordFlags{plain: letters("w")}
	case "ssh-keygen":
		return passwordFlags{plain: letters("NP")}
	case "openssl":
		return passwordFlags{plain: letters("kK")}
	case "snmpwalk", "snmpget", "snmpset":
		return passwordFlags{plain: letters("cAX")}
	case "curl", "lftp", "smbclient", "rpcclient":
		return passwordFlags{pair: letters("uU")}
	case "http", "https", "xh", "ab":
		return passwordFlags{pair: letters("aA")}
	}
	return passwordFlags{}
}

// notice takes in a word of the command, in lower case.
func (c *command) notice(word []byte) {
	flags := flagsOf(word)
	c.flags.plain |= flags.plain
	c.flags.glued |= flags.glued
	c.flags.pair |= flags.pair
	switch string(word) {
	case "-u", "--user", "--username", "-username", "--login":
		c.namesUser = true
	case "secret", "secrets", "secretsmanager", "keyvault", "securestring":
		c.storesValue = true
	}
	c.readsSecret = c.readsSecret || readsSecret(word)
}

// readsSecret reports whether a word, in lower case, shows that a command reads
// a secret from its standard input.
func readsSecret(word []byte) bool {
	switch string(word) {
	case "login", "passwd", "chpasswd", "smbpasswd", "htpasswd", "kinit", "cryptsetup", "secret", "secrets",
		"--with-token", "--passphrase-fd", "--password-stdin", "--passwd-on-stdin", "--token-stdin", "--password-file":
		return true
	}
	return false
}

// endsCommand reports whether the separator at i ends a command. One that is
// inside a word is more likely part of an argument.
func endsCommand(s string, i int) bool {
	if s[i] == '\n' {
		return !strings.HasSuffix(strings.TrimSuffix(s[:i], "\r"), `\`)
	}
	return is(byteAt(s, i+1), space)
}

// flagValue finds the password that a flag is given.
func (c *command) flagValue(s string, flag span) span {
	if flag.end-flag.start < len("-p") || !is(byteAt(s, flag.start-1), space) && !oneOf(s[flag.start-1], quotes) {
		return span{}
	}
	next := skipAny(s, flag.end, " \t=")
	if strings.HasPrefix(s[flag.end:], `", "`) || strings.HasPrefix(s[flag.end:], `', '`) {
		next = flag.end + len(`", `) // in a list of arguments
	}
	if long, ok := strings.CutPrefix(flag.of(s), "--"); ok {
		return c.longFlagValue(s, long, next)
	}
	return c.shortFlagValue(s, flag, next)
}

func (c *command) longFlagValue(s, name string, next int) span {
	v, text := candidate(s, next)
	switch name {
	case "user", "proxy-user", "auth", "creds", "credentials", "basic-auth", "src-creds", "dest-creds":
		secret := afterUser(s, v)
		return when(c.flags.pair != 0 || name != "user" || looksSecret(secret.of(s)), secret)
	case "from-literal":
		key, _, _ := strings.Cut(text, "=")
		if !c.storesValue || len(key) == len(text) {
			return span{}
		}
		if isQuoted(s, v) {
			v.start += len(key) + 1
			return when(!placeholder(v.of(s)), v)
		}
		v, _ = candidate(s, v.start+len(key)+1)
		return v
	case "body", "value", "secret-string", "data", "plaintext":
		return when(c.storesValue && !strings.HasPrefix(text, "-") && !isPath(text), v)
	}
	return span{}
}

func (c *command) shortFlagValue(s string, flag span, next int) span {
	name := flag.of(s)[1:]
	if !is(name[0], letter) {
		return span{}
	}
	// Flags may be run together, as in -su; the last one takes the next word.
	const mostJoined = 8
	first := letters(name[:1])
	last := uint64(0)
	if len(name) <= mostJoined && only(name, letter) && next > flag.end {
		last = letters(name[len(name)-1:])
	}
	glued, _ := candidate(s, flag.start+len("-p"))
	v, text := candidate(s, next)
	isOption := strings.HasPrefix(text, "-") && !isQuoted(s, v)
	switch {
	case c.flags.pair&last != 0:
		return afterUser(s, v)
	case c.flags.pair&first != 0:
		return afterUser(s, glued)
	case c.flags.plain&last != 0 && (len(name) == 1 || c.flags.plain&first == 0):
		c.flags.plain = 0 // the next such flag is another program's, as in sshpass -p … ssh -p 22
		return when(!isOption && !isPortMapping(text), v)
	case c.flags.plain&first != 0 && name != "pass" && name != "password":
		return glued
	case c.flags.glued&first != 0 && glued.found():
		return glued
	case name == "b" && c.storesValue:
		return when(!isOption, v)
	case name == "u":
		secret := afterUser(s, v)
		return when(looksSecret(secret.of(s)), secret)
	case name == "passin" || name == "passout":
		return when(strings.HasPrefix(text, "pass:"), afterUser(s, v))
	}
	// Whatever the program, one that is told a user is told a password with -p.
	expectsPassword := c.namesUser || c.flags.glued != 0
	return when(expectsPassword && listed(name, "p w") && looksSecret(text) && !strings.Contains(text, "/"), v)
}

// slashFlagValue finds the password in /p:password or after /user:name, as
// Windows programs take it.
func (c *command) slashFlagValue(s string, slash int) span {
	if !is(byteAt(s, slash-1), blank) {
		return span{}
	}
	if strings.HasPrefix(s[slash:], "/u:") || hasPrefixFold(s[slash:], "/user:") {
		c.namesUser = true
		v, text := candidate(s, skip(s, value(s, slash).end, blank))
		return when(looksSecret(text) && text[0] != '/', v)
	}
	if !c.namesUser || !strings.HasPrefix(s[slash:], "/p:") {
		return span{}
	}
	v, _ := candidate(s, slash+len("/p:"))
	return v
}

// afterUser returns the password of user:password, user%password or user,password.
func afterUser(s string, pair span) span {
	n := strings.IndexAny(pair.of(s), ":%,")
	if n < 0 {
		return span{}
	}
	secret := span{pair.start + n + 1, pair.end}
	if !secret.found() && oneOf(byteAt(s, pair.end), quotes) && !isQuoted(s, pair) {
		secret = value(s, pair.end)
	}
	return when(!placeholder(secret.of(s)) && !strings.HasPrefix(secret.of(s), "//"), secret)
}

// hereText finds what <<< or a here-document at index i gives to a command that
// reads a secret.
func (c *command) hereText(s string, i int) span {
	if !strings.HasPrefix(s[i:], "<<") || byteAt(s, i-1) == '<' || c.hasHereText {
		return span{}
	}
	c.hasHereText = true
	if !c.readsSecret && !strings.Contains(s[i:lineAround(s, i).end], "-stdin") {
		return span{}
	}
	if strings.HasPrefix(s[i:], "<<<") {
		v, _ := candidate(s, skip(s, i+len("<<<"), blank))
		return v
	}
	line, _ := lineAfter(s, lineAround(s, i).end)
	line = trim(s, line, " \t")
	return when(!contains(line.of(s), blank) && !placeholder(line.of(s)) && !only(line.of(s), upper), line)
}

// pipedSecret finds what echo or printf hands to a command that reads a secret,
// or writes to a file that is named for one.
func pipedSecret(s string, word span) span {
	const mostArguments = 4
	var last span
	i := skip(s, word.end, blank)
	for n := 0; n < mostArguments && !oneOf(byteAt(s, i), "|>\r\n"); n++ {
		last = value(s, i)
		if bar := strings.IndexByte(last.of(s), '|'); bar >= 0 && last.start == i {
			last.end = last.start + bar
		}
		i = skipAny(s, last.end, quotes+" \t")
	}
	if !last.found() || placeholder(last.of(s)) || !oneOf(byteAt(s, i), "|>") || byteAt(s, i+1) == '|' {
		return span{}
	}
	rest := upTo(s, i, reach/2)
	piped := s[i] == '|'
	sudo := false
	for i++; i < len(rest) && (!oneOf(s[i], "\n;&") || !endsCommand(s, i)); i++ {
		next := span{i, skip(rest, i, wordByte)}
		var buffer [longestKeyword]byte
		lowered, _ := toLower(&buffer, next.of(s))
		k := kindOf(s, next)
		isNamed := (k == password || k == token) && !contains(last.of(s), blank) && !strings.Contains(last.of(s), "=")
		if isNamed || piped && (readsSecret(lowered) || sudo && strings.HasSuffix(next.of(s), "S") && s[i] == '-') {
			return last
		}
		if next.of(s) == "grep" {
			break
		}
		sudo = sudo || next.of(s) == "sudo"
		i = max(i, next.end-1)
	}
	return span{}
}

// passwordOperand finds the password that a program takes with no flag: the last
// of its first few operands.
func passwordOperand(s string, program span) span {
	wanted := 2 // a user and a password
	switch {
	case hasSuffixFold(program.of(s), "securestring"):
		wanted = 1
	case program.of(s) == "htpasswd":
		wanted = 3 // a file comes first, unless there is -n
	}
	const mostArguments = 8
	i := program.end
	for n := 0; n < mostArguments && is(byteAt(s, i), blank); n++ {
		start := skip(s, i, blank)
		v := value(s, start)
		text := v.of(s)
		switch {
		case !v.found() || v.start == start && (listed(text, joining) || oneOf(text[0], "|>&")):
			return span{}
		case v.start > start || text[0] != '-':
			wanted--
		case wanted == 3 && strings.Contains(text, "n"):
			wanted--
		}
		i = skipAny(s, v.end, quotes)
		if wanted == 0 {
			return when(!placeholder(text) && (v.start > start || unwordly(text) || endsClause(s[i:])), v)
		}
	}
	return span{}
}

// loginOperand finds the password in Redis's "AUTH password", and in the
// user/password that Oracle's programs take.
func loginOperand(s string, program span) span {
	if !is(byteAt(s, program.end), blank) {
		return span{}
	}
	v, text := candidate(s, skip(s, program.end, blank))
	if strings.EqualFold(program.of(s), "auth") {
		if v.found() && only(text, lower|joiner) && !listed(text, joining) { // a user comes first
			v, text = candidate(s, skip(s, v.end, blank))
		}
		return when(program.of(s) == "AUTH" && looksSecret(text), v)
	}
	user, rest, _ := strings.Cut(text, "/")
	secret, _, _ := strings.Cut(rest, "@")
	start := v.start + len(user) + 1
	return when(user != "" && !placeholder(secret), span{start, start + len(secret)})
}
