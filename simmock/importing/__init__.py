"""`simmock import`: from transcripts in any vendor's format to draft scenarios."""
