"""Link Lab's algorithms: predict the labels and links of a network.

`__init__.pyi` lists the public names. Each is imported when first used, so that `import helpers`
is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
