"""The project file. All SQL lives here."""
