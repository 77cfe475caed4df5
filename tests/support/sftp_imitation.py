"""An imitation of ssh and its server in one, for the faults that OpenSSH never has.

It speaks SFTP on its standard streams. $SFTP_FAULT names the fault.
"""

import os
import select
import struct
import sys
import time

FAULT = os.environ["SFTP_FAULT"]
STAT, FSTAT, OPEN, READ, OPENDIR, READDIR, CLOSE = 17, 8, 3, 5, 11, 12, 4
folders = {}


def string(data):
    return struct.pack(">I", len(data)) + data


def status(code):
    return 101, struct.pack(">I", code) + string(b"As \x1b[2Jit is") + string(b"")


def attributes(path):
    found = os.stat(path)
    if FAULT == "no sizes":
        return struct.pack(">I", 0) if os.path.isfile(path) else struct.pack(">II", 4, 0o40755)
    return struct.pack(">IQIII", 13, found.st_size, found.st_mode, 0, int(found.st_mtime))


def read_folder(path):
    if not folders[path]:
        if FAULT == "listing is cut":
            sys.exit(255)
        return status(3 if FAULT == "listing fails" else 1)
    if FAULT == "no attributes":
        names, folders[path] = folders[path], []
        return 104, struct.pack(">I", len(names)) + b"".join(string(n) + bytes(8) for n in names)
    name = folders[path].pop()
    shown = {"name climbs": b"../" + name, "name has NUL": name + b"\0x"}.get(FAULT, name)
    return 104, struct.pack(">I", 1) + string(shown) + string(b"") + attributes(path + b"/" + name)


def read_file(path, offset, length):
    with open(path, "rb") as file:
        file.seek(offset)
        sizes = {"short reads": min(length, 10007), "long reads": length + 1}
        data = file.read(sizes.get(FAULT, length))
    if FAULT == "hangs once" and offset > 0 and not os.path.exists("../hung"):
        open("../hung", "w").close()
        time.sleep(600)
    return (103, string(data)) if data and not (FAULT == "early end" and offset) else status(1)


def answer(kind, body):
    size = struct.unpack(">I", body[:4])[0]
    path, rest = body[4:4 + size], body[4 + size:]
    if kind == OPENDIR:
        folders[path] = os.listdir(path)
    if kind in (OPEN, OPENDIR):
        return 102, string(path)
    if kind == STAT or (kind == FSTAT and FAULT != "no fstat"):
        return 105, attributes(path)
    if kind == READ:
        return read_file(path, *struct.unpack(">QI", rest))
    return read_folder(path) if kind == READDIR else status(0 if kind == CLOSE else 8)


def send(kind, body):
    sys.stdout.buffer.write(string(bytes([kind]) + body))
    sys.stdout.buffer.flush()


def receive():
    """Returns the next requests. To see how many are in flight, it waits until no more come."""
    packets = []
    while not packets or (FAULT == "no attributes" and select.select([0], [], [], 0.05)[0]):
        if not (head := read(4)):
            return []
        packets.append(read(struct.unpack(">I", head)[0]))
    if len(packets) > 600:
        sys.exit("too many requests at once")
    return packets


def read(size):
    data = b""
    while len(data) < size and (more := os.read(0, size - len(data))):
        data += more
    return data


if FAULT == "greeting":
    print("Welcome!", flush=True)
while received := receive():
    for packet in received:
        kind, body = (2, b"") if packet[0] == 1 else answer(packet[0], packet[5:])
        send(kind, packet[1:5] + body)
