"""A terminal workbench for word-sense annotation."""
