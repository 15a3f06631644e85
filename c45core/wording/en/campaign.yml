# The target list, the campaigns and their results.
net_unproven: not proven yet
value_unstated: Revenue counts each kept subscriber's value only once, which for a monthly fee is one month.
  To see a net return, set campaign.value_months in churn.yml to the number of months that a kept subscriber
  goes on paying.

now_empty_list: The target list is empty.
steps: Steps
step_offers: 'Give each target the offer that is named in their row:'
step_consensus: "All {models} models agree on {count} of them."
step_record: 'Afterwards, record who was actually contacted:'
step_recorded: '{count} contacts are recorded.'
excluded_leavers: '{count} who have already left are not listed.'
excluded_stayers: '{count} who are known to have stayed are not listed, and are not counted above.'
excluded_do_not_contact: '{count} on the do-not-contact list are not listed.'
excluded_cooling_off: '{count} are not listed because they were in a recent campaign.'
short: The list fills {targets} of {budget} places.
short_profit: It includes only subscribers for whom a contact is expected to make a profit.
short_votes: It includes only subscribers for whom at least {votes} of the models vote.
short_profit_and_votes: It includes only subscribers for whom at least {votes} of the models vote, and for
  whom a contact is expected to make a profit.
short_excluded: No other subscribers may be contacted.
short_cost: A longer list would exceed the campaign's maximum cost.
short_uplift: It includes only subscribers whom an offer is expected to help, and those in a random test of
  the offers.
excluded_second_lines: '{count} are not listed because each household is listed only once.'
expected_return: Expected net return
ranking_untested: "Ranked by risk. Choosing by how much an offer helps (uplift) needs more results from campaigns, or a past trial."
ranking_same: "Ranked by risk. In a test on {cases:,} subscribers, choosing by how much an offer helps (uplift) gave the same list."
ranking_not_better: "Ranked by risk. In a test on {cases:,} subscribers, choosing by how much an offer helps (uplift) did not clearly keep more of them. The test is repeated as results arrive."
ranking_uplift: "Ranked by uplift: how much an offer helps each subscriber. In a test on {cases:,} subscribers, choosing this way kept about {more} more of every 1,000 than choosing by risk, which is unlikely to be chance."

verdict_fewer_left: fewer left
verdict_more_left: more left
verdict_no_clear_difference: no clear difference
verdict_too_small: too few to tell
control_needed: Detecting a 25% change in churn takes about {count} control subscribers in all.
accepted: Accepted
kept: Subscribers kept
revenue_kept: Revenue kept
cost: Cost
net_return: Net return
unnamed_offer: (no name)
pay_note: All targets are compared with the control group, whether or not they were reached. The small numbers
  are 95% intervals, which stay valid when you check them every month.
pay_assumed: ≈ marks an estimated cost, because it is not known how many targets were reached or accepted.
  For the actual cost, record the contacts with a column named accepted.
uplift_share: Share of subscribers
uplift_effects: What each offer does
uplift_note: The effects were measured on subscribers who were not used to find these segments. They apply
  only to subscribers like those in the past campaigns and trials.

uplift_rule: '{rule} ({share} of subscribers):'
uplift_or_missing: ({condition} or {missing})
uplift_keeps: '{offer} keeps {count} in 100, 95% interval {low} to {high}'
uplift_drives_away: '{offer} drives away {count} in 100, 95% interval {low} to {high}'
uplift_unclear: '{offer} makes no clear difference, 95% interval {low} to {high} kept in 100'
uplift_unmeasured: '{offer} was not tried on enough of them'

# The notes on a list. They are stored by key.
list_short: The list fills {targets:,} of {budget:,} places, because {cause}.
list_short_with_control: The list fills {targets:,} of {budget:,} places, because {cause}. The control group
  takes {control:,} of them.
list_short_cost: '`campaign.max_cost` allows only {selected:,} {selected:subscriber|subscribers}'
list_short_uplift: an offer is expected to help, or is being tested on, only {selected:,} {selected:subscriber|subscribers}
list_short_votes: only {selected:,} {selected:subscriber has|subscribers have} {min_votes} {min_votes:vote|votes}
  or more, as `min_votes` requires
list_short_profit: a contact is expected to make a profit for only {selected:,} {selected:subscriber|subscribers}
list_short_exclusions: only {selected:,} {selected:subscriber|subscribers} may be contacted
list_groups_without_budget: '`campaign.size` has no budget for {count:,} {count:value|values} of {column},
  so those subscribers are not listed. To list them, add their groups to that setting in churn.yml.'
list_groups_without_control: '{count:,} {count:group|groups} of {column} {count:is|are} so small that nobody
  fell into the control group, so the campaign''s effect cannot be measured there. A larger `campaign.size`
  or `campaign.control_share` makes this less likely.'
list_ineligible: '{count:,} {count:subscriber is|subscribers are} not eligible under `data.eligible`, and {count:is|are}
  not listed.'
list_second_lines: Each household is listed only once, so {count:,} other {count:subscriber|subscribers} in
  the same households {count:was|were} left out.
