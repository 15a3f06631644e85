# OLD module -> c45core.uplift.model (Study is now UpliftEvaluation, Comparison)
import c45core.uplift.model as _new

Study = _new.UpliftEvaluation
Comparison = _new.Comparison
