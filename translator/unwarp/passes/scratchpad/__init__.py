"""The memory rewrite, for devices whose cores work in scratchpads and reach the rest by copies."""