list_open_subscribers: The list is chosen from the {count:,} {count:subscriber|subscribers} whose outcome is
  not known yet.
list_lacking_value: '{count:,} {count:subscriber has|subscribers have} no {column}, so their profit cannot
  be estimated and they are not listed. To have them considered, fill in that column in the extract.'
list_do_not_contact_unmatched: The do-not-contact file {file} excluded nobody from this list. If it should
  have, check that it uses the same ids as the extract.
list_unrecorded: No contacts are recorded for {month}, so that month's targets may be listed again. If that
  list was used, record its contacts with `churn contacts FILE --month {month}`.
list_unrecorded_waiting: No contacts are recorded for {month}, so that campaign's effect cannot be measured.
  Its targets and control group stay off new lists until their outcomes are due. If that list was used, record
  its contacts with `churn contacts FILE --month {month}`.
list_retest: An offer seems to drive subscribers away. It is withheld except in a random test of {count:,}
  {count:target|targets}, which will show whether the harm is real. To stop making an offer altogether, remove
  it from `campaign.offers` in churn.yml.
list_value_counted_once: The expected profit counts each subscriber's {column} once. If that is a monthly amount,
  set `campaign.value_months` in churn.yml to the number of months that a kept subscriber goes on paying.
list_replaced: This list replaces the one that version {version} made for {month}, so use the new files. Nobody
  in the earlier control group has become a target.
list_frozen_contacted: Contacts are recorded for {month}, so its list and control group are kept as they were.
  A new model or new settings will apply from the next month's list.
list_frozen_delivered: The targets were delivered for {month}, so its list and control group are kept as they
  were. A new model or new settings will apply from the next month's list.
list_withdrawn: '{count:,} {count:target has|targets have} joined the do-not-contact list, and {count:was|were}
  removed from the list''s files. If the list is in your CRM, send it again with `churn deliver`.'

# The notes on a trial.
trial_unused_unbalanced: The trial '{name}' is not used to rank the list, because its groups differ too much
  to have been assigned at random. If a column was recorded after the offer, load the trial again and leave
  that column out with `--ignore`.
trial_unused_offers: The trial '{name}' is not used to rank the list, because none of its offers ({offers})
  is under `campaign.offers` in churn.yml. If you still make one of these offers, add it there.
trial_rows_without_offer: '{count:,} {count:row has|rows have} nothing in ''{column}'', and {count:is|are}
  left out. If a blank means no offer, fill in the value of `--control` and load the trial again.'
trial_rows_without_outcome: '{count:,} {count:row has|rows have} no outcome in ''{column}'', and {count:is|are}
  left out. If a blank means that the subscriber stayed, fill that in and load the trial again.'
trial_dates_need_month: The dates in {columns} were not used, because the trial's month is unknown. To use
  them, load the trial again with `--month`.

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

# Campaign settings that are refused.
campaign_invalid_size: Give a count such as 500, or a share such as 10% or 0.1.
campaign_invalid_votes: Give a number from 0 to {most}, or `all`.
campaign_offer_names: Give each offer a name of its own. Names that differ only in letter case or spacing count
  as the same name.
campaign_needs_acceptance_rate: '`value_column` ranks the list by expected profit, which also needs `acceptance_rate`,
  such as 0.3. If you only want revenue in the report, set `data.value` instead.'
campaign_two_offer_costs: '`offer_cost` cannot be combined with `offers`. Remove `offer_cost`, and give each
  offer its own `cost`.'
campaign_needs_budget_by: A `size` for each group needs `budget_by`. Set `budget_by` to the column that holds
  the groups, such as region.
campaign_needs_costs: '`max_cost` cannot limit the list, because no costs are set. Set `contact_cost`, `offer_cost`
  or a `cost` for each of the `offers`, or remove `max_cost`.'
campaign_costs_need_value: '`offer_cost`, `contact_cost` and `acceptance_rate` are of no use until a subscriber''s
  value is known. Set `data.value` to your revenue column to measure what campaigns earn, or set `campaign.value_column`
  and `campaign.acceptance_rate` to rank the list by profit.'
campaign_too_many_votes: '`--min-votes` or `campaign.min_votes` is {votes}, but the model is the tree alone,
  which has only one vote. Lower it to 1, or train the whole blend by giving `--models all` to `churn run`
  or `churn train`.'
campaign_too_many_groups: '`campaign.budget_by` in churn.yml names ''{column}'', which has over {limit:,} values
  in {source}. That is too many to give each a budget, so name a column with fewer values, such as the region.'
campaign_unknown_group: '`campaign.size` in churn.yml has a budget for ''{group}'', but nobody in {source}
  has that {column}. Correct the group''s name, or remove its budget.'
campaign_nearest_group: Did you mean '{group}'?

# A month without a list.
campaign_no_list: There is no target list for {month}. Make one with `churn score --month {month}`.
campaign_too_late: The outcomes of {month} are known, so it is too late to contact anyone, and no target list
  for {month} can be made. For a list, load the current month's extract with `churn run FILE`.
