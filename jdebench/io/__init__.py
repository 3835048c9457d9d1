"""Reading users' files: tables, formats and sample sheets."""
