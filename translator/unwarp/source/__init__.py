"""Source files, spans, edits and diagnostics, and the lexical first stage of a port."""
