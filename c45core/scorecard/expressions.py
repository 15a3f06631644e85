# OLD module -> c45core.scorecard.predict (scoring_sql)
import c45core.scorecard.predict as _new

scoring_sql = _new.scoring_sql
