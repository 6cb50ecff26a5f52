// Package partial mends text that was cut at a number of bytes.
package partial

import "unicode/utf8"

// Trim drops an unfinished UTF-8 character from the end of data.
func Trim(data []byte) []byte {
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return data[:i]
		}
	}
	return data
}
