# The target list, the campaigns and their results.
top_no_campaign: No list that was used has its outcomes on record yet.
top_net: 'Net return of the campaigns so far ({count}), with its 95% interval: {net}.'
top_kept: 'Subscribers kept: {kept}.'
top_revenue_kept: They are worth {revenue}, and the contacts cost {cost}.
top_month: '{month} alone: {net}.'
net_unproven: not proven yet
value_months: A kept subscriber's value counts for {months} months.
value_one_month: A kept subscriber's value counts for one month (campaign.value_months in churn.yml).
value_unstated: Revenue counts each kept subscriber's value once, which for a monthly fee is one month. To get a net
  return, set campaign.value_months in churn.yml to the number of months that the value should count for.
top_expected: By the effect so far, it should return {value} net ({low} to {high}).

now_empty_list: The target list is empty.
now_call: Contact {targets} of the {subscribers} subscribers.
now_expect: 'Left alone, about {leavers} of them would leave: {share} of all expected leavers. A random
  list of that size would hold about {random}.'
steps: Steps
step_call_probability: Work through the targets file from the top. Each row gives its reasons.
step_call_profit: Work through the targets file from the top. It is ranked by expected profit, and each
  row gives its reasons.
step_call_uplift: Work through the targets file from the top. Those whom an offer helps most come first.
step_offers: 'Make each the offer that their row names:'
step_consensus: All {models} models agree on the first {count}.
step_control: Leave the {count} in the control file alone. They will show whether the campaign works.
step_record: 'Record who was really contacted:'
step_recorded: '{count} contacts are recorded.'
excluded_leavers: '{count} who have already left are not listed.'
excluded_stayers: '{count} who are known to have stayed are not listed, nor counted above.'
excluded_do_not_contact: '{count} on the do-not-contact list are not listed.'
excluded_cooling_off: '{count} are not listed because they were in a recent campaign.'
short: The list fills {targets} of {budget} places.
short_profit: It holds only those for whom a contact is expected to pay.
short_votes: It holds only those with {votes} or more votes.
short_profit_and_votes: It holds only those with {votes} or more votes for whom a contact is expected
  to pay.
short_excluded: No more subscribers may be contacted.
short_cost: The ceiling on its cost allows no more.
short_uplift: It holds only those whom an offer is expected to help, and those in a random test of the offers.
excluded_second_lines: '{count} further lines of a household are not listed.'
expected_return: Expected net return
by_measured_effect: by the effect measured so far
ranking_untested: By risk. Too few subscribers with known outcomes were drawn at random to test an uplift tree.
ranking_same: By risk. An uplift tree, learnt from {cases:,} who were drawn at random, would change nothing.
ranking_not_better: By risk. Tested on {cases:,} who were drawn at random, the uplift tree keeps {more} more in 1,000, and
  it takes {margin} to be beyond chance.
ranking_uplift: By uplift. Tested on {cases:,} who were drawn at random, it keeps {more} more in 1,000 than the ranking by
  risk, and {margin} is beyond chance.

contacted: Contacted
of_listed: '{count} were listed'
none_recorded: no contacts were recorded
no_verdict: 'No contacts are recorded, so there is no verdict on that campaign. If the list was used, record them:'
effect_month: The campaign of {month}
effect_pooled: All campaigns together ({count})
arm_targets: Targets ({count})
arm_control: Control ({count})
effect: 'The share who left. Control minus targets: {reduction} points (95% interval {low} to {high}).'
verdict_fewer_left: fewer left
verdict_more_left: more left
verdict_no_clear_difference: no clear difference
verdict_too_small: too few to tell
control_needed: To show a change of a quarter in churn takes about {count} controls in all.
accepted: Accepted
kept: Subscribers kept
revenue_kept: Revenue kept
cost: Cost
net_return: Net return
unnamed_offer: (no name)
pay_note: Targets are set against controls as drawn. The small figures are 95% intervals, made wide enough to be
  checked every month.
pay_offers: Each offer has its own controls, so the offers need not add up to the whole.
pay_assumed: '≈ marks a cost that assumes how many were reached or accepted. Record the contacts, with a column named accepted.'
pay_no_value: For revenue, set data.value in churn.yml.
pay_no_cost: For costs, set campaign.contact_cost and the offers' costs in churn.yml.
uplift_share: Of those drawn
uplift_effects: What each offer does
uplift_note: Measured on subscribers who chose no rule. It speaks only for subscribers like those who were drawn.

