# OLD module -> c45core.campaign.uplift_model
from c45core.campaign.uplift_model import UpliftModel as UpliftModel
