"""For every run of pytest, which includes the notebooks: a claim that misses is an error."""

import os

os.environ["TABNET_COURSE_STRICT"] = "1"
