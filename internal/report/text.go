package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

func writeText(w io.Writer, r *Report) error {
	var p page
	p.line("", fmt.Sprintf("%s: %s, %s", r.name, r.Duration, plural(len(r.Connections), "connection")))
	for _, c := range r.Connections {
		p.gap()
		p.line("", fmt.Sprintf("Connection %d: %s", c.ID, c.title))
		p.line("  ", c.conditions())
		if c.link != "" {
			p.line("  ", "link: "+c.link)
		}
		p.line("  ", c.counters())
		p.moves(c.Segments, !slices.Contains(c.Unknown, "corrections"))
		p.gap()
		if len(c.Findings) == 0 {
			p.line("  ", "No findings.")
		}
		for i, f := range c.Findings {
			p.line(fmt.Sprintf("%3d. ", i+1), f.headline())
			p.line("     ", f.Message)
			p.line("     fix: ", f.Fix)
			if len(f.Packets) > 0 {
				p.line("     packets: ", joinInts(f.Packets))
			}
		}
	}
	return p.writeTo(w)
}

func (c Connection) conditions() string {
	ping := "unknown"
	if c.Ping.Known {
		ping = fmt.Sprintf("%.1f ms", c.Ping.Value)
	}
	client := c.Client
	if c.Assumes != "" {
		client += " (" + c.Assumes + ")"
	}
	text := fmt.Sprintf("client assumed: %s; ping %s; entities at the end: %d", client, ping, c.Entities)
	if c.Depth.Known {
		text += fmt.Sprintf("; replay depth at the end: %.0f", c.Depth.Value)
	}
	return text
}

func (c Connection) counters() string {
	var known []string
	for _, counter := range c.Counters.List() {
		if !slices.Contains(c.Unknown, counter.Name) {
			known = append(known, fmt.Sprintf("%s %d", counter.Name, counter.Value))
		}
	}
	text := strings.Join(known, ", ")
	if len(c.Unknown) > 0 {
		text += "; unknown: " + strings.Join(c.Unknown, ", ")
	}
	return text
}

func (f Finding) headline() string {
	text := fmt.Sprintf("%s %s at %s", f.Severity, f.Rule.Name, f.At)
	if f.Entity != "" {
		text += ", entity " + f.Entity
	}
	if len(f.Entities) > 1 {
		text += fmt.Sprintf(" and %d more", len(f.Entities)-1)
	}
	if f.Count > 1 {
		text += fmt.Sprintf(", %d times until %s", f.Count, f.Until)
	}
	return text
}

func joinInts(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ", ")
}
