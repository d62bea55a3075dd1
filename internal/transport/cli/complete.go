package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// complete makes a shell offer a flag's choices, and never file names. In a list, it completes the last item.
func complete(cmd *cobra.Command, flag string, choices []string, isList bool) {
	// This fails only for a flag that is unknown or already has a completion.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var earlier string
		if isList {
			earlier = typed[:strings.LastIndex(typed, ",")+1]
		}
		offers := make([]string, len(choices))
		for i, choice := range choices {
			offers[i] = earlier + choice
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	})
}
