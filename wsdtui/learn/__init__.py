"""Arrays in, arrays out. Rows are contexts, senses are numbers, and -1 means none."""
