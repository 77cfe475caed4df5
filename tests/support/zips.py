"""Zips for tests, honest and damaged."""

import io
import struct
import zipfile
from collections.abc import Mapping

DATE = (2021, 3, 4, 5, 6, 8)


class Pipe(io.BytesIO):
    """A writer that cannot go back puts a data descriptor after each member."""

    def seek(self, *where: int) -> int:
        raise OSError


def make_zip(members: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED,
             streamed: bool = False, comment: bytes = b"") -> bytes:
    data = Pipe() if streamed else io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = comment
        for name, body in members.items():
            archive.writestr(zipfile.ZipInfo(name, DATE), body, method)
    return data.getvalue()


def patch_entry(data: bytes, name: str, offset: int, form: str, value: int) -> bytes:
    """Changes a number in the directory's entry for a member."""
    place = data.rindex(name.encode()) - 46 + offset
    return data[:place] + struct.pack(form, value) + data[place + struct.calcsize(form):]


def below(folder: str, members: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": body for name, body in members.items()}
