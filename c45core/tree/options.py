# OLD module -> c45core.tree.train (TreeOptions)
import c45core.tree.train as _new

TreeOptions = _new.TreeOptions