uplift_rule: '{rule} ({share} of subscribers):'
uplift_or_missing: ({condition} or {missing})
uplift_keeps: '{offer} keeps {count} in 100, 95% interval {low} to {high}'
uplift_drives_away: '{offer} drives away {count} in 100, 95% interval {low} to {high}'
uplift_unclear: '{offer} makes no clear difference, 95% interval {low} to {high} kept in 100'
uplift_unmeasured: '{offer} was not tried on enough of them'

# The notes on a list. They are stored by key.
list_short: 'The list fills {targets:,} of {budget:,} places: {cause}.'
list_short_with_control: 'The list fills {targets:,} of {budget:,} places: {cause}, of whom {control:,} form the control group.'
list_short_cost: '`max_cost` allows only {selected:,} subscribers'
list_short_uplift: an offer is expected to help, or is being tested on, only {selected:,} subscribers
list_short_votes: only {selected:,} subscribers have {min_votes} votes or more
list_short_profit: a contact is expected to pay for only {selected:,} subscribers
list_short_exclusions: only {selected:,} subscribers may be contacted
list_groups_without_budget: '`campaign.size` has no budget for {count:,} value(s) of {column}, so nobody of those is listed.'
list_groups_without_control: '{count:,} group(s) of {column} are so small that they drew no control.'
list_ineligible: '{count:,} subscribers are not eligible, and are not listed.'
list_second_lines: A household is listed once, so {count:,} further lines were passed over.
list_open_subscribers: The list is drawn from the {count:,} whose outcome is not known yet.
list_lacking_value: '{count:,} subscribers have no {column}, so no profit is expected of them and they are not listed.'
list_do_not_contact_unmatched: '{file} ruled nobody out. Check that its ids are the extract''s.'
list_unrecorded: No contacts are recorded for {month}. The targets of that list may therefore be listed again. If the list was used,
  record its contacts with `churn contacts FILE --month {month}`.
list_unrecorded_waiting: No contacts are recorded for {month}. The targets and controls of that list are still left out until their
  outcome is due. If the list was used, record its contacts with `churn contacts FILE --month {month}`.
list_retest: An offer seems to drive subscribers away. It is withheld except in a random test of {count:,} targets, which will show
  whether the harm is real and lasts. To stop making an offer altogether, remove it from `campaign.offers` in churn.yml.
list_value_counted_once: The expected profit counts each subscriber's {column} once. If that is a monthly amount, set
  `campaign.value_months` in churn.yml to the months that it should count for.
list_replaced: This list replaces the one that version {version} gave for {month}. Nobody of its control group has become a target.
list_frozen_contacted: Contacts are recorded for {month}, so its list and control group are kept as they were.
list_frozen_delivered: The targets were delivered for {month}, so its list and control group are kept as they were.
list_withdrawn: '{count:,} target(s) have joined the do-not-contact list, and were taken out of the files. If the list is in your CRM,
  deliver it again.'

# The notes on a trial.
trial_unused_unbalanced: 'The trial ''{name}'' does not drive the list: its groups differ too much to have been drawn at random.'
trial_unused_offers: 'The trial ''{name}'' does not drive the list: none of its offers ({offers}) is under `campaign.offers` in
  churn.yml. If you still make one of them, name it there.'
trial_rows_without_offer: '{count:,} row(s) have nothing in ''{column}'', and are left out.'
trial_rows_without_outcome: '{count:,} row(s) have no outcome in ''{column}'', and are left out.'
trial_dates_need_month: To learn from the dates in {columns}, give the trial's month with --month.

# A campaign's effect, as the summaries give it.
effect_summary: '{period}: {target_churn:.1%} of {targets:,} targets left, against {control_churn:.1%} of {control:,}
  in the control group. The reduction is {reduction:z.1f} percentage points (95% interval {low:z.1f} to {high:z.1f}).
  {conclusion}'
effect_months_pooled: '{count} {count:month|months} pooled'
effect_fewer_left: The campaign kept subscribers.
effect_more_left: The campaign seems to have driven subscribers away.
effect_no_clear_difference: The campaign made no clear difference.
effect_too_small: The groups are too small to tell whether the campaign worked.
effect_needs_controls: The groups are too small to tell whether the campaign worked. That takes about {count:,}
  control subscribers, added up over the months.
