package starter

func byHand(string) string { return "" }
