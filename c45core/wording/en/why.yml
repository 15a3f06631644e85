# Why churn moved.
heading_why: Why churn moved
why_churn: Churn
why_churn_within: Churn within {months} months
why_eligible: '{churn} among eligible subscribers'
why_rose: '{churn} rose to {now} in {month}, from {before} in {earlier}'
why_fell: '{churn} fell to {now} in {month}, from {before} in {earlier}'
why_steady: '{churn} was {now} in {month}, compared with {before} in {earlier}'
why_chance: '{change}. The difference is not statistically significant.'
why_yet: "{change}. That overall change may be chance, but one segment changed clearly ({segment})."
why_offset: "{change}. That overall change may be chance, because one segment ({segment}) offset another ({other})."
why_even: '{change}; no segment stands out, so the change looks evenly spread over everybody.'
why_even_by: '{change}; no value or range of {by} stands out, so the change looks evenly spread.'
why_mostly: '{change}, mostly through one segment ({segment}).'
why_partly: '{change}, partly through one segment ({segment}).'
why_despite: '{change}, although one segment went the other way ({segment}).'
why_excluding: '{segment}, excluding those with {others}'
why_or: ' or '
why_part_rate: '{segment}: {before} to {now}, accounting for {leavers}'
why_part_grew: '{segment}: grew from {share_before} to {share_now} of subscribers, accounting for {leavers}'
why_part_shrank: '{segment}: shrank from {share_before} to {share_now} of subscribers, accounting for {leavers}'
why_part_new: '{segment}: new, with {share_now} of subscribers and churn of {now}, accounting for {leavers}'
why_part_gone: '{segment}: gone, after {share_before} of subscribers and churn of {before}, accounting for {leavers}'
why_more: '{count} more leavers'
why_more_one: '{count} more leaver'
why_fewer: '{count} fewer leavers'
why_fewer_one: '{count} fewer leaver'
why_unsplit: That is {leavers} than at the earlier rate.
why_split: 'That is {leavers} than at the earlier rate: {mix} from a change of mix (who the subscribers are), and
  {rate} from a change of rate (how often similar subscribers leave).'
why_rest: Everybody else
why_share: Subscribers
why_mix: From mix
why_rate: From rate
why_leavers: Extra leavers
why_kind_rate: change of rate
why_kind_mix: change of mix
why_kind_new: 'change of mix: new'
why_kind_gone: 'change of mix: gone'
why_rest_moved: Outside the segments that stand out, the churn rate also changed significantly.
why_overlap: A subscriber who fits several segments is counted only in the first.
why_contacts_now: A target list was used in this month but not in the earlier months, so the campaign may explain part
  of the change.
why_contacts_before: A target list was used in the earlier months but not in this one, so the pause in the campaign
  may explain part of the change.
why_method: The counts include contacted subscribers. A segment is named only if its change is statistically
  significant, allowing for the number of segments tried. This shows where churn moved, but proves no cause.

# Why `churn why` has nothing to show.
why_without_months: '`churn why` compares months, but no stored extract has a month. Load the extracts with `--month`
  or `--month-column`.'
why_undated: '{month} has no month, so it cannot be compared with earlier months. Load the extract with `churn ingest
  FILE --month M`.'
why_no_outcomes: No month's outcomes are known yet, so there are no churn rates to compare. {remedy}
why_month_unknown: It is not known yet who left after {month}. {remedy}
why_no_earlier_month: No month before {month} has known outcomes, so there is nothing to compare it with. {remedy}
why_load_another_month: Load an earlier month with `churn ingest FILE`, or ask about a later month once its outcomes
  are known.
why_nobody_eligible: No subscriber is eligible in {month} or in the months before it, so there is nothing to compare.
  Widen the condition with `churn run --eligible`.
why_column_not_in_months: "'{column}' is not in the extract of {months}, so it cannot be compared. Name another column
  with `--by`, or load that data again with the column and `--replace`."
why_column_hidden: The values of '{column}' are not shown, because {reason}. Name another column with `--by`, or list
  this one under `data.keep` in churn.yml.

# What lacks the column that `--by` names.
why_stored_extract: The stored extract of {month}
why_comparison: The comparison
