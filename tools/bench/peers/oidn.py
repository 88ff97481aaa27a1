"""Open Image Denoise through its C interface, for the peers that have no denoiser built in."""

import ctypes
from pathlib import Path

import numpy as np

from bench.pictures import Pixels

# Values of the enumerations in oidn.h.
CPU, FLOAT3 = 1, 3
QUALITIES = {"fast": 4, "high": 6}


class Denoiser:
    """Keeps its network and buffers from one picture to the next."""

    def __init__(self, folder: Path, size: int, quality: str) -> None:
        self.library = library = ctypes.CDLL(str(folder / "libOpenImageDenoise.so.2"))
        library.oidnNewDevice.restype = library.oidnNewFilter.restype = ctypes.c_void_p
        self.device = ctypes.c_void_p(library.oidnNewDevice(CPU))
        library.oidnSetDeviceBool(self.device, b"setAffinity", False)
        library.oidnCommitDevice(self.device)
        self.filter = ctypes.c_void_p(library.oidnNewFilter(self.device, b"RT"))
        self.images = np.zeros((4, size, size, 3), np.float32)
        layout = [ctypes.c_size_t(number) for number in (size, size, 0, 0, 0)]
        for role, image in zip(("color", "albedo", "normal", "output"), self.images, strict=True):
            name = role.encode()
            library.oidnSetSharedFilterImage(self.filter, name, image.ctypes, FLOAT3, *layout)
        library.oidnSetFilterBool(self.filter, b"hdr", True)
        library.oidnSetFilterInt(self.filter, b"quality", QUALITIES[quality])
        library.oidnCommitFilter(self.filter)

    def __call__(self, color: Pixels, albedo: Pixels, normal: Pixels) -> Pixels:
        # The filter keeps the albedo's edges, so the sky goes there too, as it does in matprev.
        sky = ~normal.any(axis=-1, keepdims=True)
        self.images[:3] = color, np.where(sky, color, albedo).clip(0, 1), normal
        self.library.oidnExecuteFilter(self.filter)
        message = ctypes.c_char_p()
        if self.library.oidnGetDeviceError(self.device, ctypes.byref(message)):
            raise RuntimeError(f"Open Image Denoise: {message.value!r}")
        return np.where(sky, color, self.images[3])
