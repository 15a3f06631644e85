# A delivery that is refused. A scheduled run delivers too, so each remedy names the flag and the setting.
delivery_table: '{table}（{url}）'
delivery_not_scored: '{month} 尚未评分。请用 `churn score --month {month}` 评分。'
delivery_sqlite_without_file: SQLite 的 URL 没有指定文件，交付的数据会丢失。请写明文件名，例如 sqlite:///crm.db。
delivery_write_failed: 无法写入表 {table}，{month} 的数据没有只写入一部分。请检查 URL、{variable} 中的密码、对该表的权限，以及表的列类型和字符集。
delivery_foreign_columns: 未写入任何数据：表 {table} 中有本次交付不会填写的列，其内容将会丢失：{columns}。名单和评分各需一张专用的表。请用 `churn deliver --table NAME` 或 churn.yml 的 `deliver` 指定一张新表。
delivery_missing_columns: 未写入任何数据：表 {table} 缺少本次交付所需的列：{columns}。请添加这些列，或用 `churn deliver --table NAME` 或 churn.yml 的 `deliver` 指定一张新表。
delivery_key_not_text: 未写入任何数据：表 {table} 的“{column}”列是 {type} 类型，无法原样保存 007、2026-03 这样的值。请将其改为文本列，或用 `churn deliver --table NAME` 或 churn.yml 的 `deliver` 指定一张新表。
delivery_no_transactions: 未写入任何数据：表 {table} 使用 {engine} 存储引擎，交付失败时无法回滚。请用 `alter table {name} engine = InnoDB` 转换该表，或用 `churn deliver --table NAME` 或 churn.yml 的 `deliver` 指定一张新表。
delivery_rows_lost: 表 {table} 只保存了月份“{month}”的 {sent:,} 行中的 {kept:,} 行，因此本次交付已撤销。请确认“month”列足够宽且没有触发器删除行，或用 `churn deliver --table NAME` 或 churn.yml 的 `deliver` 指定一张新表。
delivery_values_changed: 表 {table} 会舍入、截断或改动 {columns} 的值，因此本次交付已撤销。请对数字使用双精度类型，对文本使用足够宽的 Unicode 列，或用 `churn deliver --table NAME` 或 churn.yml 的 `deliver` 指定一张新表。
