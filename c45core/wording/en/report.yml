# The monthly report.
html_language: en
title: Churn report · {month}
source: '{subscribers} subscribers from {source}'
version: model version {version}, trained on {months}
footer: Made by c45churn. This page shows only totals and averages, and no subscriber's id or row.
synthetic: synthetic data
comma: ', '
period_month: within a month
period_months: within {months} months
period_month_after_gap: in month {first} after the snapshot
period_months_after_gap: in months {first} to {last} after the snapshot
period_note: Every count and rate of leavers on this page is about leaving {period}.
month_span: '{first} to {last}'
number_span: '{low} to {high}'
of_count: of {count:,}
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

nav_now: The list
nav_last: Last month
nav_pay: Results
heading_now: How to work the list
heading_last: How last month went
heading_quality: How well the model finds leavers
heading_models: The models side by side
heading_attributes: Which attributes separate leavers from stayers
heading_tree: The tree
heading_segments: The riskiest segments
heading_impure: 'Blind spots: where the tree is unsure'
heading_drift: Have the subscribers changed?
heading_warnings: Data warnings
heading_history: Month by month
heading_terms: Terms
heading_top: At a glance
heading_pay: What the campaigns kept and cost
heading_uplift: Whom each offer keeps
heading_scorecard: The scorecard
nav_who: Who leaves
heading_who: Who leaves
nav_budget: List size
heading_budget: What if we call more, or fewer?
heading_offers: The evidence on each offer
heading_details: Details for analysts

top_ranges_covered: Earlier ranges were right in {covered} of {checked} {checked:month|months}.
top_who: Group (overall churn is {rate})
top_who_eligible: Group (churn among the eligible is {rate})
'or': or
'and': and
revenue_at_risk: Revenue at risk
who_note: A subscriber can be in several groups, so the rows do not add up.
revenue_note: Revenue at risk is what those who leave {period} would have paid over {months:g}
  {months:month|months}.
revenue_note_once: Revenue at risk counts the {name} of those who leave {period} once (for a monthly fee, one
  month).
list_open: Open the list
list_directions: To browse the list, start churn serve on the computer that made this report, and open
pay_month: '{month} alone'
pay_value_once: Revenue counts each kept subscriber's value only once, which for a monthly fee is one month.
step_work: Work through the list from the top.
order_probability: It is sorted by the risk of leaving, highest first.
order_profit: It is sorted by the expected profit of a call, highest first.
order_uplift: It is sorted by the expected benefit of a call, so a subscriber whom an offer is likely to keep
  can come before a riskier one.
explored: '{count:,} {count:target was|targets were} picked at random from everybody, to learn whether offers
  also keep those at less risk.'
offers_evidence: The conclusions at the top of the page weigh all of this together. One row alone may show
  nothing clear, or may be chance.
offers_groups_explain: These groups explain the list, which itself uses a finer estimate for each subscriber.
pay_offers: Each offer is compared with its own control group, so the offers may not add up to the total. The
  ranges are 95% intervals.

budget_size: Subscribers contacted
budget_leavers: Leavers reached
budget_leavers_note: Expected to leave {period}.
budget_over_months: "After costs, with revenue over {span}."
budget_over_once: After costs, with each value counted once (for a monthly fee, one month).
budget_return_in: Expected net return ({currency})
budget_line_list: The list
budget_line_return: Best estimate
budget_line_range: 95% range
budget_marker: 'This month: {size}'
size_half: half
size_actual: this month
size_double: double
size_fourfold: four times
size_best: highest return
size_everybody: all allowed
budget_double: Twice as many calls would reach about {more:,} more {more:leaver|leavers}, on top of this list's
  {now:,}.
budget_best: The expected return is highest at about {size:,} {size:call|calls}.
budget_best_is_actual: The expected return is highest at about this month's size.
budget_unproven: That it pays is not proven yet.
budget_unconfirmed: Campaign results do not confirm that yet.
budget_none_pays: No list size is expected to cover its cost.
budget_none_proven: At the best estimate no list size covers its cost, but that is not proven yet.
budget_basis_measured: Returns assume that calls work and cost as in past campaigns. They are less certain for
  lists longer than those.
budget_basis_offer_effects: Returns are not measured. They are the model's estimates of what each offer does.
budget_basis_assumed: Returns are not measured. They assume the acceptance rate in churn.yml, and that everybody
  who accepts stays.
budget_no_costs: No costs are set in churn.yml, so none are subtracted.
budget_needs_value: To see revenue and returns, set `data.value` in churn.yml to the column with each
  subscriber's revenue.
budget_needs_effect: An expected return needs the costs and `campaign.value_months` in churn.yml, and either
  clear results from past campaigns or `campaign.acceptance_rate`.
budget_note: No size includes the control group, or those who may not be contacted. To change the size, set
  `campaign.size`.
