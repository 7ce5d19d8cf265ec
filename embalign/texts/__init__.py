"""Documents to a corpus, a corpus to spaces, and the evidence that only texts can give."""
