// Package browser tests toolgen's pages in Chromium. Its tests have the tag integration.
//
// With SCREENSHOTS set to a folder, they leave a picture there of each screen, in both themes.
package browser
