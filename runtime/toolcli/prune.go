package toolcli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/store"
)

const pruneHelp = `Remove what the store has kept: by age, or all of one scope.

--older-than removes the work that ended so long ago, with its requests and its
log, and the conversations and cached results of that age. --scope removes those
of one scope however new they are, and its facts too.

What is unfinished is never removed. "approvals abort" gives it up.`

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
	cmd.Flags().StringVar(&age, "older-than", "", "remove what has been over for this `age`, such as 30d or 12h")
	cmd.Flags().StringVar(&scope, "scope", "", "remove all of this `scope`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the counts as JSON")
	return cmd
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
