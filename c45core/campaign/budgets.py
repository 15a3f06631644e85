# OLD module -> c45core.campaign.candidates
from c45core.campaign.candidates import check_groups as check_groups
