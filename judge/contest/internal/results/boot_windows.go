package results

// Boot returns "", since Windows documents nothing that tells one start of the
// machine from another. Each resume then looks for the damage of a power cut.
func Boot() string { return "" }
