package ir

// The limits on one type, when every type within it is written out wherever it is used.
// A few lines of source can stand for far more than could be checked, written or read by a model.
const (
	MaxValues    = 100_000
	MaxLevels    = 256
	MaxTextBytes = 4 << 20
)
