# The workspace's folder and its lock.
workspace_is_file: '{root} 是文件，而工作区必须是文件夹。请用 `--workspace` 指定文件夹。'
workspace_has_no_data: '{root} 中还没有数据。请用 `churn run FILE --id ID --label LABEL` 载入月度数据。若数据在另一个工作区，请用 `--workspace` 指定。'
workspace_read_only: 工作区 {root} 是只读的，而此命令需要写入。请向其所有者申请写权限，或复制一份可写的副本并用 `--workspace` 指定。
workspace_busy: 有任务正在使用工作区 {root}，其间无法读取。请在任务结束后重试。
workspace_waiting: 正在等待 {root} 中的另一个 churn 命令结束
workspace_open_here: 当前程序已用自己的 DuckDB 连接打开了 {path}。请关闭该连接后重试。

# Who may read the workspace.
workspace_closed: 本机的所有账户原本都能读取工作区 {root}。其中含有个人数据，因此现已改为只有所有者可以读取。若要与一组账户共享，请使用 `chgrp` 和 `chmod`。
workspace_closed_to_others: 本机的所有账户原本都能读取工作区 {root}。其中含有个人数据，因此现已改为只有所有者及所属组可以读取。若要让其他账户读取，请将其加入该组。
workspace_still_open: 本机的所有账户都能读取 {path}，其中可能含有个人数据。请让其所有者运行 `chmod o= {path}`。
workspace_new_password: 其他账户能够读取 {path} 中的密码，因此该文件已换成新密码。请用新密码登录。
workspace_login_not_ascii: '{place} 中的登录信息含有 Prefect 不接受的字符。请写成 user:password，且只使用 ASCII 字母、数字和标点。'

# Reading a workspace from a notebook.
notebook_no_data: '{root} 中没有数据。请把含有 {file} 的文件夹传给 `open_workspace`，或用 `churn run FILE` 创建工作区。'
notebook_no_months: 工作区 {root} 中还没有任何月份。请用 `churn run FILE` 载入月度数据。
notebook_not_select: '`sql()` 只能读取工作区，请传入一条 SELECT 语句。若要保留结果，请保存其返回的数据框。'
notebook_query_failed: '{error}可查询的视图有：{views}。若要查看某个视图的列，请运行 `describe scores` 这样的查询。'
