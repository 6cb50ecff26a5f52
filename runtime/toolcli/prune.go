package toolcli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/internal/cmdhelp"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const pruneHelp = `Remove old data from the store, or all the data of one user or tenant.

  PROGRAM prune --older-than 30d
  PROGRAM prune --scope anonymous:cli  # all that the command line has stored

--older-than removes work that ended at least that long ago, with its requests
and its log. It also removes conversations and cached results of that age.

--scope removes the same kinds of data for one scope, however new they are. It
also removes the facts in that scope's memory.

Unfinished work is never removed, so end it first with "approvals abort". Work
whose request has expired is ended for you.`

// Prune returns the command that removes a store's old data, or all of one scope's.
func Prune(open StoreOpener) *cobra.Command {
	var (
		age, scope string
		asJSON     bool
	)
	cmd := &cobra.Command{
		Use:               "prune --older-than AGE | --scope SCOPE",
		Short:             "Remove stored data",
		Long:              pruneHelp,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			byAge := cmd.Flag("older-than").Changed
			if byAge == cmd.Flag("scope").Changed {
				return errors.New("prune takes either --older-than, such as --older-than 30d, or --scope")
			}
			olderThan, err := parseAge(age)
			if byAge && err != nil {
				return err
			}
			st, err := open(cmd.Context())
			if err != nil {
				return err
			}
			var pruned store.Pruned
			if byAge {
				pruned, err = st.Prune(cmd.Context(), olderThan)
			} else {
				pruned, err = st.Erase(cmd.Context(), scope)
			}
			if asJSON {
				return errors.Join(err, writeJSON(cmd.OutOrStdout(), pruned))
			}
			return errors.Join(err, printPruned(cmd, pruned))
		},
	}
	cmd.Flags().StringVar(&age, "older-than", "", "remove data of at least this `age`, such as 30d or 12h")
	cmd.Flags().StringVar(&scope, "scope", "", "remove all of this `scope`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the counts as JSON")
	return cmdhelp.Named(cmd)
}

// parseAge reads a duration, or a whole number of days.
func parseAge(text string) (time.Duration, error) {
	duration := text
	if days, err := strconv.ParseInt(strings.TrimSuffix(text, "d"), 10, 32); err == nil && strings.HasSuffix(text, "d") {
		duration = fmt.Sprintf("%dh", 24*days)
	}
	age, err := time.ParseDuration(duration)
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--older-than takes an age such as 30d or 12h, got %.100q", text)
	}
	return age, nil
}

func printPruned(cmd *cobra.Command, p store.Pruned) error {
	text := fmt.Sprintf("Removed work: %d, conversations: %d, facts: %d, cached results: %d, claims: %d.\n", p.Work, p.Conversations, p.Facts, p.CacheEntries, p.Claims)
	if p.KeptWork+p.KeptConversations > 0 {
		text += fmt.Sprintf("Kept unfinished work: %d, conversations: %d. To give work up: %s\n", p.KeptWork, p.KeptConversations, approvalsCommand(cmd, "abort", "ID"))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}
