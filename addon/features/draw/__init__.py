"""The Draw Cells tool."""
