# Why churn moved.
nav_why: Why it moved
heading_why: Why churn moved
why_nothing: Once two months have outcomes, this section compares them.
why_churn: Churn
why_churn_within: Churn within {months} months
why_eligible: '{churn} among eligible subscribers'
why_rose: '{churn} rose to {now} in {month}, from {before} in {earlier}'
why_fell: '{churn} fell to {now} in {month}, from {before} in {earlier}'
why_steady: '{churn} was {now} in {month}, against {before} in {earlier}'
why_chance: '{change}: no more of a change than chance gives.'
why_yet: '{change}, which is within chance, but a segment did move ({segment}).'
why_offset: '{change}, which is within chance, but one segment ({segment}) offset another ({other}).'
why_even: '{change}; no segment stands out, so the change looks evenly spread over everybody.'
why_even_by: '{change}; no part of {by} stands out, so the change looks evenly spread over them.'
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
why_contacts_now: A target list was used in this month but not in those before, so the campaign may be part
  of the change.
why_contacts_before: A target list was used in the months before but not in this one, so a pause in the
  campaign may be part of the change.
why_method: Plain counts, with the contacted among them. A segment is named only beyond chance, allowing for
  all that were tried. It shows where churn moved, and proves no cause.
