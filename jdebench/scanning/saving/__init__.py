"""A scan on disk: its folder, its record, and its workbook."""
