"""The Kunlun XPU."""
