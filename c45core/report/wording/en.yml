# The report, the rules and the reasons in English. Warnings of loading and screening are stored in English.
html_language: en
title: Churn report · {month}
source: '{subscribers} subscribers from {source}'
version: model version {version}, trained on {months}
footer: 'Made by c45churn. This page holds aggregates only: no subscriber''s id or row.'
synthetic: synthetic data
comma: ', '
month_span: '{first} to {last}'
month_01: January {year}
month_02: February {year}
month_03: March {year}
month_04: April {year}
month_05: May {year}
month_06: June {year}
month_07: July {year}
month_08: August {year}
month_09: September {year}
month_10: October {year}
month_11: November {year}
month_12: December {year}

nav_now: What to do
nav_last: Last month
nav_quality: Accuracy
nav_models: Models
nav_attributes: Attributes
nav_tree: Tree
nav_segments: Segments
nav_impure: Blind spots
nav_drift: Drift
nav_warnings: Warnings
nav_history: History
nav_pay: Return
nav_uplift: Offers
nav_scorecard: Scorecard
heading_now: What to do this month
heading_last: How last month went
heading_quality: How well the model finds leavers
heading_models: The models side by side
heading_attributes: What tells leavers from stayers
heading_tree: The tree
heading_segments: The riskiest segments
heading_impure: 'Blind spots: the impure leaves'
heading_drift: Have the subscribers changed?
heading_warnings: Data warnings
heading_history: Month by month
heading_terms: Terms
heading_top: At a glance
heading_pay: Did the campaigns pay?
heading_uplift: Whom each offer keeps
heading_scorecard: Who leaves

ask_leavers: How many will leave?
ask_left: How many left?
ask_revenue: What revenue is at risk?
ask_why: Why did churn move?
ask_pay: Did the campaigns pay?
top_left: '{rate} of the {known} subscribers.'
top_open: Expected among the {count} whose outcome is not known yet.
top_leavers: '{share} of the {count} subscribers, with no campaign.'
top_eligible: '{share} of the {count} eligible subscribers, with no campaign.'
top_range: 'Allowing for past errors, the 90% range is {low} to {high}.'
top_ranges_held: 'Earlier ranges held in {held} of {checked} months.'
top_ranges_unchecked: No earlier range has been checked yet.
top_revenue: 'Expected to go with the leavers: {share} of the {total} in {name}.'
top_without_value: '{count} subscribers have no value, and add nothing.'
top_revenue_past: The outcomes of this file are known, so nothing is at risk in it.
top_no_value: To see it, name the column of each subscriber's revenue as data.value in churn.yml.
top_no_campaign: No campaign has both its contacts and its outcomes on record yet.
top_call: 'This month''s list holds {targets} to contact.'
top_who: Who leaves, against {rate} of all
top_who_eligible: Who leaves, against {rate} of the eligible
'or': or
'and': and
top_net: 'Net return of the campaigns so far ({count}), with its 95% interval: {net}.'
top_kept: 'Subscribers kept: {kept}.'
top_worth: They are worth {revenue}, and the contacts cost {cost}.
top_month: '{month} alone: {net}.'
top_expected: By the effect so far, it should return {value} net ({low} to {high}).
with_interval: '{value} ({low} to {high})'
revenue_at_risk: Revenue at risk
change_replaced: Retrained on {month}; version {version} replaced version {before}.
change_rejected: Retrained on {month}; version {version} did worse, so version {before} stays.
change_chosen: Version {version}, trained up to {month}, took the place of version {before}.
range: 90% range
outside: outside

scorecard: Add up the points of the rules that a subscriber meets, and look up the risk below.
scorecard_empty: No rule tells leavers from stayers beyond chance.
scorecard_note: Rules overlap, so their subscribers and revenue do not add up. The scorecard explains; the list is
  ranked by the churn probability.
rule: Rule
points: Points
points_to_risk: From points to risk

now_unscored: This month is loaded but not scored. Scores follow once an earlier month's outcomes have
  trained a model.
now_retrospective: It is already known who left, so there is nobody to call from this file. Run the current
  extract to get a target list.
now_no_list: The subscribers are scored, but no target list was made.
now_empty_list: The target list is empty.
now_call: Contact {targets} of the {subscribers} subscribers.
now_expect: 'Left alone, about {leavers} of them would leave: {share} of all expected leavers. A random
  list of that size would hold about {random}.'