change_replaced: Retrained on {month}; version {version} replaced version {before}.
change_rejected: Retrained on {month}; version {version} was not shown to be as good, so version {before} stays
  in use.
change_chosen: Version {version}, trained up to {month}, took the place of version {before}.
range: 90% range
outside: outside

scorecard: Add up the points of the rules that a subscriber meets, and look up the risk below.
scorecard_empty: No rule separates leavers from stayers by a statistically significant margin.
scorecard_note: A subscriber can meet several rules, so the rows do not add up. The scorecard only explains
  who leaves, and is not used to rank the target list.
rule: Rule
points: Points
points_to_risk: From points to risk

now_unscored: This month is loaded but not scored. Scoring needs a model, which can be trained once an earlier
  month's outcomes are known.
now_no_list: The subscribers are scored, but no target list was made.
subscribers: Subscribers
churn_rate: Churn rate
groups: By group, where ten or more are listed
budget: Budget
reasons: Why they are on the list
reasons_note: The share of targets who have the attribute among their reasons.
way_high: '{name}: high'
way_low: '{name}: low'
way_early: '{name}: earlier than usual'
way_late: '{name}: later than usual'
way_missing: '{name}: missing'
eligible_only: '{eligible} of the {subscribers} subscribers meet the condition “{condition}”. The model, its
  metrics and the list cover only these subscribers.'
eligible_left: Eligible who left
last_eligible: Of the eligible, {rate} left.
caution_stale: The data was corrected after these scores were made, so they may be out of date. Score the month
  again.
caution_outdated: The data or the forecast period has changed since this model was trained. Train the model
  again.
caution_untested: There was too little data to test the model. Its results describe the past, and may not predict
  who will leave.
caution_weak: In its test, this model was not clearly better than picking subscribers at random (AUC {auc}).
caution_fall: The scores for {month} found leavers clearly less well than the model did in its test.
caution_fall_mended: The scores for {month} found leavers clearly less well than in the test. The current model
  was trained on that month too.
caution_drift: 'The data has shifted since training, so the scores may be less reliable: {names}.'
caution_drift_followed: 'The data still differs from the older training months, but the model has been retrained
  since the change: {names}.'
caution_leak: The model uses “{column}”, which may give away who left. If it does, the model looks more accurate
  here than it really is.
caution_warnings: '{count} data {count:warning needs|warnings need} a look.'

last_left: '{rate} of the subscribers of {month} left {period}.'
last_in_range: That is {left} leavers, within the range of {range} that was forecast.
last_outside_range: That is {left} leavers, outside the range of {range} that was forecast.
last_contacted: The list had {targets:,} {targets:target|targets}, and {contacted:,} {contacted:contact
  is|contacts are} recorded.
last_caught: The 10% whom the model had ranked riskiest included {share} of the leavers.
last_caught_adjusted: Allowing for the campaign, the model's riskiest 10% included about {share} of the leavers.
last_unscored: That month had no forecast to check.
left: Left
stayed: Stayed
top_decile_lift: Top-10% lift

unit_subscribers: subscribers
unit_subscriber_months: subscriber-months
tested: The model was tested on {rows} {unit} that it was not trained on, and {churners} of them left.
tested_weighted: 'The model was tested on {rows} {unit} that it was not trained on, and {churners} of them
  left. A campaign changes who leaves, so its targets are left out and its control group is weighted to represent
  them. The metrics below use the weighted totals: {weight}, with {leavers} leavers ({rate}).'
quality: The riskiest 10% included {tenth} of the leavers, and the riskiest 30% included {third}.
weighted: '{label}, weighted'
counted_monthly: A subscriber counts once for each month.
counted_weighted: Campaigns change who leaves, so their targets are left out, and the control groups are weighted
  to represent them.
no_held_out: There was too little data to set a test set aside, so the model has not been tested.
chart_gains: Gains
chart_gains_note: The share of all leavers that a list reaches.
chart_lift: Lift
chart_lift_note: How many times better than a random list.
chart_calibration: Calibration
chart_calibration_note: The share who left, in ten groups by risk.
axis_called: Subscribers contacted, riskiest first
axis_forecast: Forecast risk
line_held_out: Test set
line_realised: '{month}, version {version}'
line_random: Random
line_exact: Exact

models_blended: '{count} models were trained on the same subscribers. The churn probability is a weighted blend
  of their predictions.'
models_one: The C4.5 tree is the only model, so the churn probability is the tree's own.
models_sample: The {count} models other than the tree were trained on a sample of {sample} of the {total} rows.
models_note: Measured on the test set. The small numbers are 95% intervals.
model: Model
model_blend: Blend
model_scorecard: Scorecard
blend_weight: Weight in the blend
log_loss: Log loss
brier: Brier score
votes: Does it help when the models agree?
votes_note: Each model votes for the {share} of the test set that it ranks riskiest. For comparison, the last
  two columns give the share who left on an equally long list from the best single model, and from the blend.
