# Notes on how outcomes were derived.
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
note_log_hole: The log '{log}' seems to lack events from {first} to {last}. If they are missing, some subscribers
  seem silent who were not.
note_left_early: '{count:,} subscribers of {month} left within the gap, before a campaign could act. They count neither way.'
note_excluded: '{count:,} more subscribers of {month} left for an excluded reason ({reasons}). They count neither way.'
note_gap_undated: '{month} has no month or no ids, which `outcomes.gap` needs. Load it with --month and --id.'
note_unpaired_labels: 'The labels of {month} are not used: they say who left during a month, and pairing them with
  the month before needs --month and --id.'
note_label_is_past: 'The dates in ''{column}'' show that the label marks those who left during their row''s month. Each
  label is therefore paired with the subscriber''s row of the month before, and those who are labelled as leavers
  are not listed. If that is wrong, run with --label-means will_leave.'
note_label_looks_past: 'The dates in ''{column}'' show that the label marks those who left during their row''s month,
  but `outcomes.label_means` is will_leave. The model then learns from rows that were written after the subscriber
  left. To correct that, run with --label-means left_this_month.'
note_stopped: '{count:,} subscribers of {month} have been silent for {length} month(s) or more. Of {silent:,} who were
  silent for that long before, {returned:,} came back. So they count as having left already, and are not listed.'

# Why outcomes await confirmation.
confirm_leavers: 'The list of leavers for {month} does not count yet: by it, {jump}. If this is right, give it to
  `churn outcomes` with --confirm.'
confirm_file: 'The file of outcomes for {month} does not count yet: by it, {jump}. If this is right, give it to
  `churn outcomes` with --confirm.'
confirm_silence: 'The outcomes of {month} are on hold: {cause}. If some activity is missing, load it again with
  --replace. If this is right, run `churn outcomes --confirm`.'
confirm_absence: 'The outcomes of {month} are on hold: by absence from {later}, {jump}. If {later} is incomplete or
  the wrong file, load it again with --replace. If this is right, run `churn outcomes --confirm`.'
confirm_no_absence: 'The outcomes of {month} are on hold: by absence from {later}, {jump}. If the extracts now keep
  their leavers, run `churn outcomes FILE --month {month}`.'
cause_silence: by silence, {jump}
cause_missing_day: the log '{log}' seems to lack events on {first}, so about {active:,} of the {leavers:,} leavers may
  have been active
cause_missing_days: the log '{log}' seems to lack events from {first} to {last}, so about {active:,} of the
  {leavers:,} leavers may have been active
jump_first_month: '{leavers:,} of {known:,} subscribers ({rate:.1%}) would count as leavers'
jump_overall: '{leavers:,} of {known:,} subscribers ({rate:.1%}) would count as leavers, against {usual:.1%} in the
  months before'
jump_category: "{leavers:,} of the {known:,} subscribers whose '{column}' is '{value}' would count as leavers"
jump_blank: "{leavers:,} of the {known:,} subscribers whose '{column}' is blank would count as leavers"

# Where a month's outcomes came from. Each phrase follows a count, as in "12 of 400 left within a month, ...".
outcomes_by_leavers: according to the list of leavers
outcomes_by_file: according to the file of outcomes
outcomes_by_labels: according to the labels
outcomes_by_silence: judged by silence
outcomes_by_absence: judged by absence from a later extract
