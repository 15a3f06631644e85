# OLD module -> c45core.campaign.uplift_model
from c45core.campaign.uplift_model import newest_uplift as newest_uplift
from c45core.campaign.uplift_model import save_uplift as save_uplift
