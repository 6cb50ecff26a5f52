package web

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

const maxTitleChars = 300

var errNoText = errors.New("the page has no text; it may need JavaScript, so try another source")

// mainText returns the title of an HTML page, and its main content as Markdown with absolute links.
func mainText(source string, location *url.URL) (title, markdown string, err error) {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(source))
	if err != nil {
		return "", "", fmt.Errorf("the page cannot be read as HTML: %w", err)
	}
	if declared, err := location.Parse(doc.Find("base[href]").AttrOr("href", "")); err == nil {
		location = declared
	}
	location.User = nil
	article, err := readability.FromDocument(doc.Get(0), location)
	if err != nil {
		return "", "", fmt.Errorf("the page's main text cannot be found: %w", err)
	}
	if article.Node == nil {
		return "", "", errNoText
	}
	// An embedded image is thousands of characters that tell a model nothing.
	goquery.NewDocumentFromNode(article.Node).Find(`img[src^="data:"]`).Remove()
	if markdown, err = toMarkdown(article.Node); err == nil && markdown == "" {
		err = errNoText
	}
	title, _ = clip(article.Title(), maxTitleChars)
	return title, markdown, err
}

func toMarkdown(root *html.Node) (string, error) {
	simplify(root, 0)
	markdown, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(),
		table.NewTablePlugin(
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithHeaderPromotion(true),
		),
	)).ConvertNode(root)
	return string(markdown), err
}
