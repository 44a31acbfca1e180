"""What operators and scripts do."""