subscribers: Subscribers
churn_rate: Churn rate
of_known: '{left} of {known} left'
expected_leavers: Expected leavers
of_subscribers: '{share} of subscribers'
among_all: among all subscribers
caught: Leavers in the riskiest 10%
on_held_out: on held-out subscribers
to_contact: To contact
list_risk: Their churn risk
against_all: against {rate} overall
expected_profit: Expected profit
after_costs: after offer and contact costs
consensus: Consensus
consensus_note: chosen by all four models
steps: Steps
step_call_probability: Work through the targets file from the top. Each row gives its reasons.
step_call_profit: Work through the targets file from the top. It is ranked by expected profit, and each
  row gives its reasons.
step_call_uplift: Work through the targets file from the top. Those whom an offer helps most come first.
step_offers: 'Make each the offer that their row names:'
step_consensus: All four models agree on the first {count}.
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
short_uplift: It holds only those whom an offer is expected to help.
excluded_second_lines: '{count} further lines of a household are not listed.'
groups: By group, where ten or more are listed
budget: Budget
expected_return: Expected net return
by_measured_effect: by the effect measured so far
ranking_untested: By risk. Too few subscribers with known outcomes were drawn at random to test an uplift tree.
ranking_same: By risk. An uplift tree, learnt from {cases:,} who were drawn at random, would change nothing.
ranking_not_better: By risk. Tested on {cases:,} who were drawn at random, the uplift tree keeps {more} more in 1,000, and
  it takes {margin} to be beyond chance.
ranking_uplift: By uplift. Tested on {cases:,} who were drawn at random, it keeps {more} more in 1,000 than the ranking by
  risk, and {margin} is beyond chance.
reasons: Why they are on the list
reasons_note: The share of targets who have the attribute among their reasons.
way_high: '{name}: high'
way_low: '{name}: low'
way_missing: '{name}: missing'
eligible_only: '{eligible} of the {subscribers} subscribers meet the condition “{condition}”. The model, its figures and the list are about them alone.'
eligible_left: Eligible who left
last_eligible: Of the eligible, {rate} left.
caution_stale: The data was corrected after these scores were issued. Score the month again.
caution_outdated: The data or the horizon has changed since this model was trained.
caution_untested: There was too little data to test the model. Treat its figures as a description, not
  a forecast.
caution_weak: The test cannot tell this model from chance (AUC {auc}).
caution_fall: The scores for {month} ranked leavers clearly worse than the model's test had promised.
caution_fall_mended: The scores for {month} ranked leavers clearly worse than promised. The model in use has learnt
  from that month.
caution_drift: 'The data has shifted since training: {names}.'
caution_drift_followed: 'Still unlike the older training months, though the model has learnt from the change: {names}.'
caution_leak: The model uses “{column}”, which may give away who left. If it does, every figure here is
  too good.
caution_warnings: 'Data warnings: {count}.'

last_nothing: No earlier month has outcomes yet. When they arrive, this section shows how the scores and
  the campaign fared.
last_undated: This file has no month, so there is no earlier one to look back on. Load extracts with --month
  to follow the results.
last_left: '{rate} of the subscribers of {month} left.'
last_caught: The 10% whom the model had ranked riskiest held {share} of the leavers.
last_caught_adjusted: Allowing for the campaign, the model's riskiest 10% held about {share} of the leavers.
last_unscored: That month had no forecast to check.
left: Left
stayed: Stayed
forecast_was: '{value} forecast if left alone'
test_was: '{value} in the model''s test'
top_decile_lift: Top-10% lift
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
pay_note: Targets are set against controls as drawn. The small figures are 95% intervals.
pay_offers: Each offer has its own controls, so the offers need not add up to the whole.
pay_assumed: '≈ marks a cost that assumes how many accepted: give the file of contacts a column named accepted.'
pay_no_value: For revenue, set data.value in churn.yml.
pay_no_cost: For costs, set campaign.contact_cost and the offers' costs in churn.yml.
uplift_share: Of those drawn
uplift_effects: What each offer does
uplift_note: Measured on subscribers who chose no rule. It speaks only for subscribers like those who were drawn.

