# The analyst's pages.
pages_busy: A run is using the warehouse, so this page will try again every ten seconds. Meanwhile, you can
  open reports and download files under Months.
pages_failed: This page could not be shown because of an unexpected error. The output of churn serve says where
  the error happened.
pages_no_data: There is no data yet. Put an extract in the workspace's inbox folder, or load it with churn
  run FILE.
pages_no_list: This month has no target list. Choose another month under Months.
pages_no_file: This month has no such file. The files that it does have are listed under Months.
pages_not_scored: This month has not been scored. Choose another month under Months, or score it with churn
  score --month YYYY-MM.
pages_no_subscriber: No month has a subscriber with that id. Try searching for a part of the id.
pages_months: Months
pages_month: Month
pages_report: Report
pages_next: The next scheduled run is at {time} ({zone}).
pages_next_none: No run is scheduled.
pages_next_unknown: Prefect does not answer, so the time of the next run is not known.
pages_waiting: 'Files waiting in the inbox: {count}.'
pages_state: State
pages_state_loaded: loaded
pages_state_scored: scored
pages_state_listed: list ready
pages_state_contacted: contacted
pages_state_known: outcomes known
pages_state_unconfirmed: outcomes await confirmation
pages_state_stale: changed since scoring
pages_refused: Refused files
pages_refused_note: Correct the file and put it in the inbox again. To remove an entry from this list, delete
  its folder.
pages_targets: Targets
pages_targets_note: '{count} to contact. Call them in the order of their places.'
pages_control: Control group
pages_control_link: The control group of {count} is on a separate page.
pages_control_note: Do not contact these {count} subscribers. They show what would have happened without the
  campaign.
pages_is_target: Target
pages_unlisted: not listed
pages_ineligible: not eligible
pages_download: Download {file}
pages_page: Page
pages_go: Go
pages_previous: Previous page
pages_following: Next page
pages_column_rank: Place
pages_column_churn_probability: Risk
pages_rank: Rank by risk
pages_reasons: Reasons
pages_column_value: Value
pages_column_expected_profit: Expected profit
pages_column_offer: Offer
pages_column_expected_effect: Risk falls by (points)
pages_column_expected_return: Expected return
pages_search: Search
pages_search_hint: An id, or a part of one
pages_found: These ids contain “{text}”.
pages_found_many: Many ids contain “{text}”. These are the ones with the highest risk.
pages_found_none: No id of this month contains “{text}”.
pages_subscriber: Subscriber
pages_other_month: This subscriber has no score in the month that you chose, so their newest score is shown.
pages_version: by version {version}
pages_among: of {count}
pages_path: The path through the tree
pages_path_note: The risk above may combine several models, so it can differ from the tree's own estimate.
pages_by_month: Risk by month
pages_campaign: Campaign
pages_outcome: Outcome

# The login, and addresses that lead nowhere.
pages_locked_title: Please log in
pages_locked: These pages hold personal data. Either you did not log in, or the user name or password
  was wrong.
pages_locked_where: The workspace's file churn.credential has one line with a colon. The user
  name is before the colon, and the password is after it.
pages_locked_ask: If you cannot read that file, ask whoever runs churn serve. The password may have been
  changed.
pages_locked_token: A token in the address does not open these pages.
pages_locked_again: Try again
pages_unknown_address: There is no page at this address. Choose a month, open the newest list, or search
  for an id above.
pages_unknown_filter: The address has a filter that this list does not have. A column may be missing from
  this month's extract, or be ignored or personal. Open the list and choose the filters again.
pages_unknown_sort: The address sorts by a column that this list does not have. Open the list and choose
  the order again.
pages_unknown_format: A list can be downloaded only as csv or xlsx.
pages_no_month: That month is not in the workspace. Choose another under Months.
pages_no_list_yet: There is no target list yet. One is made when churn run scores a month whose outcomes
  are not known.

