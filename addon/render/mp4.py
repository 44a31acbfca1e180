"""Says in an MP4 how its colours were converted. Players take an HD video that does not say for BT.709.

An MP4 is a tree of boxes, each a 32-bit size, a name and a body (ISO/IEC 14496-12). The colours are told by a `colr`
box at the end of the video's sample entry. Blender puts `moov` last in the file, so it can grow without moving a frame.
"""

import struct
from pathlib import Path

# The boxes from `moov` down to the sample entry, and the bytes that each has before its children.
_PATH = ((b"trak", 0), (b"mdia", 0), (b"minf", 0), (b"stbl", 0), (b"stsd", 8), (b"avc1", 78))
# BT.709 primaries and curve, as later Blenders write; the BT.601 matrix; limited range (ITU-T H.273).
_BT601 = struct.pack(">I4s4sHHHB", 19, b"colr", b"nclx", 1, 1, 6, 0)
_HEADER = struct.Struct(">I4s")


def tag_as_bt601(path: Path) -> None:
    with path.open("r+b") as file:
        start = 0
        while (header := _HEADER.unpack(file.read(_HEADER.size)))[1] != b"moov":
            start += header[0] if header[0] != 1 else int.from_bytes(file.read(8))  # 1 stands for a 64-bit size
            file.seek(start)
        file.seek(start)
        moov = _tagged(bytearray(file.read()))
        file.seek(start)
        file.write(moov)


def _tagged(moov: bytearray) -> bytearray:
    enclosing, at = [0], _HEADER.size
    for name, fields in _PATH:
        while (header := _HEADER.unpack_from(moov, at))[1] != name:
            at += header[0]
        enclosing.append(at)
        end, at = at + header[0], at + _HEADER.size + fields
    for start in enclosing:
        size, name = _HEADER.unpack_from(moov, start)
        _HEADER.pack_into(moov, start, size + len(_BT601), name)
    moov[end:end] = _BT601
    return moov
