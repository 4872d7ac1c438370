"""What the dashboard shows, as state and lines of plain text. Nothing here needs a terminal."""
