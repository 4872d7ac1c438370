"""What a run found, as figures and as files."""
