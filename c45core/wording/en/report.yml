# The monthly report.
html_language: en
title: Churn report · {month}
source: '{subscribers} subscribers from {source}'
version: model version {version}, trained on {months}
footer: 'Made by c45churn. This page holds aggregates only: no subscriber''s id or row.'
synthetic: synthetic data
comma: ', '
period_month: within a month
period_months: within {months} months
period_month_after_gap: in month {first} after the snapshot
period_months_after_gap: in months {first} to {last} after the snapshot
period_note: Every count and rate of leavers on this page is about leaving {period}.
period_of_rates: Both rates count those who left {period}.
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
top_left: '{rate} of the {known} subscribers left {period}.'
top_open: Expected {period} among the {count} whose outcome is not known yet.
top_leavers: '{share} of the {count} subscribers {period}, with no campaign.'
top_eligible: '{share} of the {count} eligible subscribers {period}, with no campaign.'
top_range: 'Allowing for past errors, the 90% range is {low} to {high}.'
top_ranges_covered: 'Earlier ranges held in {covered} of {checked} months.'
top_ranges_unchecked: No earlier range has been checked yet.
top_revenue: 'Expected to go with those who leave {period}: {share} of the {total} in {name}.'
top_without_value: '{count} subscribers have no value, and add nothing.'
top_revenue_past: The outcomes of this file are known, so nothing is at risk in it.
top_no_value: To see it, name the column of each subscriber's revenue as data.value in churn.yml.
top_call: 'This month''s list holds {targets} to contact.'
top_who: Who leaves, against {rate} of all
top_who_eligible: Who leaves, against {rate} of the eligible
'or': or
'and': and
with_interval: '{value} ({low} to {high})'
revenue_at_risk: Revenue at risk
change_replaced: Retrained on {month}; version {version} replaced version {before}.
change_rejected: Retrained on {month}; version {version} was not shown to be as good, so version {before} stays.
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
consensus_note: chosen by all {count} models
groups: By group, where ten or more are listed
budget: Budget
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
last_left: '{rate} of the subscribers of {month} left {period}.'
last_caught: The 10% whom the model had ranked riskiest held {share} of the leavers.
last_caught_adjusted: Allowing for the campaign, the model's riskiest 10% held about {share} of the leavers.
last_unscored: That month had no forecast to check.
left: Left
stayed: Stayed
forecast_was: '{value} forecast if left alone'
test_was: '{value} in the model''s test'
top_decile_lift: Top-10% lift

unit_subscribers: subscribers
unit_subscriber_months: subscriber-months
tested: Tested on {rows} held-out {unit}, of whom {churners} left.
tested_weighted: Tested on {rows} held-out {unit} who were not targets, of whom {churners} left. The
  control groups are weighted to stand for the targets. That makes a weighted {weight} with {leavers} leavers
  ({rate}), on which the figures below rest.
quality: The riskiest 10% held {tenth} of the leavers, and the riskiest 30% held {third}.
weighted: '{label}, weighted'
counted_monthly: A subscriber counts once for each month.
counted_weighted: The campaigns' targets are left out, and the control groups are weighted to stand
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

models_blended: '{count} models learn from the same subscribers. The churn probability is their blend.'
models_one: The C4.5 tree stands alone, so the churn probability is the tree's.
models_sample: The {count} companions learnt from a sample of {sample} of the {total} rows.
models_note: On held-out subscribers. The small figures are 95% intervals.
model: Model
model_blend: Blend
model_scorecard: Scorecard
blend_weight: Weight in the blend
log_loss: Log loss
brier: Brier score
votes: What agreement is worth
votes_note: Each model votes for its riskiest {share} of the held-out subscribers. The last two columns
  give the share who left on a list of the same length from one model.
vote_count: Votes
votes_all: All {count}
votes_at_least: '{count} or more'
votes_any: Everyone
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
note_duplicates: '{rows:,} rows have a duplicate that is equal in every attribute and has the same outcome. To keep the
  test fair, the {left_out:,} that duplicate a test row were left out of training. Check the export for duplicates.'
note_shared_outcome: 'Subscribers with the same ''{column}'' mostly leave together, as a household does. To keep the test fair,
  {left_out:,} rows that share a value with a test row were left out of training. If the column identifies a household or a
  person, set data.household to it in churn.yml, and training will use those rows too.'
month: Month
model_version: Model
forecast: Forecast
targets: Targets
targets_left: Targets who left
control_left: Control who left
stale: corrected since
history_note: AUC and lift are those of the scores issued at the time. Where a list was used, they
  leave out the targets, and the control group stands for them.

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
