# OLD module -> c45core.models.document
from c45core.models.document import load_model as load_model
from c45core.models.document import save_model as save_model
