// Package data has the tools json_parse, yaml_parse and csv_query.
//
// json_parse and yaml_parse keep the order of keys and every digit of a number, and refuse a repeated key. They take 1
// MiB of text, which may be in a Markdown fence, and 100 levels, and return at most 4 MiB, aliases expanded. YAML may
// have 100,000 keys, items, anchors and tags and, if it has any [ or {, 20,000 commas. Those in strings count too. JSON is not so limited.
//
// YAML is read as version 1.2, with merge keys, so no, on and dates are strings. Digits with a leading zero, such as
// 0644, stay a string too, as versions disagree on their value. Several documents give an array, and a value with a tag
// of its own, such as !Ref x, gives {"!Ref": "x"}.
//
// csv_query streams a file in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. It finds the separator (comma,
// semicolon, tab or bar) and the header from the first 100 rows, below any title, account details or # comments; the
// argument header_line overrules it. It trims cells, and passes over empty rows.
//
// Sums are exact decimals. A number may have thousands separators, a currency or percent sign, and a minus as accountants
// write it. A value such as 1,234 is read by the decimal mark of the column's other numbers, or else of the file's; if
// they show none, a comma-separated file has decimal points, and any other needs the argument decimal_mark.
// A currency code such as EUR must be on every number of the column, or on none.
//
// min and max also take dates, in digits or with English months, and give date in place of value. 01/02/2024 is read as
// the column's other dates show, or else needs date_order. A year of two digits is from 1969 to 2068, and Jan-24 is January 2024.
//
// An aggregate is over the whole column: a cell that is not a number, or not a date, is an error. Only empty cells, and
// the texts listed in missing, are left out. So is a row of totals: one whose figures are all sums of rows above it, and that
// either has a label such as Total or is the last and has none. A row that only may be a summary is an error, which totals
// settles: a last row that is the sum of the others, whatever its label, a closing Average, or up to ten rows below the last total.
//
// The result's notes tell of all that was left out or assumed. The limits are 1 MiB a row, and 100,000 groups with 8 MiB
// of names. A model gets at most 1,000 rows or about 50,000 bytes, and 2,000 bytes of each cell. A flow gets every row and
// group, and its node fails past 16 MiB.
package data

//go:generate toolgen
