# Why a row is on the list. These are cells of the column `selected_by`.
selected_by_advised: offer effect
selected_by_probability: risk
selected_by_profit: expected profit
selected_by_uplift: risk, to keep testing offers
selected_by_explored: at random, to learn
selected_by_retested: retest of the offers
selected_as_control: "DO NOT CONTACT: control group"
pages_column_selected_by: Selected by

# How many offers were assigned at random, and why.
random_offers_all: "Offers are assigned at random, to learn which offer keeps which subscribers."
random_offers_some: "{count:,} of the {targets:,} targets {count:gets|get} a random offer, to go on measuring the offers, also among subscribers unlike those tested so far. The others get the offer that suits them best."
list_partly_called: "The contacts of {month} cover only about the first {share:.0%} of its list, so the offers' effects are learnt from that part alone. If the team cannot call more, lower `campaign.size` in churn.yml, so that the random tests of the offers are called too."

# One conclusion for each offer.
offer_conclusion: "{offer}: {finding} {action}"
offer_finding_pays: "It pays: it has returned about {net:,.0f} after costs."
offer_action_pays: Keep making it.
offer_finding_keeps: It keeps about {count} of every 100 subscribers who are offered it.
offer_finding_keeps_unproven_return: It keeps about {count} of every 100 subscribers who are offered it. That it pays is not proven yet.
offer_action_keeps: Keep making it.
offer_finding_keeps_some: It helps only some subscribers, and keeps about {count} of every 100 of those.
offer_action_keeps_some: Keep it for them. `churn uplift` shows who they are.
offer_finding_unproven: "Not proven yet: the results so far could be chance."
offer_action_unproven: "Keep making it as the list says, to go on testing it."
offer_finding_untried: It has no results yet.
offer_action_untried: Make it as the list says, and record the contacts.
offer_finding_no_effect: It makes no clear difference, although it has been tested enough.
offer_action_no_effect: Replace it with another offer.
offer_finding_loses_money: It has cost more than it has brought in.
offer_action_loses_money: Make it cheaper, or remove it from `campaign.offers`.
offer_finding_harms: It drives subscribers away, about {count} of every 100 in the group where that was measured.
offer_action_harms: Stop making it, by removing it from `campaign.offers`.

# Returns in the terminal.
summary_net_unproven: "Not proven yet: the net return could be anywhere from {low:z,.0f} to {high:z,.0f}."
summary_net_unproven_cell: "not proven yet ({low:z,.0f} to {high:z,.0f})"
summary_expected_unproven: "Not proven yet: by the effect measured so far, this list could return anywhere from {low:z,.0f} to {high:z,.0f} after costs."
summary_uplift_fewer: "Choosing by risk keeps about {count:.0f} more of every 1,000 subscribers than choosing by how much an offer helps."
