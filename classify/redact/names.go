package redact

import "strings"

// secrecy is how surely a name announces a secret.
type secrecy uint8

const (
	public  secrecy = iota
	likely          // a secret if its value looks generated
	certain         // a secret whatever its value
)

// secrecyOf judges the name of a variable, field, header or flag by how it ends.
func secrecyOf(name string) secrecy {
	if len(name) < 3 {
		return public
	}
	switch name[len(name)-1] | 0x20 { // most words end here
	case 'd', 'e', 'h', 'n', 'r', 's', 't', 'y', 'g':
	default:
		return public
	}
	switch {
	case endsIn(name, "password", "passwd", "passphrase", "_pwd", "_pass", "-pass", "storepass", "authorization", "-bearer"):
		return certain
	case endsIn(name, "token", "secret", "apikey", "api_key", "api-key", "access_key", "secret_key", "secret-key", "secret_key_base"):
		if strings.ContainsAny(name, "_-") || name == strings.ToUpper(name) {
			return certain
		}
		return likely
	case strings.HasSuffix(name, "_KEY"), strings.HasSuffix(name, "_PAT"):
		return certain
	case endsIn(name, "_key", "-key", "accesskey", "accountkey", "secretkey", "privatekey", "auth", "credential", "credentials", "cookie", "signature"),
		name == "key", name == "sig", name == "pwd", name == "pass":
		return likely
	}
	return public
}

func endsIn(name string, endings ...string) bool {
	for _, ending := range endings {
		if len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending) {
			return true
		}
	}
	return false
}

// afterName finds the value in NAME=value, name: value, "name": "value" and `set name value`.
func (sc *scanner) afterName(name string, end int) span {
	at := end
	if sc.peek(at) == '\\' {
		at++
	}
	if c := sc.peek(at); c == '"' || c == '\'' {
		at++
	}
	nameEnd := at
	at = sc.skipBlanks(at)
	separator := sc.peek(at)
	assigned := (separator == '=' || separator == ':') && sc.peek(at+1) != separator
	if !assigned && (nameEnd != sc.settingEnd || at == nameEnd) {
		return span{}
	}
	level := secrecyOf(name)
	if level == public {
		return span{}
	}
	if assigned {
		at++
	}
	// In a shell, "TOKEN= cmd" sets nothing and runs cmd.
	if separator != '=' || at-1 > nameEnd {
		at = sc.skipBlanks(at)
	}
	if nameEnd > end && sc.text[end] == sc.quote {
		sc.quote = 0 // the quote around the name has closed
	}
	value := sc.value(at)
	if endsIn(name, "authorization") {
		value = sc.pastScheme(value)
	}
	if level == certain || separator == '=' && at-1 == end && endsIn(name, "token", "secret", "apikey") {
		return value
	}
	return sc.ifRandom(value)
}

// pastScheme moves on from the Bearer or Basic of an Authorization header to its credentials.
func (sc *scanner) pastScheme(value span) span {
	end := sc.wordEnd(value.start)
	if !value.found() || sc.peek(end) != ' ' || !endsIn(sc.text[value.start:end], "bearer", "basic", "token", "key", "bot", "digest", "oauth") {
		return value
	}
	credentials := sc.value(sc.skipBlanks(end))
	credentials.resume = max(credentials.resume, value.resume)
	if credentials.end < value.end {
		credentials.end = value.end
	}
	if credentials.start == 0 {
		return span{}
	}
	return credentials
}

// passwordFlag is a program's short flag for a password.
type passwordFlag struct {
	letter byte
	joined bool // the value follows without a blank; a word after a blank is something else
}

// noteProgram remembers what a word tells about the words after it.
func (sc *scanner) noteProgram(word string, end int) {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "7z":
		sc.flag = passwordFlag{letter: 'p', joined: true}
	case "sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore":
		sc.flag = passwordFlag{letter: 'p'}
	case "redis-cli":
		sc.flag = passwordFlag{letter: 'a'}
	case "sqlcmd", "zip", "unzip":
		sc.flag = passwordFlag{letter: 'P'}
	case "curl":
		sc.flag = passwordFlag{letter: 'u'}
	case "set", "setenv":
		sc.settingEnd = sc.skipBlanks(end)
		for sc.settingEnd > end && sc.peek(sc.settingEnd) > ' ' {
			sc.settingEnd++
		}
	}
}

// afterFlag finds the value of the flag text[start:end], if that is a secret.
func (sc *scanner) afterFlag(start, end int) span {
	flag := sc.text[start:end]
	at := sc.skipBlanks(end)
	if sc.peek(end) == '=' {
		at = end + 1
	} else if sc.peek(at) == '-' {
		at = end // the next word is another flag
	}
	if len(flag) >= 2 && flag[1] == sc.flag.letter {
		if len(flag) > 2 || sc.flag.joined {
			at = start + 2
		}
		value := sc.value(at)
		if flag[1] == 'u' {
			return sc.pastUser(value)
		}
		sc.flag = passwordFlag{} // in "sshpass -p x ssh -p 22" the second is a port
		return value
	}
	if flag == "--user" || flag == "--proxy-user" {
		if sc.flag.letter != 'u' {
			return span{}
		}
		return sc.pastUser(sc.value(at))
	}
	if strings.HasPrefix(sc.text[at:], "<<<") && endsIn(flag, "-token", "-stdin") { // --with-token <<< TOKEN
		return sc.value(sc.skipBlanks(at + len("<<<")))
	}
	switch level := secrecyOf(flag); {
	case level == public, strings.HasPrefix(flag, "--no-"), strings.HasPrefix(flag, "--with-"), strings.HasPrefix(flag, "--ask-"):
		return span{}
	case level == likely:
		return sc.ifRandom(sc.value(at))
	}
	return sc.value(at)
}

// pastUser narrows user:password to the password, or to the user if that is a key with no password.
func (sc *scanner) pastUser(value span) span {
	user, password, paired := strings.Cut(sc.text[value.start:value.end], ":")
	switch {
	case !paired || isReference(password):
		return span{}
	case password == "":
		return sc.ifRandom(value)
	}
	value.start += len(user) + 1
	return value
}