tested: Tested on {rows} held-out subscribers, of whom {churners} left.
tested_weighted: Tested on {rows} held-out subscribers who were not contacted, of whom {churners} left. The
  control groups are weighted to stand for the contacted. That makes a weighted {weight} with {leavers} leavers
  ({rate}), on which the figures below rest.
quality: The riskiest 10% held {tenth} of the leavers, and the riskiest 30% held {third}.
weighted: '{label}, weighted'
counted_monthly: A subscriber counts once for each month.
counted_weighted: Those who were contacted are left out, and the control groups are weighted to stand
  for them.
no_held_out: There was too little data to hold any out, so the model has not been tested.
chart_gains: Gains
chart_gains_note: The share of all leavers that a list reaches.
chart_lift: Lift
chart_lift_note: How many times better than a random list.
chart_calibration: Calibration
chart_calibration_note: The share who left, in ten groups by risk.
axis_called: Subscribers contacted, riskiest first
axis_forecast: Forecast risk
line_held_out: Held-out test
line_realised: '{month}, version {version}'
line_random: Random
line_exact: Exact

models_four: Four models learn from the same subscribers. The churn probability is their blend.
models_one: The C4.5 tree stands alone, so the churn probability is the tree's.
models_sample: The three companions learnt from a sample of {sample} of the {total} rows.
models_note: On held-out subscribers. The small figures are 95% intervals.
model: Model
model_c45: C4.5 tree
model_cart: CART
model_forest: Random forest
model_gbm: GBM
model_blend: Blend
model_scorecard: Scorecard
blend_weight: Weight in the blend
log_loss: Log loss
brier: Brier score
votes: What agreement is worth
votes_note: Each model votes for its riskiest {share} of the held-out subscribers. The last two columns
  give the share who left on a list of the same length from one model.
vote_count: Votes
votes_4: All four
votes_3: Three or more
votes_2: Two or more
votes_1: One or more
votes_0: Everyone
share_left: Share who left
best_single: Best single model

attributes: The gain ratio rates each attribute on its own. Importance is its part in what the whole tree
  explains. Both are from the training rows, and neither proves a cause.
attribute: Attribute
importance: Importance
gain: Gain
split_info: Split info
entropy: Entropy
conditional_entropy: Conditional entropy
threshold: Best cut
known_share: Known
more_attributes: '{count} more'

tree: Each step down divides the subscribers further. The coloured figure is their risk, and beside it
  stands their share of the training subscribers.
tree_main: The picture shows the main splits; the tree has {leaves} leaves in all.
of_all: '{share} of all'
outline: Every branch
outline_note: Click a branch to open it.
outline_cut: 'The smaller branches of this large tree are left out. For all of it:'
leaves: '{count} leaves'
support: Share
risk: Risk

segments: The leaves of the tree with the highest risk, and how many subscribers are in each now. Very
  small ones are passed over.
no_segments: The tree found no sizeable segment with more than the average risk.
counted_held_out: Leavers are counted on the held-out subscribers of the training months.
counted_training: Leavers are counted on the training rows.
segment: Segment
this_month: This month
impure: 'These leaves hold the most leavers whom the tree cannot tell from the stayers beside them. That
  hints at a missing attribute: ask what else is known about these subscribers.'
no_impure: No leaf was found to mix leavers and stayers.
of_all_leavers: Of all leavers

drift_some: The marked rows differ clearly from the training data, so the scores may be less reliable.
  Check the extract first; if the change is real, training on newer months follows it.
drift_followed: The marked rows were marked before, and the model has been retrained on a month with that change.
  They will clear as the older months leave its window.
drift_moved: In training → now
drift_median: 'typical: {before} → {now}'
drift_share: '{part}: {shares}'
drift_above: above {value}
drift_missing: missing
drift_new: 'new: {names} ({share} of subscribers)'
drift_new_rare: 'new rare values: {count} ({share} of subscribers)'
drift_none: 'Nothing differs clearly from the training data. The largest shifts:'
drift_trained: 'The model learnt from this month, so it has not drifted. How it differs from the training months as a whole:'
drift_unmeasured: Drift was not measured for this file.
the_score: the score
changed: changed
no_warnings: None.

