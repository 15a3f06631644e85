# The analyst's pages.
pages_link: Open the list (under churn serve)
pages_locked: These pages hold personal data. Reload the page, and log in with the workspace's user name and password. The output of churn serve says where they are.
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
pages_state_unconfirmed: outcomes await confirmation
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
