"""Points, tie-breaks, tables and brackets, for the real season and for simulated ones."""
