# The workspace's folder and its lock.
workspace_is_file: '{root} is a file, but a workspace must be a folder. Name a folder with `--workspace`.'
workspace_has_no_data: There is no data in {root} yet. Load an extract with `churn run FILE --id ID --label
  LABEL`. If your data is in another workspace, name that folder with `--workspace`.
workspace_read_only: The workspace {root} is read-only, and this command needs to write to it. Ask its owner
  for write access, or make a writable copy and name the copy with `--workspace`.
workspace_busy: A churn run is using the workspace {root}, which cannot be read meanwhile. Try again when the
  run has finished.
workspace_waiting: Waiting for another churn command to finish in {root}
workspace_open_here: This program already has its own DuckDB connection to {path}. Close that connection, and
  try again.

# Who may read the workspace.
workspace_closed: Every account on this machine could read the workspace in {root}. It holds personal data,
  so now only its owner can. To share it with a group of accounts, use `chgrp` and `chmod`.
workspace_closed_to_others: Every account on this machine could read the workspace in {root}. It holds personal
  data, so now only its owner and its group can. To let another account read it, add that account to the group.
workspace_still_open: Every account on this machine can read {path}, which may hold personal data. Ask its
  owner to run `chmod o= {path}`.
workspace_new_password: Another account could read the password in {path}, so the file now holds a new password.
  Use the new one to log in.
workspace_login_not_ascii: The login in {place} has characters that Prefect does not accept. Write it as user:password,
  using only ASCII letters, digits and punctuation.

# Reading a workspace from a notebook.
notebook_no_data: There is no data in {root}. Give `open_workspace` the folder that holds {file}, or create
  a workspace with `churn run FILE`.
notebook_no_months: The workspace {root} holds no month yet. Load an extract with `churn run FILE`.
notebook_not_select: '`sql()` only reads the workspace, so give it one SELECT statement. To keep a result,
  save the frame that it returns.'
notebook_query_failed: '{error}The views that you can query are {views}. To see a view''s columns, run a query
  such as `describe scores`.'
