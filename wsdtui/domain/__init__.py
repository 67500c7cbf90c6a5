"""Frozen records, errors and the rules for gold. Standard library only."""
