# OLD module -> c45core.scorecard.model (export_text)
import c45core.scorecard.model as _new

export_text = _new.export_text
