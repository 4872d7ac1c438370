"""Starting work: settings as fields, completion, and what a plan would cost."""
