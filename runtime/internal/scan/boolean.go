package scan

// Boolean reads the content of a string that stands for a boolean, in JSON's spelling, in Python's or in capitals.
func Boolean(text string) (value, ok bool) {
	switch text {
	case "true", "True", "TRUE":
		return true, true
	case "false", "False", "FALSE":
		return false, true
	}
	return false, false
}
