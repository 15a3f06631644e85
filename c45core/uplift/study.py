# OLD module -> c45core.uplift.evaluation (study_uplift is now evaluate_uplift)
import c45core.uplift.evaluation as _new

study_uplift = _new.evaluate_uplift
