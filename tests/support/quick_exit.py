"""A plugin for the runs that tests start. Python would search all objects for garbage as it exits, three times."""

import atexit
import gc

atexit.register(gc.freeze)