chart_churn: Churn rate
chart_churn_note: The forecast assumes no campaign.
chart_lifts: Realised lift
chart_lifts_note: Of scores issued before the outcomes were known.
chart_effects: Campaigns
chart_effects_note: The gap is what the campaign did, give or take chance.
note_skipped: No extract is stored for {months}. Load it if it exists; outcomes that depend on it stay unknown.
note_lingering: '{count:,} of the {of:,} subscribers of {month} were recorded as leavers earlier. They are not
  listed, and count neither as leavers nor as stayers. If such people come back, set `outcomes.linger` in churn.yml.'
note_hole: '{count:,} subscribers of {month} who are missing from {later} are back in {back}, so that extract seems
  to have been incomplete. They now count as stayers of {month}.'
note_returned: '{count:,} of the leavers of {month} are back in {back}. They still count as leavers of {month}, and
  start anew.'
note_no_id_matches: No id of {month} is in {later}, so who left stays unknown. Check that the ids kept their
  leading zeros and their form, and load the faulty month again with --replace.
note_nobody_absent: Nobody of {month} is missing from {later}, so these extracts do not show who left, and {month}
  stays unknown.
note_other_horizon: The file of outcomes for {month} was given for a horizon of {given}, which is now {horizon}, so
  it does not count. Give one for the new horizon to `churn outcomes` with --replace.
note_unmatched_leavers: The extract of {month} lacks {count:,} of the listed leavers.
note_unmatched_file: The extract of {month} lacks {count:,} of the labelled ids.
note_unnamed: The file says nothing of {count:,} subscribers of {month}, who stay unknown.
note_log_hole: The log '{log}' has no event from {first} to {last}. If events are missing there, some subscribers
  seem silent who were not.
note_left_early: '{count:,} subscribers of {month} left within the gap, before a campaign could act. They count neither way.'
note_excluded: '{count:,} more subscribers of {month} left for an excluded reason ({reasons}). They count neither way.'
note_gap_undated: '{month} has no month or no ids, which `outcomes.gap` needs. Load it with --month and --id.'
note_unpaired_labels: 'The labels of {month} are not used: they say who left during a month, and pairing them with
  the month before needs --month and --id.'
note_repeated_person: '{count:,} rows repeat a value of ''{column}'', which looks like the id of a person. Rows with
  the same value share a fold, so that nobody is both learnt from and tested on.'
note_copied_rows: '{count:,} rows are exact copies of others. Copies share a fold, so that none is both learnt from
  and tested on. Check the export for duplicates.'
month: Month
model_version: Model
forecast: Forecast
targets: Targets
targets_left: Targets who left
control_left: Control who left
stale: corrected since
history_note: AUC and lift are those of the scores issued at the time. Where contacts are recorded, they
  are measured on the uncontacted, and the control group stands for the targets.

term_held_out: Held-out subscribers
meaning_held_out: Subscribers set aside for testing. Neither the models nor their tuning saw them.
term_lift: Lift
meaning_lift: A group's churn rate over that of all subscribers. At 3×, a list holds three times the leavers
  of a random one.
term_auc: AUC
meaning_auc: How often a leaver is ranked above a stayer. 0.5 is chance and 1 is perfect.
term_pr_auc: PR-AUC
meaning_pr_auc: The share of leavers on a list, averaged over its lengths. Chance gives the churn rate.
term_losses: Log loss and Brier score
meaning_losses: How far the probabilities are from what happened. Lower is better.
term_control: Control group
meaning_control: Subscribers drawn at random from the selection and left alone, to show what happens without
  a campaign.
term_gain_ratio: Gain ratio
meaning_gain_ratio: How much an attribute lowers the uncertainty about who leaves (its gain), over how
  finely it divides subscribers (its split info).
term_psi: PSI
meaning_psi: 'Population stability index: how far a distribution has moved. Under 0.1 is commonly read
  as stable.'

rule_and: ' and '
rule_comma: ', '
rule_everyone: all subscribers
rule_missing: '{name} is missing'
rule_known: '{name} is known'
rule_unseen: '{name} has a value that training did not see here'
rule_in: '{name} in ({values})'
rule_not_in: '{name} not in ({values})'
rule_more: '{values} and {count} more'
rule_other: (other)

