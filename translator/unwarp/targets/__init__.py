"""One package for each kind of device. None imports another."""
