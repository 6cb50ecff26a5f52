package typetables

import (
	"errors"
	"io"
	"net/http"
)

// The samples' types have no comments, as those would be in the schemas.

type unit string

// The values of a unit.
const (
	Celsius    unit = "celsius"
	Fahrenheit unit = "fahrenheit"
)

type user struct {
	Name string `json:"name"`
}

var ann = user{Name: "Ann"}

type tree struct {
	Children []tree `json:"children"`
}

type job struct {
	Cancel func()
	Done   chan bool
	Value  interface{ Len() int }
	Err    error
}

type object struct {
	Key string
	Err error `json:"-"`
}

var errMissing = errors.New("no such key")

type stringCmd struct{ value string }

func (c *stringCmd) Result() (string, error) { return c.value, nil }

type statusCmd struct{ err error }

func (c *statusCmd) Err() error { return c.err }

type commandTag struct{ text string }

func (t commandTag) String() string { return t.text }

type apiResponse struct {
	*http.Response
	NextPage int
}

func response(status int, body io.Reader) *http.Response {
	return &http.Response{StatusCode: status, Body: io.NopCloser(body)}
}

func channelOf(users ...user) <-chan user {
	c := make(chan user, len(users))
	defer close(c)
	for _, u := range users {
		c <- u
	}
	return c
}

type grpcStream struct{ users <-chan user }

func (s *grpcStream) Recv() (user, error) {
	if u, open := <-s.users; open {
		return u, nil
	}
	return user{}, io.EOF
}
