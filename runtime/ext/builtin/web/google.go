package web

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/httpfail"
)

const googlePageSize = 10 // The most that the API allows.

func (s *Search) google(ctx context.Context, query string, n int) ([]hit, error) {
	var found []hit
	for len(found) < n {
		page, err := s.googlePage(ctx, query, len(found)+1, min(n-len(found), googlePageSize))
		if err != nil {
			return nil, err
		}
		if found = append(found, page...); len(page) < googlePageSize {
			break
		}
	}
	return found, nil
}

func (s *Search) googlePage(ctx context.Context, query string, start, n int) ([]hit, error) {
	reply, err := s.get(ctx, url.Values{
		"key": {s.apiKey}, "cx": {s.cx}, "q": {query}, "start": {strconv.Itoa(start)}, "num": {strconv.Itoa(n)},
	})
	if err != nil {
		return nil, err
	}
	var content struct {
		Kind  string
		Items []struct{ Title, Link, Snippet string }
		Error struct{ Message string }
	}
	err = json.Unmarshal(reply.data, &content)
	switch {
	case reply.StatusCode != http.StatusOK:
		return nil, httpfail.Status(reply.Response, httpfail.Mask(content.Error.Message, s.apiKey))
	case err != nil, content.Items == nil && content.Kind != "customsearch#search":
		return nil, reply.unexpected()
	}
	var found []hit
	for _, item := range content.Items {
		found = append(found, hit{item.Title, item.Link, item.Snippet})
	}
	return found, nil
}