# A list and its filters.
pages_newest_list: Newest list
pages_empty_list: Nobody is on this month's list.
pages_past_list: This is a past list, so do not call from it.
pages_open_newest: Open the newest list.
pages_see_result: See the month's result.
pages_filter_offer: Offer
pages_filter_reason: Reason
pages_filter_selected_by: Selected by
pages_filter_contacted: Contacted
pages_filter_outcome: Outcome
pages_filter_words: A reason contains
pages_more_filters: 'More filters: '
pages_comma: ', '
pages_any: All
pages_blank: (blank)
pages_exact: The exact value
pages_value_yes: 'yes'
pages_value_no: 'no'
pages_value_left: left
pages_value_stayed: stayed
pages_sort: Sort by
pages_order: Order
pages_ascending: Lowest first
pages_descending: Highest first
pages_apply: Show
pages_clear: Clear the filters
pages_count_targets: '{count:,} {count:target|targets}.'
pages_count_control: '{count:,} in the control group.'
pages_count_part: '{count:,} of {total:,} targets {count:matches|match}.'
pages_count_stayed: '{stayed:,} stayed ({share}) and {left:,} left.'
pages_count_contacted: '{count:,} {count:was|were} contacted.'
pages_no_match: Change or clear a filter to see more.
pages_download_csv: Download {count:,} {count:row|rows} as CSV
pages_download_xlsx: Download {count:,} {count:row|rows} for Excel

# A subscriber's status today, and its cause.
pages_status_in: Status now, by the data of {month}
pages_status_left: Has left
pages_status_absent: Not in this month's extract
pages_status_stayed: Stayed
pages_status_closed: This month's calls are over
pages_status_control: 'Do not contact: control group'
pages_status_withdrawn: 'Do not contact: taken off the list'
pages_status_do_not_contact: Do not contact
pages_status_target: Target
pages_status_target_offer: Target, with the offer “{offer}”
pages_status_contacted: Already contacted
pages_status_unscored: Not scored yet
pages_status_no_list: No list yet
pages_status_ineligible: 'Not listed: not eligible'
pages_status_unlisted: Not listed
pages_cause_left: The outcomes of {since} show that this subscriber left.
pages_cause_absent: This subscriber was last seen in {since}. It is not recorded that they left.
pages_cause_stayed: The outcomes of {month} show that this subscriber stayed. The next extract will bring
  a new list.
pages_cause_closed: The outcomes of {month} have arrived, but do not include this subscriber. The next
  extract will bring a new list.
pages_cause_control: This subscriber is in the control group of {since}, which shows what would have happened
  without the campaign.
pages_cause_withdrawn: This subscriber joined the do-not-contact list after the list of {month} was made.
pages_cause_do_not_contact: This subscriber is not listed because they are on the do-not-contact list.
pages_cause_target: Place {place:,} of {total:,} on the list of {month}.
pages_cause_contacted: This subscriber has place {place:,} of {total:,} on the list of {month}, and a
  contact is recorded.
pages_cause_unscored: This subscriber is in the extract of {month}, but has no score for it yet.
pages_cause_no_list: '{month} is scored, but no list has been made.'
pages_cause_ineligible: This subscriber does not meet the condition “{condition}”.
pages_cause_cooling_off: 'Cooling-off period: this subscriber, or someone in their household, was contacted
  or listed recently.'
pages_cause_awaiting_outcome: This subscriber was on the list of {since}, whose outcomes are not due yet.
pages_cause_second_lines: Each household is listed at most once, and another line of this household comes
  first.
pages_cause_no_budget: This subscriber's group, {group}, has no budget this month.
pages_cause_too_few_votes: The list needs the votes of {votes} {votes:model|models}, and this subscriber
  has fewer.
pages_cause_no_gain: No offer is expected to help this subscriber enough to be worth a call.
pages_cause_low_risk: Below the cut by {gap} points. Their risk is {own}%, and those who were chosen by
  risk have at least {cut}%.
pages_cause_low_effect: Below the cut by {gap} points. The best offer would lower their risk by {own}
  points, and the list ends at {cut}.
pages_cause_low_profit: Below the cut by {gap:,.2f}. A call is expected to bring {own:,.2f}, and the list
  ends at {cut:,.2f}.
