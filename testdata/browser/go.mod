module github.com/toolgen-dev/toolgen/testdata/browser

go 1.26.0

require (
	github.com/chromedp/cdproto v0.162.7
	github.com/chromedp/chromedp v0.25.0
)

require (
	github.com/kljensen/snowball v0.10.0 // indirect
	golang.org/x/text v0.14.0 // indirect
)

require (
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/toolgen-dev/toolgen v0.2.0
)

replace github.com/toolgen-dev/toolgen => ../..
