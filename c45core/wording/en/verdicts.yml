# The verdicts at the top of the report.
ask_expect: What should we expect?
ask_expect_past: What happened?
ask_call: Whom should we call?
ask_offer: Which offer should we use?
ask_paid: Has it paid?
ask_trust: Can we trust the list?
ask_trust_past: Can we trust the model?

expect_past: '{count:,} {count:subscriber|subscribers} left {period}'
expect_past_share: That is {rate} of the {known} whose outcome is known.
expect_unscored: There is no forecast yet
expect_leavers: About {count:,} {count:subscriber|subscribers} will leave {period}
expect_share: That is {share} of the {count} subscribers, if there is no campaign.
expect_eligible: That is {share} of the {count} eligible subscribers, if there is no campaign.
expect_open: That is {share} of the {count} whose outcome is not known yet, if there is no campaign.
expect_range: The number is likely to be between {low:,} and {high:,} (90% range).
expect_revenue: 'Revenue at risk: those who leave {period} would have paid {amount} over {months:g}
  {months:month|months}.'
expect_revenue_once: 'Revenue at risk: those who leave {period} are worth {amount}, counting their {name} once
  (for a monthly fee, one month).'
expect_without_value: '{count:,} {count:subscriber has|subscribers have} no {name}, and {count:is|are} not in
  that sum.'

call_list: Contact {targets} of the {subscribers} subscribers
call_reach: Without a call, about {leavers} of them would leave {period}, which is {share} of all expected
  leavers. A random list would reach about {random}.
call_reason: Their commonest reason is "{reason}".
call_control: Do not contact the {count:,} in the control group, who will show whether the calls work.
call_past: Nobody from this file
call_past_remedy: It is already known who left. Load the current month's extract to get a target list.
call_no_list: There is no list yet
call_needs_scores: A list is made when the month is scored.
call_nobody: 'Nobody: the list is empty'

offer_unnamed: No offers are being compared
offer_how_to_name: To learn which offer keeps whom, list your offers under `campaign.offers` in churn.yml.
offer_unmeasured: The offers are not compared
offer_on_cluster: "Their effects are measured only by `churn run --engine spark`."
offer_untried: No offer has results yet
offer_as_listed: Give each target the offer in their row, and record the contacts. Later reports will compare
  the offers.
offer_keep: 'Keep using: {proven}'
offer_keep_and_change: 'Keep using: {proven}. Change or drop: {failed}'
offer_change: 'No offer is proven to work. Change or drop: {failed}'
offer_keep_testing: 'No offer is proven yet: keep testing'
offer_pays: "It pays: it has returned about {amount} after costs, counting revenue over {span}."

paid_yes: 'Yes: the campaigns earned about {amount} more than they cost'
paid_no: 'No: the campaigns lost about {amount}'
paid_unproven: Not proven yet
paid_range: The net return is likely to be {range} (95% range).
paid_estimate: The best estimate of the net return is {amount}, but it could be anywhere from {range}.
paid_period: "A kept subscriber's revenue counts for {span}."
paid_cost_assumed: The cost is partly an estimate.
paid_fewer_left: The campaigns keep subscribers, but their net return is not known
paid_more_left: 'No: the campaigns seem to drive subscribers away'
paid_no_clear_difference: 'Not proven: the campaigns made no clear difference'
paid_too_small: Not proven yet
kept_fewer_left: The lists of {months} kept about {count:,} {count:subscriber|subscribers} ({range}) who would
  have left.
kept_more_left: The lists of {months} lost about {count:,} {count:subscriber|subscribers} ({range}) who would
  have stayed.
kept_no_clear_difference: On the lists of {months}, targets left about as often as the control group.
kept_too_small: The lists of {months} have too few results to show whether they kept anybody.
paid_needs_value: To see the return in money, set `data.value` in churn.yml to the column with each subscriber's
  revenue.
paid_needs_cost: To see the net return, set `campaign.contact_cost` and the offers' costs in churn.yml.
paid_needs_months: To see the net return, set `campaign.value_months` in churn.yml to the number of months that a
  kept subscriber goes on paying.
paid_no_campaign: There is no campaign to judge yet
paid_how: Once a list has been used and its outcomes are known, its targets are compared with its control group.
paid_too_early: It is too early to tell
paid_awaits: The first result comes when it is known who left from the list of {month}.
paid_unmeasured: Not measured
paid_on_cluster: "`churn score` on Spark keeps no record of its lists. Use `churn run --engine spark` to have campaigns measured."
paid_needs_month_and_id: A campaign can be measured only if the extracts are loaded with `--month` and `--id`.
paid_needs_control: No list has had a control group to compare its targets with. To get one, raise
  `campaign.control_share` or `campaign.size` in churn.yml.
paid_needs_contacts: 'No contacts are recorded for {month}, so that campaign''s effect has not been measured. If
  the list was used, run: `churn contacts FILE --month {name}`'
paid_needs_outcomes: No list has known outcomes for both its targets and its control group.

trust_yes: 'Yes: it passed its test, and the last results bear that out'
trust_by_test: Yes, going by its test
trust_with_care: Yes, with care
trust_no: No, not as it stands
trust_unproven: 'Not proven: it may be no better than chance'
trust_untested: 'Not known: the model could not be tested'
trust_no_model: There are no scores to judge yet
trust_test: In the model's test, its riskiest 10% left {lift:.1f} times as often as the average subscriber (95%
  range {low:.1f} to {high:.1f}).
trust_realised: In {month}, the riskiest 10% really left {lift:.1f} times as often ({low:.1f} to {high:.1f}).
trust_unchecked: No month's scores have been checked against what then happened.
caution_fall_to_chance: The scores for {month} were not clearly better than chance, and the model has not been
  trained on that month. Check the extracts, and train it again.
caution_drift_unmeasured: This month's data was not compared with the training data, so a shift would go
  unnoticed.
names_and_more: '{names} and {count} more'
