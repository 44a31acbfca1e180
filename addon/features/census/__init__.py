"""What a run holds at the present frame."""