pages_cause_list_full: The list was full before it reached this subscriber. They may be level with the
  last who were chosen.
pages_cause_group: They compete within the group {group}, whose budget is {budget:,}.
pages_cause_by_risk: They are ranked by risk, since an offer's effect on subscribers like them is still being
  tested.
pages_cause_capped: The limit on the campaign's cost shortened the list.
pages_cause_unknown: The cause is not stored, because the list was made by an earlier release or before
  these scores.
pages_was_target: was a target
pages_withdrawn: taken off the list
pages_in_month: Risk · {month}
pages_in_earlier_month: Earlier risk · {month}
pages_find_reasons: Work out the reasons, which takes a few seconds
pages_attributes: Main attributes
pages_more_attributes: '{count} more {count:attribute|attributes}'
pages_stale: The data was corrected after these scores were made. Score the month again to renew them.

# The charts, and a month's forecast beside its result.
pages_subscribers: Subscribers
pages_eligible: Eligible subscribers
pages_line_left: Left
pages_line_eligible_left: Eligible who left
pages_of_eligible: of the eligible
pages_line_forecast: Forecast
pages_line_targets: Targets
pages_line_interval: 95% interval
pages_chart_churn: Churn and its forecast
pages_chart_churn_note: The share who left {period}. The forecast assumes no campaign.
pages_chart_effect: Targets and control group
pages_chart_effect_note: The share of each who left {period}.
pages_chart_net: Campaign return
pages_chart_net_note: Revenue kept, minus costs. An interval that crosses zero proves nothing yet.
pages_chart_kept: Campaign return
pages_chart_kept_note: Subscribers kept. An interval that crosses zero proves nothing yet.
pages_forecast_and_result: Forecast and result
pages_then: 'What then happened: {rate} left'
pages_how_many: How many left?
pages_result_unknown: It is not known yet who left. This page will show the result when the outcomes arrive.
pages_result_unconfirmed: The outcomes have arrived, but they look suspicious and await confirmation.
  Run churn status to see why.
pages_result_no_forecast: No forecast was made for this month before its outcomes were known.
pages_result_in_range: The number who left was within the forecast's range.
pages_result_below: Fewer left than the forecast's range allowed for.
pages_result_above: More left than the forecast's range allowed for.
pages_expected: Expected to leave
pages_forecast_range: ; 90% range {low:,} to {high:,}
pages_caught: Leavers found
pages_caught_note: were among the riskiest 10%
pages_caught_weighted: were among the riskiest 10%, allowing for the campaign
pages_period: These numbers are about leaving {period}.
pages_forecast_note: The forecast assumes no campaign.
pages_open_report: Open the report
pages_open_list: Open the list
pages_who_stayed: See who stayed
pages_verdict_fewer_left: 'The campaign kept subscribers: fewer targets left than controls.'
pages_verdict_more_left: 'The campaign seems to have driven subscribers away: more targets left than controls.'
pages_verdict_no_clear_difference: This month's campaign made no clear difference.
pages_verdict_too_small: This month's groups alone are too small to tell whether the campaign worked.
  The newest report pools all months.
pages_verdict_undated: A campaign can be measured only if its extract is loaded with --month.
pages_verdict_awaited: The campaign's result will be shown when the outcomes arrive.
pages_verdict_no_control: The campaign's effect cannot be measured without the outcomes of a control group.
pages_verdict_unused: No contacts are recorded, so the campaign has no result. Record them with churn
  contacts FILE --month {month}.
pages_targets_left: Targets who left
pages_control_left: Controls who left
pages_kept: Subscribers kept
pages_net: Net return
pages_unproven: Not proven
pages_interval: 95% interval {range}
pages_net_note: "The net return counts each kept subscriber's revenue over {span}, minus the campaign's costs."

# What the pages' server prints at the terminal.
pages_port_taken: Port {port} is in use, so the pages use another port this time. For an address that stays
  the same, set `schedule.pages_port` in churn.yml to a free port.
pages_failure_logged: The page {path} failed. {error}
