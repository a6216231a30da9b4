"""What the XPU and the MT-3000 have in common: versions of kernels, and their launchers."""
