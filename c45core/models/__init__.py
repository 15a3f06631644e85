"""The training set, the tree's companions, their blend, and the model as a document."""
