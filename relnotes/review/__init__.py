"""`relnotes review`: a local page on which a person finishes the notes."""
