"""Says in a video that its colours were converted as BT.601. Players take an HD video that does not say for BT.709."""

import struct
from mmap import mmap
from pathlib import Path

# The boxes from `moov` down to the sample entry, and the bytes that each has before its children.
_PATH = ((b"trak", 0), (b"mdia", 0), (b"minf", 0), (b"stbl", 0), (b"stsd", 8), (b"avc1", 78))
# BT.709 primaries and curve, as later Blenders write; the BT.601 matrix; limited range (ITU-T H.273).
_BT601 = struct.pack(">I4s4sHHHB", 19, b"colr", b"nclx", 1, 1, 6, 0)
_HEADER = struct.Struct(">I4s")

_SEGMENT, _CLUSTER, _BLOCK_GROUP, _BLOCK, _SIMPLE_BLOCK = 0x18538067, 0x1F43B675, 0xA0, 0xA1, 0xA3
_KEY_FRAME, _VP9_BT601 = b"\x49\x83\x42", 1


def tag_as_bt601(path: Path) -> None:
    (_tag_mp4 if path.suffix == ".mp4" else _tag_webm)(path)


def _tag_mp4(path: Path) -> None:
    """An MP4 is a tree of boxes, each a 32-bit size, a name and a body. The tag is a box in the video's sample entry.

    Blender puts `moov` last in the file, so it can grow without moving a frame.
    """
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


def _tag_webm(path: Path) -> None:
    """A WebM is a tree of elements, each an id, a size and a body. The tag is three bits of each VP9 key frame."""
    with path.open("r+b") as file, mmap(file.fileno(), 0) as data:
        at = 0
        while at < len(data):
            element, _, at = _number(data, at)
            _, size, at = _number(data, at)
            frame = at + 4  # past the block's track, time and flags
            if element in (_BLOCK, _SIMPLE_BLOCK) and _is_key_frame(data[frame : frame + 4]):
                data[frame + 4] = data[frame + 4] & 0b11111 | _VP9_BT601 << 5
            if element not in (_SEGMENT, _CLUSTER, _BLOCK_GROUP):
                at += size


def _is_key_frame(start: bytes) -> bool:
    """The frame marker, then zeros for profile 0, a new frame and a key frame; then the sync code."""
    return start[1:] == _KEY_FRAME and start[0] >> 2 == 0b100000


def _number(data: mmap, at: int) -> tuple[int, int, int]:
    """Its leading zeros and a one tell its length. Returns it with that one and without, and where it ends."""
    length = 9 - data[at].bit_length()
    number = int.from_bytes(data[at : at + length])
    return number, number ^ (1 << 7 * length), at + length
