# Why `churn compare` gives a version no metrics, or what to bear in mind about them.
compare_cannot_score: It cannot score the columns of {month}.
compare_all_rows: It was trained on all rows of {month}.
compare_without_id: It was trained without --id, so it may have seen the test subscribers of {month}.
compare_other_split: The test set of {month} may hold rows that it was trained on, under another split or id.
compare_one_class: The test subscribers have no leavers, or no stayers.
compare_same_month: It learnt from other subscribers of {month}.

# What screening found in a column, and the reasons.
screening_suspect: "'{column}' is used, but {reason}. If it is known only after the subscriber left, set it to ignore
  in churn.yml."
screening_constant: "'{column}' is left out: {reason} in the rows that the model learns from."
screening_left_out: "'{column}' is left out: {reason}. To use it, list it under `keep` in churn.yml."
screening_kept: "'{column}' is used because `keep` lists it, although {reason}."
screening_no_values: it has no values
screening_one_value: it has the same value for everyone
screening_id_like: nearly every subscriber has a value of their own, as with an id
screening_personal: few subscribers share each of its values, as with names, addresses or ids
screening_leak_filled: it gives the label away, being filled in only for those who left
screening_leak_blank: it gives the label away, being blank only for those who left
screening_leak_auc: it gives the label away (AUC {auc:.3f} on its own)
screening_leak_marks: it gives the label away, marking {share:.0%} of the leavers and hardly any stayer
screening_high_auc: it predicts the label unusually well (AUC {auc:.3f} on its own)

# Notes on how a model was trained.
training_person_column: "'{column}' is taken to identify a person or a household, so rows with the same value are kept
  together when the test set is drawn. Name the id column with --id."
training_household_column: "'{column}' is taken to identify a person or a household, so rows with the same value are
  kept together when the test set is drawn. Set data.household to it in churn.yml."
training_eligible_only: The model and its figures rest on the {rows:,} rows that meet `{condition}`.
training_pooled: In {columns}, values that fewer than {count} subscribers share count as {other}.
training_no_test_set: The data is too small to hold any out, so the tree is trained on all rows ({rows:,}) and there
  are no held-out figures.
training_without_id: Without an id column, a subscriber may be learnt from in one month and tested on in another,
  which flatters the held-out figures. Name it with --id.
training_other_label: The labels of {month} came from the column '{column}', which is no longer the label. If they
  are wrong, load it again with --replace.
training_missing_column: "'{column}' is not in {months}, and counts as missing there."

# Drift warnings, and their signs.
drifted_scores: 'The scores have drifted since training: {signs}.'
drifted_column: "'{column}' has drifted since training: {signs}."
drifted_psi: PSI {psi:.2f}
drifted_value: "{now:.0%} are '{value}', against {before:.0%}"
drifted_above: '{now:.0%} are above {value}, against {before:.0%}'
drifted_missing: '{now:.0%} missing, against {before:.0%}'
drifted_new_value: a new value{names} for {share:.1%} of the subscribers
drifted_new_values: '{count:,} new values{names} for {share:.1%} of the subscribers'
