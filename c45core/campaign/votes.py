# OLD module -> c45core.campaign.candidates
from c45core.campaign.candidates import is_too_late as is_too_late
from c45core.campaign.candidates import month_votes as month_votes
from c45core.campaign.candidates import previous_months as previous_months
