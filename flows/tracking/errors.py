# OLD module -> c45core.pipeline.registry
from c45core.pipeline.registry import ForeignModelError as ForeignModelError
