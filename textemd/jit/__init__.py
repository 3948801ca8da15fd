"""What the kernels need from Numba: a safe disk cache, SIMD registers and raw scratch memory."""