path_known: '{attribute} is {value}, so {condition}'
path_shared: '{attribute} is missing, so {share:.0%} counts as {condition}'
path_unseen: '{attribute} is {value}, which training did not see here, so the path ends'
path_risk: '{line}: risk {probability:.1%}'
path_answer: 'The tree''s answer: {probability:.1%}'
path_mixed: 'The tree''s answer, a weighted mean of {count} paths: {probability:.1%}'

reason_category: '{name} = {value}'
reason_number: '{name} = {value} (typical: {typical})'
reason_date: '{name} was {value} days ago (typical: {typical})'
reason_coming_date: '{name} is in {value} days'
reason_missing: '{name} is missing'
reason_none: No single value stands out
last_month: the last month
last_months: the last {count} months
log_of_kind: '{log} ({by}: {value})'
column_of_log: '{column} of {log}'
label_ratio: '{column} against the last three months'
label_change: change in {column} against the last three months
label_months_since_change: months since {column} changed
label_events: '{log} in {period}'
label_active_days: days with {log} in {period}
label_sum: '{subject} in {period}'
label_rate: '{subject} in {period} over the half-year''s rate'
label_days_since_first: days since the first of the {log}
label_days_since_last: days without {log}
label_usual_gap: usual days between {log}
label_frequency: days with {log} in an average month
label_overdue: days without {log} over the usual gap
missing_change: no earlier month of {column}
missing_ratio: no earlier {column} to compare with
missing_months_since_change: '{column} has not changed lately'
missing_days_since_first: no {log} on record
missing_frequency: no {log} on record
missing_days_since_last: no recent {log} on record
missing_usual_gap: '{log} on one day at most'
missing_overdue: '{log} on one day at most'
rule_fell: '{column} fell {size} or more against the last three months'
rule_fell_less: '{column} fell less than {size} against the last three months'
rule_rose: '{column} rose more than {size} against the last three months'
rule_rose_less: '{column} rose {size} at most against the last three months'
reason_trend_fell: '{column} fell {size} against the last three months'
reason_trend_rose: '{column} rose {size} against the last three months'
reason_trend_flat: '{column} is level with the last three months'
reason_rate_fell: '{subject} in {period}: {size} below the half-year''s rate'
reason_rate_rose: '{subject} in {period}: {size} above the half-year''s rate'
reason_rate_flat: '{subject} in {period}: level with the half-year''s rate'
reason_quiet: no {log} for {days} days
reason_quiet_usual: no {log} for {days} days (usually every {usual})
reason_no_events: no {log} in {period}
reason_just_changed: '{column} changed this month'
reason_changed: '{column} changed {count} month(s) ago'

nav_why: Why it moved
heading_why: Why churn moved
why_nothing: Once two months have outcomes, this section compares them.
why_rose: Churn rose to {now} in {month}, from {before} in {earlier}
why_fell: Churn fell to {now} in {month}, from {before} in {earlier}
why_steady: Churn was {now} in {month}, against {before} in {earlier}
why_chance: '{change}: no more of a change than chance gives.'
why_yet: '{change}, which is within chance, but a segment did move ({segment}).'
why_offset: '{change}, which is within chance, but one segment ({segment}) offset another ({other}).'
why_even: '{change}; no segment stands out, so the change looks evenly spread over everybody.'
why_even_by: '{change}; no part of {by} stands out, so the change looks evenly spread over them.'
why_mostly: '{change}, mostly through one segment ({segment}).'
why_partly: '{change}, partly through one segment ({segment}).'
why_despite: '{change}, although one segment went the other way ({segment}).'
why_part_rate: '{segment}: {before} to {now}, {leavers}'
why_part_grew: '{segment}: grew from {share_before} to {share_now} of subscribers, {leavers}'
why_part_shrank: '{segment}: shrank from {share_before} to {share_now} of subscribers, {leavers}'
why_part_new: '{segment}: new, with {share_now} of subscribers and churn of {now}, {leavers}'
why_part_gone: '{segment}: gone, after {share_before} of subscribers and churn of {before}, {leavers}'
why_more: '{count} more leavers'
why_more_one: '{count} more leaver'
why_fewer: '{count} fewer leavers'
why_fewer_one: '{count} fewer leaver'
why_unsplit: That is {leavers} than at the earlier rate.
why_split: 'That is {leavers} than at the earlier rate: {mix} from a change of mix (who the subscribers are),
  and {rate} from a change of rate (how often the same kind leave).'
