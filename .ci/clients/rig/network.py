"""The network of a new namespace, which has only loopback."""

import fcntl
import socket
import struct
import sys

# From <linux/sockios.h> and <net/if.h>.
SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


def start_loopback() -> None:
    """Exits if there is any other interface, through which a client could reach a real model."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The clients run only where there is no network but loopback.")
    # `ip link set lo up` does the same, but not every machine has that program.
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
