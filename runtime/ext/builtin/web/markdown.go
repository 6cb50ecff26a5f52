package web

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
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
	if markdown, err = toMarkdown(article.Node); err == nil && markdown == "" {
		err = errNoText
	}
	title, _ = clip(article.Title(), maxTitleChars)
	return title, markdown, err
}

func toMarkdown(root *html.Node) (string, error) {
	doc := goquery.NewDocumentFromNode(root)
	doc.Find(`img[src^="data:"]`).Remove() // Thousands of characters that tell a model nothing.
	for _, t := range doc.Find("table").EachIter() {
		if sparse(t) {
			flatten(t)
		}
	}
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

// sparse reports whether a table's grid is far larger than the cells written in it. Markdown spells out the whole
// grid, so a single huge colspan could otherwise take all memory.
func sparse(t *goquery.Selection) bool {
	var cells, covered, widest int64
	rows := t.Find("tr")
	for _, row := range rows.EachIter() {
		var width int64
		for _, cell := range row.Children().EachIter() {
			cells++
			width += span(cell, "colspan")
			covered += span(cell, "colspan") * span(cell, "rowspan")
		}
		widest = max(widest, width)
	}
	return max(covered, widest*int64(rows.Length())) > 16*cells
}

func span(cell *goquery.Selection, attribute string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(cell.AttrOr(attribute, "")), 10, 20) // On overflow, the largest value.
	return max(n, 1)
}

// flatten makes a paragraph of each cell.
func flatten(t *goquery.Selection) {
	for _, node := range append(t.Find("tr, td, th").Nodes, t.Get(0)) {
		node.Data, node.DataAtom = "div", atom.Div
	}
}
