"""Results in words, tables and charts, in English and Czech."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["charts"])
