"""The JSON members of a ZIP file. Python 3.11's zipfile lacks zstd, which Inspect now writes."""

import struct
import zipfile
import zlib
from typing import Any, BinaryIO

import zstandard

from reviewer.formats.readers import limits
from reviewer.formats.readers.files.json_rows import parse
from reviewer.formats.readers.files.rows import BadRow, Place

_ZSTD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")  # it ends with the lengths of the name and of the extra field
_BLOCK = 1 << 24
_DAMAGE = (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, struct.error, EOFError, OSError, ValueError)


class Archive:
    def __init__(self, file: BinaryIO, place: Place) -> None:
        self._file = file
        try:
            self._zip = zipfile.ZipFile(file)
        except (*_DAMAGE, NotImplementedError):
            raise place.refusal("This ZIP file is damaged or cut short. Copy it again.") from None
        # Of two members with one name the later counts: that is how Inspect replaces a sample.
        self.members = {member.filename: member for member in self._zip.infolist()}
        sizes = [member.file_size for member in self.members.values()]
        if sum(sizes) > limits.MAX_FILE_BYTES:
            raise place.refusal(limits.too_large("What this unpacks to", limits.MAX_FILE_BYTES))
        if max(sizes, default=0) > limits.MAX_PIECE_BYTES:
            raise place.refusal(limits.too_large("What one member of this unpacks to", limits.MAX_PIECE_BYTES))

    def json(self, name: str) -> Any:
        member = self.members[name]
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, _ZSTD) or member.flag_bits & 1:
            raise BadRow("This is encrypted, or packed with something other than deflate or zstd.")
        try:
            text = self._unpacked(member).decode("utf-8-sig")
        except (*_DAMAGE, NotImplementedError, OverflowError):
            raise BadRow("This is damaged. Copy the file again.") from None
        return parse(text)

    def _unpacked(self, member: zipfile.ZipInfo) -> bytearray:
        """Never much more than the stated size, whatever the packed bytes would give."""
        data = bytearray()
        with self._zstd(member) if member.compress_type == _ZSTD else self._zip.open(member) as stream:
            while len(data) <= member.file_size and (block := stream.read(min(_BLOCK, member.file_size + 1))):
                data += block
        if len(data) != member.file_size or zlib.crc32(data) != member.CRC:
            raise zipfile.BadZipFile
        return data

    def _zstd(self, member: zipfile.ZipInfo) -> BinaryIO:
        self._file.seek(member.header_offset)
        self._file.seek(sum(_LOCAL_HEADER.unpack(self._file.read(_LOCAL_HEADER.size))), 1)
        packed = self._file.read(min(member.compress_size, limits.MAX_PIECE_BYTES))
        return zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)
