package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ticktap/internal/app/account"
	"ticktap/internal/helper/safetext"
)

func loginCommand() *cobra.Command {
	var clientID string
	var list, logout bool
	cmd := &cobra.Command{
		Use:   "login [--client-id ID | --list | --logout [NAME]]",
		Short: "Sign in to a Minecraft account, for online-mode servers",
		Long: "Sign in with a code that you enter in a browser. Run it once for each account.\n\n" +
			"ticktap ships no client id. Register an Azure app for personal Microsoft accounts, allow public\n" +
			"client flows, and sign in once, which fails. Then have Mojang approve it at https://aka.ms/mce-reviewappid.\n" +
			"If you already have an access token, put it in TICKTAP_ACCESS_TOKEN. You then need no sign-in.",
		Example: "  ticktap login --client-id ID\n  ticktap login --list\n  ticktap login --logout Alex",
		GroupID: groupAttach,

		DisableFlagsInUseLine: true,
		Args: func(cmd *cobra.Command, args []string) error {
			if logout && len(args) > 0 {
				return needs("NAME")(cmd, args)
			}
			return needs()(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case list:
				return listAccounts(cmd)
			case logout && len(args) > 0:
				return signOut(cmd, args[0])
			case logout:
				return signOut(cmd, "")
			}
			return signIn(cmd, clientID)
		},
	}
	cmd.Flags().StringVar(&clientID, "client-id", "", "the `ID` of your Azure app (default: the one used for the last sign-in)")
	cmd.Flags().BoolVar(&list, "list", false, "list the accounts that are signed in")
	cmd.Flags().BoolVar(&logout, "logout", false, "delete the tokens of the account NAME, or of the only account if no NAME is given")
	cmd.MarkFlagsMutuallyExclusive("client-id", "list", "logout")
	return cmd
}

func signIn(cmd *cobra.Command, clientID string) error {
	profile, err := account.Login(cmd.Context(), clientID, func(p account.Prompt) {
		say(cmd, "open %s and enter the code %s within %.0f minutes", p.URL, p.Code, p.Life.Minutes())
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "Signed in as", safetext.Line(profile.Name))
	return err
}

func signOut(cmd *cobra.Command, name string) error {
	profile, err := account.Logout(name)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "Signed out", safetext.Line(profile.Name))
	return err
}

func listAccounts(cmd *cobra.Command) error {
	profiles, err := account.List()
	if err != nil {
		return err
	}
	if len(profiles) == 0 {
		say(cmd, "no account is signed in")
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, p := range profiles {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", safetext.Line(p.Name), safetext.Line(p.ID)) // Flush reports it
	}
	return table.Flush()
}
