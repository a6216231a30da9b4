import os

# NumPy's BLAS workers spin long after a product. This must come before NumPy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from .command import main

raise SystemExit(main())
