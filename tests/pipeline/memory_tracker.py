"""The pipeline's `Registry`, and the parts of its `Tracker` that promotion needs, in memory."""

from c45core.pipeline.registry import RegisteredVersion


class MemoryRegistry:
    belongs_to_workspace = True

    def __init__(self):
        self.models, self.decisions = {}, {}
        self._champion = self._recorded = self._decided_state = None

    def champion(self):
        return self._champion

    def set_champion(self, version):
        assert version in self.models
        self._champion = self._recorded = version

    def move_alias(self, version):
        self._champion = version

    def recorded_champion(self):
        return self._recorded

    def record_champion(self, version):
        self._recorded = version

    def clear_champion(self):
        self._champion = None

    def versions(self):
        return {
            version: RegisteredVersion(version, model.training.fingerprint, version in self.decisions)
            for version, model in self.models.items()
        }

    def load(self, version):
        return self.models[version]

    def decided_state(self):
        return self._decided_state

    def set_decided_state(self, fingerprint):
        self._decided_state = fingerprint


class MemoryTracker:
    def __init__(self):
        self.registry = MemoryRegistry()
        self.decisions = self.registry.decisions
        self.manual_promotions, self.trials = [], {}

    def connect(self):
        return self

    def log_training(self, model):
        version = str(len(self.registry.models) + 1)
        self.registry.models[version] = model
        return version

    def log_decision(self, version, decision):
        self.decisions[version] = decision

    def log_trial(self, version, decision):
        self.trials[version] = decision

    def log_manual_promotion(self, version, previous, by_alias=False):
        self.manual_promotions.append((version, previous))
