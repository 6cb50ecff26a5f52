package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// A userGrant takes its tokens from the file that Login wrote. It reads that for each request,
// so it sees at once what another process has renewed, and a login or a logout.
type userGrant struct{ Group }

func (u userGrant) token(ctx context.Context) (token string, err error) {
	err = u.updateLogin(func(l *savedLogin) (err error) {
		if l.RefreshToken != "" && !(&oauth2.Token{AccessToken: l.AccessToken, Expiry: l.Expiry}).Valid() {
			err = u.refresh(ctx, l)
		}
		token = l.AccessToken
		return err
	})
	return token, err
}

func (u userGrant) renew(ctx context.Context, refused string, c tokenDemand) (token string, err error) {
	if c.needsMore {
		return "", u.refusedAgain(c)
	}
	err = u.updateLogin(func(l *savedLogin) (err error) {
		if l.AccessToken == refused && l.RefreshToken != "" { // otherwise another request has renewed it
			err = u.refresh(ctx, l)
		}
		token = l.AccessToken
		return err
	})
	if err == nil && (token == "" || token == refused) {
		err = u.refusedAgain(c)
	}
	return token, err
}

// refusedAgain notes the scopes that the token lacks, so that the next login asks for them.
func (u userGrant) refusedAgain(c tokenDemand) error {
	advice := fmt.Sprintf("run `toolrun login %s` (in Go, call mcptool.Login)", u.ID)
	if !c.needsMore {
		return fmt.Errorf("%w: %s", ErrLoginNeeded, advice)
	}
	if len(u.OAuth.Scopes) > 0 {
		advice = "add them to its oauth scopes, and " + advice
	}
	return errors.Join(
		fmt.Errorf("%w with more scopes (%s): %s", ErrLoginNeeded, clip.Text(printable(strings.Join(c.scopes, " ")), mostQuoted), advice),
		u.updateLogin(func(l *savedLogin) error {
			l.Scopes = unionOf(l.Scopes, c.scopes)
			return nil
		}))
}

// refresh renews l's tokens where they came from. If the authorization server has ended the login, it leaves l with none.
func (u userGrant) refresh(ctx context.Context, l *savedLogin) error {
	// oauth2.Config cannot send the resource, which MCP requires. This one takes any grant type.
	config := clientcredentials.Config{
		ClientID: l.ClientID, ClientSecret: cmp.Or(u.OAuth.ClientSecret, l.ClientSecret), TokenURL: l.TokenURL, AuthStyle: l.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {l.RefreshToken}, "resource": {l.Resource}},
	}
	token, err := config.Token(u.tokenContext(ctx))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// A client that registered itself may have been forgotten, and a new login registers another.
		if refused.ErrorCode == "invalid_grant" || refused.ErrorCode == "invalid_client" && u.OAuth.ClientID == "" {
			l.AccessToken, l.RefreshToken = "", ""
			return nil
		}
	}
	if err != nil {
		return fmt.Errorf("its login could not be renewed: %w; if that lasts, run `toolrun login %s`", tokenError(err, config.ClientSecret, l.RefreshToken), u.ID)
	}
	l.AccessToken, l.RefreshToken, l.Expiry = token.AccessToken, cmp.Or(token.RefreshToken, l.RefreshToken), token.Expiry
	return nil
}
