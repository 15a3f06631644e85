"""The import path of `ChurnModel` in the first release.

MLflow stores each model's loading code with the model, and the code of format 1 imports the class from here.
The class cannot move here, because the code of later formats imports it from `c45core.models.document`.
"""

from c45core.models.document import ChurnModel

__all__ = ["ChurnModel"]
