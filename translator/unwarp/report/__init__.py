"""The migration report: what ports, what blocks, what fits, and what will be slow."""
