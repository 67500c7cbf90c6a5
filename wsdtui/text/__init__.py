"""Tokens, roots, segmentation and safe display."""
