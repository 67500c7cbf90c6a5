"""One module for each file format. Records in, records out."""
