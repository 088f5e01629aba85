package probe

import (
	"net/http"
	"slices"
	"strings"
)

const policyHeader = "Content-Security-Policy"

// policy is a Content-Security-Policy. Each directive is its name, and then its values.
type policy [][]string

func parsePolicy(text string) (p policy) {
	for directive := range strings.SplitSeq(text, ";") {
		if words := strings.Fields(directive); len(words) > 0 {
			p = append(p, words)
		}
	}
	return p
}

func (p policy) String() string {
	directives := make([]string, len(p))
	for i, words := range p {
		directives[i] = strings.Join(words, " ")
	}
	return strings.Join(directives, "; ")
}

// find returns the index of the first of names that the policy has, or -1.
func (p policy) find(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(p, func(words []string) bool { return strings.EqualFold(words[0], name) }); i >= 0 {
			return i
		}
	}
	return -1
}

func (p policy) has(i int, value string) bool {
	return i >= 0 && slices.ContainsFunc(p[i][1:], func(word string) bool { return strings.EqualFold(word, value) })
}

// add allows a source in directive i. If that is default-src, a copy called name allows it, so that nothing else does.
func (p policy) add(i int, name, source string) policy {
	if i < 0 {
		return p
	}
	words := slices.DeleteFunc(slices.Concat(p[i], []string{source}), func(word string) bool { return strings.EqualFold(word, "'none'") })
	if i == p.find("default-src") {
		words[0] = name
		return append(p, words)
	}
	p[i] = words
	return p
}

// policies returns those of a header. A browser applies all of them.
func policies(header http.Header, name string) (all []policy) {
	for _, line := range header.Values(name) {
		for text := range strings.SplitSeq(line, ",") {
			all = append(all, parsePolicy(text))
		}
	}
	return all
}

// sandboxed reports whether a page can't run the script, or has no origin to report from.
func sandboxed(header http.Header) bool {
	return slices.ContainsFunc(policies(header, policyHeader), func(p policy) bool {
		i := p.find("sandbox")
		return i >= 0 && (!p.has(i, "allow-scripts") || !p.has(i, "allow-same-origin"))
	})
}

// allow widens a page's policies by the script and its socket.
func allow(header http.Header, host, nonce string) {
	scriptURL, framesURL := "http://"+host+scriptPath, "ws://"+host+framesPath
	if strings.ContainsAny(host, "[;,") { // a policy can't name an IPv6 address
		scriptURL, framesURL = "'self'", "'self'"
	}
	for _, name := range []string{policyHeader, policyHeader + "-Report-Only"} {
		all := policies(header, name)
		header.Del(name)
		for _, p := range all {
			// A nonce would turn off the page's own 'unsafe-inline', so it is used only where URLs don't count.
			scripts, source := p.find("script-src-elem", "script-src", "default-src"), scriptURL
			if p.has(scripts, "'strict-dynamic'") {
				source = "'nonce-" + nonce + "'"
			}
			p = p.add(scripts, "script-src", source)
			p = p.add(p.find("connect-src", "default-src"), "connect-src", framesURL)
			header.Add(name, p.String())
		}
	}
}
