"""The dashboard: Textual screens over the view state in `app.view`."""