why_rest: Everybody else
why_share: Subscribers
why_mix: From mix
why_rate: From rate
why_leavers: Extra leavers
why_kind_rate: change of rate
why_kind_mix: change of mix
why_kind_new: 'change of mix: new'
why_kind_gone: 'change of mix: gone'
why_rest_moved: Outside the segments that stand out, the rate also moved by more than chance gives.
why_overlap: A subscriber who fits several segments counts in the first.
why_contacts_now: Contacts are recorded for this month but not for those before, so the campaign may be part
  of the change.
why_contacts_before: Contacts are recorded for the months before but not for this one, so a pause in the
  campaign may be part of the change.
why_method: Plain counts, with the contacted among them. A segment is named only beyond chance, allowing for
  all that were tried. It shows where churn moved, and proves no cause.

uplift_rule: '{rule} ({share} of subscribers):'
uplift_or_missing: ({condition} or {missing})
uplift_keeps: '{offer} keeps {count} in 100, 95% interval {low} to {high}'
uplift_drives_away: '{offer} drives away {count} in 100, 95% interval {low} to {high}'
uplift_unclear: '{offer} makes no clear difference, 95% interval {low} to {high} kept in 100'
uplift_unmeasured: '{offer} was not tried on enough of them'

pages_link: Open the list (under churn serve)
pages_locked: These pages hold personal data. Open the address that churn serve printed, or paste its token here.
pages_open: Open
pages_busy: A run is using the warehouse. This page looks again every ten seconds. Reports and files are still to be had under Months.
pages_failed: This page could not be made. The output of churn serve says where it failed.
pages_no_data: There is no data yet. Put an extract in the inbox, or give it to churn run.
pages_no_list: This month has no target list. Choose another under Months.
pages_no_file: This month has no such file. churn score writes it.
pages_not_scored: This month has not been scored. churn score does that.
pages_no_subscriber: No scored month has that id. Search for a part of it.
pages_months: Months
pages_month: Month
pages_report: Report
pages_next: The next scheduled run is at {time} ({zone}).
pages_next_none: No run is scheduled.
pages_next_unknown: Prefect does not answer, so the next run is not known.
pages_waiting: 'Files waiting in the inbox: {count}.'
pages_state: State
pages_state_loaded: loaded
pages_state_scored: scored
pages_state_listed: list ready
pages_state_contacted: contacted
pages_state_known: outcomes known
pages_state_held: outcomes await confirmation
pages_state_stale: changed since scoring
pages_refused: Refused files
pages_refused_note: Mend the file and put it in the inbox again. An entry stays here until its folder is deleted.
pages_targets: Targets
pages_targets_note: '{count} to contact, in the order of calling.'
pages_control: Control group
pages_control_link: The control group of {count} is kept apart.
pages_control_note: Do not contact these {count}. They show what would have happened without the campaign.
pages_is_control: Do not contact. This subscriber is in the control group of {month}.
pages_is_target: Target
pages_unlisted: not listed
pages_ineligible: not eligible
pages_download: Download {file}
pages_page: Page
pages_go: Go
pages_previous: Previous page
pages_following: Next page
pages_place: Place
pages_risk: Risk
pages_rank: Rank by risk
pages_reasons: Reasons
pages_column_value: Value
pages_column_expected_profit: Expected profit
pages_column_offer: Offer
pages_column_expected_effect: Risk falls by (points)
pages_column_expected_return: Expected return
pages_search: Search
pages_search_hint: An id, or a part of one
pages_found: The ids with “{text}” in them.
pages_found_many: The riskiest of the many ids with “{text}” in them.
pages_found_none: No id of this month has “{text}” in it.
pages_subscriber: Subscriber
pages_other_month: This subscriber has no score in the month that was asked for. This is their newest.
pages_version: by version {version}
pages_among: of {count}
pages_path: The path through the tree
pages_path_note: Where the tree is blended with other models, its own figure differs from the risk above.
pages_by_month: Risk by month
pages_campaign: Campaign
pages_outcome: Outcome
pages_left: left
pages_stayed: stayed
