# OLD module -> c45core.tree.using.explain (importances)
import c45core.tree.using.explain as _new

importances = _new.importances
