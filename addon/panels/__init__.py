"""The sidebar's Life 3D tab."""