vote_count: Votes
votes_all: All {count}
votes_at_least: '{count} or more'
votes_any: Everyone
share_left: Share who left
best_single: Best single model

attributes: An attribute is one of the model's inputs. The gain ratio shows how well it separates leavers from
  stayers on its own, and importance shows how much the tree relies on it. Both come from the training set,
  and neither proves a cause.
attribute: Attribute
importance: Importance
gain: Gain
split_info: Split info
entropy: Entropy
conditional_entropy: Conditional entropy
threshold: Best cut
known_share: Known
more_attributes: '{count} more'

tree: Each step down divides the subscribers into smaller groups. The coloured number is a group's risk, and
  the number beside it is the group's share of the training set.
tree_main: The picture shows the main splits; the tree has {leaves} leaves (final groups) in all.
of_all: '{share} of all'
outline: Every branch
outline_note: Click a branch to open it.
outline_cut: The smaller branches of this large tree are left out. To see the whole tree, run
leaves: '{count} leaves'
support: Share
risk: Risk

segments: These are the tree's groups with the highest risk, and how many subscribers are in each now. Very
  small groups are not shown.
no_segments: The tree found no sizeable segment with more than the average risk.
counted_held_out: Leavers are counted in the test set.
counted_training: Leavers are counted in the training set.
segment: Segment
this_month: This month
impure: These groups contain the most leavers whom the tree cannot tell apart from stayers. The data may lack
  a useful attribute, so ask what else is known about these subscribers.
no_impure: The tree has no group in which leavers and stayers are mixed.
of_all_leavers: Of all leavers

drift_some: The marked rows differ clearly from the training data, so the scores may be less reliable. Check
  the extract for errors first. If the change is real, the model will adapt as it is trained on newer months.
drift_followed: The marked rows changed in an earlier month, and the model has been retrained since then. The
  marks will disappear once the older months are no longer used for training.
drift_moved: In training → now
drift_median: 'typical: {before} → {now}'
drift_share: '{part}: {shares}'
drift_above: above {value}
drift_missing: missing
drift_new: 'new: {names} ({share} of subscribers)'
drift_new_rare: 'new rare values: {count} ({share} of subscribers)'
drift_none: 'Nothing differs clearly from the training data. The largest shifts:'
drift_trained: 'The model was trained on this month, so there is no drift to warn of. This is how the month
  differs from the training months as a whole:'
drift_unmeasured: Drift was not measured for this file.
the_score: the score
changed: changed

chart_churn: Churn rate
chart_churn_note: The forecast assumes no campaign.
chart_lifts: Actual lift
chart_lifts_note: For scores that were made before the outcomes were known.
chart_effects: Campaigns
chart_effects_note: The gap between the lines is the campaign's effect, plus some random variation.
note_duplicates: '{rows:,} rows have a duplicate with the same attributes and the same outcome. To keep the
  test fair, the {left_out:,} that duplicate a row of the test set were left out of training. Check the extract
  for duplicates.'
note_shared_outcome: Subscribers with the same '{column}' mostly leave together, as a household does. To keep
  the test fair, {left_out:,} {left_out:row|rows} with the same value as a row of the test set {left_out:was|were}
  left out of training. If the column identifies a household or a person, set data.household to it in churn.yml,
  and training will use those rows too.
month: Month
model_version: Model
forecast: Forecast
targets: Targets
targets_left: Targets who left
control_left: Control who left
stale: corrected since
history_note: AUC and lift measure the scores that were made at the time. In months with a campaign, the targets
  are left out and the control group represents them.

term_held_out: Test set
meaning_held_out: Subscribers who were set aside and not used for training, to show how well the models predict
  for new subscribers.
term_lift: Lift
meaning_lift: A group's churn rate divided by the overall churn rate. A list with a lift of 3× includes three
  times as many leavers as a random list.
term_auc: AUC
meaning_auc: How often the model gives a leaver a higher risk than a stayer. 0.5 is no better than guessing,
  and 1 is perfect.
term_pr_auc: PR-AUC
meaning_pr_auc: The share of a list who really leave, averaged over short and long lists. Higher is better,
  and a random list scores the overall churn rate.
term_losses: Log loss and Brier score
meaning_losses: Two measures of how far the predicted probabilities were from what happened. Lower is better.
term_control: Control group
meaning_control: Subscribers who qualified for the list but were chosen at random not to be contacted. They
  show what happens without a campaign.
term_gain_ratio: Gain ratio
meaning_gain_ratio: How useful an attribute is for finding leavers. It is how much the attribute tells about
  who leaves (gain), divided by how finely it splits the subscribers (split info).
term_psi: PSI
meaning_psi: 'Population stability index: how much an attribute''s values have shifted since training. Below
  0.1 is usually read as stable.'
