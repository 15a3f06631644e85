"""The training set, the members of the blend, and the trained model as a document."""
