# OLD module -> c45core.models.scorecard_summary (FEWEST_CASES is now MIN_CASES_FOR_RATE, card_sheet is now
import c45core.models.scorecard_summary as _new

FEWEST_CASES = _new.MIN_CASES_FOR_RATE
card_sheet = _new.summarise_scorecard
dangers = _new.risk_factors
