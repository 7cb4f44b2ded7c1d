package redact

import "strings"

// urlPassword finds the password, or the long token, before the host of a URL
// whose scheme ends at a colon.
func urlPassword(s string, colon int) span {
	const shortestToken = 20
	if !strings.HasPrefix(s[colon:], "://") {
		return span{}
	}
	start := colon + len("://")
	url := upTo(s, start, reach)[start:]
	at := strings.IndexByte(url, '@')
	if at < 0 || strings.ContainsAny(url[:at], " \t\r\n"+quotes) {
		return span{}
	}
	host := url[at:]
	if end := strings.IndexAny(host, "? \t\r\n"+quotes); end >= 0 {
		host = host[:end]
	}
	at += strings.LastIndexByte(host, '@')
	user, password, hasPassword := strings.Cut(url[:at], ":")
	port, _, hasPath := strings.Cut(password, "/")
	switch {
	case strings.Contains(user, "/") || hasPath && only(port, digit) || placeholder(password):
		return span{}
	case hasPassword:
		return span{start + len(user) + 1, start + at}
	}
	return when(len(user) >= shortestToken, span{start, start + at})
}

// passwordBeforeHost finds the password in user:password@host and in
// user/password@host, where there is no scheme. at is the index of the @.
func passwordBeforeHost(s string, at int) span {
	const longestLogin = 128
	start := at
	for start > max(0, at-longestLogin) && s[start-1] > ' ' && !oneOf(s[start-1], quotes) {
		start--
	}
	if strings.Contains(s[start:at], "://") {
		return span{}
	}
	// What stands before the user: DSN=, an opening bracket, or the name of a driver.
	if end := skip(s[:at], start, wordByte|dot); byteAt(s, end) == '=' || end < at && oneOf(s[end], "([<") {
		start = end + 1
	}
	if hasPrefixFold(s[start:at], "jdbc:") {
		start += strings.LastIndexByte(s[start:at], ':') + 1
	}
	user := span{start, skip(s[:at], start, wordByte|dot)}
	secret := span{user.end + 1, at}
	if !user.found() || !secret.found() || placeholder(secret.of(s)) {
		return span{}
	}
	host := upTo(s, at, longestLogin)[at+1:]
	switch s[user.end] {
	case ':':
		isAddress := listed(user.of(s), "mailto email e-mail mail sip from to cc author git npm jsr pkg docker")
		isAddress = isAddress || is(s[user.start], digit) // a time before a shell's prompt
		return when(isServer(host) || !isAddress && isHostName(host) && !isMailDomain(host, secret.of(s)), secret)
	case '/':
		isPackage := strings.Contains(secret.of(s), "/") || strings.Contains(user.of(s), ".")
		return when(!isPackage && (isServer(host) || isHostName(host)), secret)
	}
	return span{}
}

// isServer reports whether text starts as only the address of a server does.
func isServer(text string) bool {
	end := skip(text, 0, wordByte|dot)
	name, rest := text[:end], text[end:]
	isIP := only(name, digit|dot) && strings.Count(name, ".") == 3
	hasPort := strings.HasPrefix(rest, ":") && is(byteAt(rest, 1), digit) && name != "sha256" && name != "sha512"
	return isIP || hasPort || strings.HasPrefix(rest, "(") || name == "" && strings.HasPrefix(rest, "/")
}

// isHostName reports whether text starts with a name that is not the version of a
// package, the branch of a repository or the instance of a service.
func isHostName(text string) bool {
	const versions = "latest next main master head stable beta alpha canary nightly develop dev release " +
		"sha256 sha512 workspace npm version tag ref branch commit sha none"
	const shortestHash = 7
	name := strings.TrimRight(text[:skip(text, 0, wordByte|dot)], ".")
	isVersion := name == "" || is(name[0], digit) || name[0] == 'v' && is(byteAt(name, 1), digit|upper)
	isHash := len(name) >= shortestHash && isHex(name)
	return !isVersion && !isHash && !listed(name, versions) && !strings.HasSuffix(name, ".service")
}

// isMailDomain reports whether label:name@host is more likely an e-mail address.
func isMailDomain(host, name string) bool {
	end := skip(host, 0, wordByte|dot)
	return strings.Contains(host[:end], ".") && byteAt(host, end) != '/' && !unwordly(name)
}

// passwordFileEntry finds the last field of host:port:database:user:password,
// a line of PostgreSQL's password file. colon is the index of the first colon.
func passwordFileEntry(s string, colon int) span {
	const longestField = 64
	host := s[skipBack(s, colon, wordByte|dot):colon]
	if next := byteAt(s, colon+1); !is(next, digit) && next != '*' || host == "" && byteAt(s, colon-1) != '*' {
		return span{}
	}
	var fields [3]string
	i := colon
	for n := range fields {
		end := skip(upTo(s, i, longestField), i+1, wordByte|dot)
		if end == i+1 && byteAt(s, end) == '*' {
			end++
		}
		if end == i+1 || byteAt(s, end) != ':' {
			return span{}
		}
		fields[n] = s[i+1 : end]
		i = end
	}
	port, database, user := fields[0], fields[1], fields[2]
	isPort := port == "*" || only(port, digit) && len(port) >= len("5432")
	isIPv6 := isHex(host) && isHex(database) && isHex(user)
	if !isPort || isIPv6 || is(database[0], digit) || is(user[0], digit) {
		return span{}
	}
	v, _ := candidate(s, i+1)
	return v
}
