"""Pattern files, tables and the clipboard."""
