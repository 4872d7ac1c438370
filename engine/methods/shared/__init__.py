"""What the methods build on."""
