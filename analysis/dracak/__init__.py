"""A balance analyzer for the combat of Svět Dračáku."""

import lazy_loader

# __init__.pyi lists the public names. Each is imported when first used, so that `dracak --help` need not wait
# for NumPy, nor a simulation for pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
