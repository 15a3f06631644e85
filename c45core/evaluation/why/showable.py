# OLD module -> c45core.evaluation.why.cases (learnt_inputs is now model_inputs)
import c45core.evaluation.why.cases as _new

learnt_inputs = _new.model_inputs
