# The analyst's pages.
pages_locked: These pages hold personal data. Reload the page, and log in with the workspace's user name and
  password. The output of churn serve says where to find them.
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
pages_no_subscriber: No scored month has a subscriber with that id. Try searching for a part of the id.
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
pages_targets_note: '{count} to contact, in the order in which to call them.'
pages_control: Control group
pages_control_link: The control group of {count} is on a separate page.
pages_control_note: Do not contact these {count} subscribers. They show what would have happened without the
  campaign.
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
pages_left: left
pages_stayed: stayed

# What the pages' server prints at the terminal.
pages_port_taken: Port {port} is in use, so the pages use another port this time. For an address that stays
  the same, set `schedule.pages_port` in churn.yml to a free port.
pages_failure_logged: The page {path} failed. {error}
