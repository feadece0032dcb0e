"""Settings for every run of pytest, which includes the doctests and the notebooks."""

import os

os.environ["TABNET_COURSE_STRICT"] = "1"  # a claim that misses is an error
os.environ["TABNET_COURSE_WORK"] = "none"  # a reader's saved work is neither read nor written
