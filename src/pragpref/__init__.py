"""Learn what a person wants from a few choices and the reasons they give.

`__init__.pyi` lists the public API. Each name is imported on first use, so that parsing never waits
for torch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
