package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/app/demo"
	"ticktap/model/rule"
	"ticktap/model/snapshot"
	"ticktap/recordings"
)

// addCompletions teaches the shell the values that are ours to know. Anything else completes to a file.
func addCompletions(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		switch {
		case cmd.Name() == "rules":
			cmd.ValidArgsFunction = completeTo(ruleNames)
		case cmd.Name() == "demo":
			cmd.ValidArgsFunction = completeTo(sceneNames)
		case cmd.GroupID == groupAttach:
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		default:
			cmd.ValidArgsFunction = completeRecording
		}
		for flag, values := range map[string]func() []string{"client": snapshot.Presets, "as-version": protocol.Releases} {
			_ = cmd.RegisterFlagCompletionFunc(flag, completeTo(values)) // it fails for a command without that flag
		}
		formats := []string{"text", "json"}
		if cmd.Name() == "report" {
			formats = append(formats, "md", "html")
		}
		_ = cmd.RegisterFlagCompletionFunc("format", completeTo(func() []string { return formats }))
		_ = cmd.RegisterFlagCompletionFunc("set", completeSetting)
	}
}

func completeTo(values func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	}
}

func completeSetting(*cobra.Command, []string, string) (keys []string, _ cobra.ShellCompDirective) {
	for _, key := range snapshot.Keys() {
		keys = append(keys, key+"=")
	}
	return keys, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func ruleNames() (names []string) {
	for _, r := range rule.All() {
		names = append(names, r.Name)
	}
	return names
}

func sceneNames() (names []string) {
	for _, s := range demo.Scenes() {
		names = append(names, s.Name)
	}
	return names
}

func completeRecording(_ *cobra.Command, _ []string, typed string) (samples []string, _ cobra.ShellCompDirective) {
	if strings.HasPrefix(typed, recordings.Prefix) {
		for _, name := range recordings.Names() {
			samples = append(samples, recordings.Prefix+name)
		}
	}
	return samples, cobra.ShellCompDirectiveDefault
}
