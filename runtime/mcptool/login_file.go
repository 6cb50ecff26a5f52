package mcptool

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	goruntime "runtime"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/oauth2"
)

const loginVersion = 1

// A savedLogin is the file of one group's login.
type savedLogin struct {
	Version int `json:"version"`
	// Server is a digest of the address and the client that the login is for. The address itself may hold a secret.
	Server string `json:"server"`

	// These say how the tokens are renewed. A client's secret is here only if Login registered the client.
	TokenURL     string           `json:"token_url"`
	Resource     string           `json:"resource"`
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`

	// Scopes are those that the next login asks for: the last one's, and any that the server has missed since.
	Scopes       []string  `json:"scopes,omitempty"`
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
}

// LoginDir returns where [Login] keeps tokens by default: toolgen/logins in [os.UserConfigDir].
// It returns "" for a user who has no such folder.
func LoginDir() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "toolgen", "logins")
}

func (g Group) loginDigest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", g.URL, g.OAuth.ClientID, g.OAuth.Issuer)))
}

// loginPath returns "" if there is no folder for logins.
func (g Group) loginPath() string {
	if g.OAuth.Dir == "" {
		return ""
	}
	return filepath.Join(g.OAuth.Dir, g.ID+"-"+g.loginDigest()[:16]+".json")
}

// account tells the group's logins apart, and is "" with none. OAuth does not tell a client who has logged in,
// so it goes by the longest-lived token.
func (g Group) account() string {
	if g.OAuth == nil || g.OAuth.isService() {
		return ""
	}
	l, err := g.readLogin()
	if token := cmp.Or(l.RefreshToken, l.AccessToken); err == nil && token != "" {
		return digest(token)
	}
	return ""
}

// withLoginLock runs do while no other goroutine or process uses the group's login.
// A refresh token may be good for one use, and a second can end the login.
func (g Group) withLoginLock(do func() error) error {
	unlock, err := lockedfile.MutexAt(g.loginPath() + ".lock").Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// updateLogin lets change read and edit the group's login, if there is one.
func (g Group) updateLogin(change func(*savedLogin) error) error {
	if _, err := os.Stat(g.loginPath()); err != nil {
		return nil //nolint:nilerr // a server that needs no login must work for a user who has no home
	}
	return g.withLoginLock(func() error {
		l, err := g.readLogin()
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		before := l
		if err := change(&l); err != nil || reflect.DeepEqual(l, before) {
			return err
		}
		return g.writeLogin(l)
	})
}

var errLaterLogin = errors.New("was written by a later release")

func (g Group) readLogin() (l savedLogin, err error) {
	path := g.loginPath()
	info, err := os.Stat(path)
	if err != nil {
		return l, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return l, err
	}
	var fault string
	switch err := json.Unmarshal(data, &l); {
	case l.Version > loginVersion:
		return savedLogin{}, fmt.Errorf("%s %w; upgrade, or run `toolrun logout %s`", path, errLaterLogin, g.ID)
	case err != nil || l.Version < 1:
		fault = "is damaged"
	case l.Server != g.loginDigest():
		fault = "is for another server"
	case info.Mode().Perm()&0o077 != 0 && goruntime.GOOS != "windows":
		fault = "is open to other users"
	default:
		return l, nil
	}
	return savedLogin{}, fmt.Errorf("%w, as %s %s: run `toolrun login %s`", ErrLoginNeeded, path, fault, g.ID)
}

// writeLogin replaces the file whole, with one that only its owner can read.
func (g Group) writeLogin(l savedLogin) error {
	l.Version, l.Server = loginVersion, g.loginDigest()
	file, err := os.CreateTemp(g.OAuth.Dir, ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(l), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), g.loginPath())
}
