"""The largest inputs that are accepted. Anything past them is refused before it is allocated."""

TEXT_BYTES = 2 * 1024**3
MARKUP_BYTES = 256 * 1024**2  # of a document that is parsed whole, such as Word, XML or JSON
TOKENS = 400_000_000
VOCABULARY = 5_000_000
DIMENSIONS = 1024  # of a run; imported vectors may be wider
PARAMETERS = 2_000_000_000  # numbers in θ, or in a file of vectors
