"""The user's own objects as seeds and as spaces."""
