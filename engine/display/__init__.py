"""How results show themselves without Blender: as text, as tables and as SVG."""
