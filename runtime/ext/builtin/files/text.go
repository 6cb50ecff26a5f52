package files

import "golang.org/x/text/transform"

// lineFeeds is a [transform.Transformer] that turns CRLF and CR into LF.
type lineFeeds struct{ afterCR bool }

func (l *lineFeeds) Reset() { l.afterCR = false }

func (l *lineFeeds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for i, c := range src {
		if written == len(dst) {
			return written, i, transform.ErrShortDst
		}
		switch {
		case c == '\r':
			dst[written] = '\n'
			written++
		case c != '\n' || !l.afterCR:
			dst[written] = c
			written++
		}
		l.afterCR = c == '\r'
	}
	return written, len(src), nil
}
