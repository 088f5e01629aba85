// Command gen writes the tables of package protocol from npm's minecraft-data.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// releases lists the releases of each generated protocol, oldest first. Some
// are missing from minecraft-data, so the first that it has stands for all.
// The first in a row names the protocol.
var releases = []struct {
	number int
	names  string
}{
	{47, "1.8.9 1.8.8 1.8"},
	{340, "1.12.2"},
	{393, "1.13"},
	{401, "1.13.1"},
	{404, "1.13.2"},
	{477, "1.14"},
	{480, "1.14.1"},
	{485, "1.14.2"},
	{490, "1.14.3"},
	{498, "1.14.4"},
	{573, "1.15"},
	{575, "1.15.1"},
	{578, "1.15.2"},
	{735, "1.16"},
	{736, "1.16.1"},
	{751, "1.16.2"},
	{753, "1.16.3"},
	{754, "1.16.5 1.16.4"},
	{755, "1.17"},
	{756, "1.17.1"},
	{757, "1.18 1.18.1"},
	{758, "1.18.2"},
	{759, "1.19"},
	{760, "1.19.2 1.19.1"},
	{761, "1.19.3"},
	{762, "1.19.4"},
	{763, "1.20 1.20.1"},
	{764, "1.20.2"},
	{765, "1.20.3 1.20.4"},
	{766, "1.20.5 1.20.6"},
	{767, "1.21 1.21.1"},
	{768, "1.21.2 1.21.3"},
	{769, "1.21.4"},
	{770, "1.21.5"},
	{771, "1.21.6"},
	{772, "1.21.7 1.21.8"},
	{773, "1.21.9 1.21.10"},
	{774, "1.21.11"},
	{775, "26.1 26.1.1 26.1.2"},
}

func main() {
	peers := flag.String("peers", "", "the `folder` whose lock file pins minecraft-data")
	out := flag.String("o", "", "the `folder` to write to")
	flag.Parse()
	if err := generate(*peers, *out); err != nil {
		log.Fatal(err)
	}
}

func generate(peers, out string) error {
	root := filepath.Join(peers, "node_modules", "minecraft-data", "minecraft-data", "data")
	if _, err := os.Stat(root); err != nil {
		install := exec.CommandContext(context.Background(), "npm", "ci")
		install.Dir, install.Stdout, install.Stderr = peers, os.Stderr, os.Stderr
		if err := install.Run(); err != nil {
			return fmt.Errorf("npm ci in %s: %w", peers, err)
		}
	}
	ref, err := readSource(root, reference, []string{"1.19.4"})
	if err != nil {
		return err
	}
	before := map[string][]string{}
	for i, release := range releases {
		tables, err := readTables(root, release.number, strings.Fields(release.names), ref)
		if err != nil {
			return fmt.Errorf("protocol %d: %w", release.number, err)
		}
		// The reference starts afresh, so that a modern version needn't load its way up from 1.8.
		fresh := i == 0 || release.number == reference
		if fresh {
			clear(before)
		}
		var text bytes.Buffer
		fmt.Fprintf(&text, "# Generated from minecraft-data by go generate. DO NOT EDIT.\nreleases %s\n", release.names)
		if !fresh {
			fmt.Fprintf(&text, "base %d\n", releases[i-1].number)
		}
		for _, t := range tables {
			if lines := edits(before[t.name], t); len(lines) > 0 {
				fmt.Fprintf(&text, "\n[%s]\n%s\n", t.name, strings.Join(lines, "\n"))
			}
			before[t.name] = t.rows
		}
		if err := os.WriteFile(filepath.Join(out, strconv.Itoa(release.number)+".txt"), text.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// edits returns the lines that turn the old rows into the table's.
func edits(old []string, t table) []string {
	kept := commonRows(old, t.rows)
	var lines []string
	for _, row := range old {
		if !kept[row] {
			lines = append(lines, "-"+strings.Fields(row)[0])
		}
	}
	for id, row := range t.rows {
		if !kept[row] {
			lines = append(lines, fmt.Sprintf("+"+t.idFormat+" %s", id, row))
		}
	}
	return lines
}

// commonRows returns a longest common subsequence of two lists without repeats.
func commonRows(a, b []string) map[string]bool {
	longest := make([][]int, len(a)+1)
	longest[len(a)] = make([]int, len(b)+1)
	for i := len(a) - 1; i >= 0; i-- {
		longest[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0; j-- {
			longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			if a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	common := map[string]bool{}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			common[a[i]] = true
			i, j = i+1, j+1
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return common
}
