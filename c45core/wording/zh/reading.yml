# Places and types, which stand inside other sentences
read_line: "{source} 第 {line} 行"
read_row: "{source} 第 {line} 行"
read_row_number: "第 {line} 行"
column_type_number: "数值"
column_type_category: "类别"
column_type_date: "日期"

# Quotations of the data, which only the terminal shows
quote_cell: "单元格内容为“{cell}”。"
quote_line: "该行开头为：{text}"
quote_name: "重复的列名是“{name}”。"
quote_columns: "现有的列：{columns}"
quote_values: "现有的取值：{values}"
quote_only_blanks: "该列全部为空。"
quote_small_groups: "人数太少的组：{values}"
quote_id: "例如用户标识“{id}”。"
quote_changed_id: "“{before}”变成了“{after}”。"
quote_spellings: "名单中是“{listed}”，月度数据中是“{id}”。"
quote_database: "数据库返回：{answer}"

# Files, folders and archives
read_no_file: "找不到文件 {source}。请检查文件名和所在文件夹。"
read_permission_denied: "无法打开 {source}：没有权限。如果该文件正在 Excel 中打开，请先关闭；否则请取得读取权限。"
read_empty_file: "{source} 是空的。请重新导出。"
read_unsupported_format: "{source}：无法读取这种文件。请把表格另存为 CSV、xlsx 或 Parquet。"
read_damaged_parquet: "{source} 已损坏，或不是由普通列组成的 Parquet 文件。请重新导出。"
read_empty_folder: "文件夹 {source} 中没有数据文件。请检查文件夹是否正确，以及文件的扩展名是否属于 {suffixes}。"
read_unreadable_part: "无法打开 {source}（{reason}），数据可能因此不完整。请使其可读，或把它移出该文件夹。"
read_link_repeats_files: "{link} 指向 {folder} 中已有的文件，这些数据会被读取两次。请删除该链接。"
read_unknown_suffix: "{source} 可能是数据的一部分，但从文件名无法判断。如果它是完整的数据文件，请把扩展名改为 .csv 或 .parquet；否则请把它移出该文件夹。"
read_table_format: "{source} 是 {format} 格式的表。其中的 Parquet 文件含有后来被删除或改写的行，直接读取会得到错误的人数。请把当前的行导出为普通 Parquet 或 CSV 并放到另一个文件夹，或用 `--table` 按表名读取（不使用 Spark 时还需要 `--database`）。"
read_empty_archive: "{source} 中没有 CSV、Parquet 或 xlsx 文件。请确认压缩包是否正确。"
read_archive_repeats_name: "{source} 中有两个同名文件。请给每个文件取不同的名称，再重新压缩。"
read_locked_archive: "{source} 设有密码。请先解压。"
read_unknown_compression: "{source} 使用了不支持的压缩方式。请先解压。"
read_damaged_archive: "压缩包 {source} 已损坏，或尚未传输完毕。请重新复制。"

# Workbooks
read_damaged_workbook: "{source} 不是 xlsx 工作簿，或已损坏、设有密码。请在 Excel 中另存为不带密码的 .xlsx 或 .csv。"
read_empty_sheet: "{source} 的工作表“{sheet}”是空的。请重新导出；如果数据在其他工作表中，请用 `--sheet` 指定。"
read_missing_sheet: "{source} 中没有工作表“{sheet}”。请在 `--sheet` 中填写其中之一：{sheets}。"
read_several_sheets: "{source} 中有多个工作表可能含有数据。请在 `--sheet` 中填写其中之一：{sheets}。"

# Text files
read_wrong_encoding: "{source} 不是 {encoding} 编码的文本。请用 `--encoding` 指定编码，例如中文用 gb18030，西欧文字用 cp1252，Excel 的 Unicode 文本用 utf-16，或 utf-8。"
read_unknown_encoding: "无法识别编码“{encoding}”。请尝试 utf-8、gb18030 或 cp1252。"
read_blank_header_line: "{source} 第 {line} 行没有列名。请更正 churn.yml 中的 `header_line`。"
read_ragged_line: "{source} 第 {line} 行有 {fields} 个字段，而表头（第 {header_line} 行）有 {width} 个。请检查是否有未加引号却含分隔符的单元格、未闭合的引号，或文件被截断。如果是月度数据或日志的表头、分隔符识别有误，请在 churn.yml 中设置 `header_line` 或 `delimiter`。"
read_open_quote: "{source} 第 {line} 行有未闭合的引号，后面的行因此被并入了同一个单元格。请补上或删除该引号。"
read_export_failed: "{source} 第 {line} 行：导出以报错结束，文件很可能不完整。请重新导出。"
read_footer_disagrees: "{source} 第 {line} 行：页脚注明有 {count:,} 行，但文件实际有 {rows:,} 行。文件可能被截断，或被增删过。请重新导出；如果数据无误，请删除页脚。"

# Limits
read_too_many_columns: "{source} 有 {count:,} 列，上限为 {limit:,} 列。请减少导出的列。"
read_cell_too_long: "{place}，第 {position} 列（“{column}”）：单元格长达 {size:,} 字节，上限为 {limit:,} 字节。请检查是否有未闭合的引号，或不导出该列。"
read_row_too_long: "{place}：单元格或行超出上限（单元格 {cell_limit:,} 字节，每行 {row_limit} MB）。请检查是否有未闭合的引号。"
read_sheet_too_large: "{source} 中有工作表超过了 {limit:,} 个单元格的上限。请删除远离表格的零散单元格，或把表格另存为 CSV。"
read_unpacks_too_large: "{source} 解压后超过了 {limit} GB 的上限。请把数据拆成几个较小的 CSV 或 Parquet 文件。"
read_packed_too_tightly: "{source} 解压后超过原大小的 {limit} 倍，超出上限。如果文件来源可信，请先解压，或另存为未压缩的 CSV。"

# Columns
read_missing_column: "{source} 中没有“{column}”列。{remedy}"
read_misspelt_column: "{source} 中没有“{column}”列。是否想用“{nearest}”？{remedy}"
read_name_column_with: "请在 `{flag}` 中填写其中一列的名称。"
read_repeated_name: "{source} 的第 {first} 列和第 {second} 列同名。请重命名其中一列。如果该行不是表头，请补上表头；月度数据或日志也可以在 churn.yml 中设置 `header_line`。"

# Numbers, dates and months
read_ambiguous_number: "{place}，“{column}”列：无法判断这个数字中的符号是小数点还是千位分隔符。请用 `--decimal` 或 churn.yml 中 `reading` 下的 `decimal` 指定小数点（“.”或“,”）。"
read_ambiguous_date: "{place}，“{column}”列：无法区分这个日期中的日和月。请用 `--date-format` 或 churn.yml 中 `reading` 下的 `date_format` 指定格式，例如“%d/%m/{year}”或“%m/%d/{year}”。"
read_not_a_month: "“{text}”不是月份。请写成 2026-03 的形式。"
read_months_in_name: "名称 {source} 中含有多个月份（{months}）。如果数据只属于一个月，请用 `--month` 指定；如果含多个月，请把月份列命名为 `month`，或用 `--month-column` 指定该列。"
read_folders_disagree: "文件夹 {folder} 表示 {month}，而上层文件夹表示 {other}。如果数据只属于一个月，请用 `--month` 指定；如果含多个月，请用 `--month-column` 指定表示月份的分区。"

# The label
read_label_one_value: "{source} 的标签列“{column}”只有一种取值。该列需要同时包含离网和在网的用户，空白按未知处理。请把两种结果都填上；如果离网结果尚未揭晓，请整列留空。"
read_label_many_values: "{source} 的标签列“{column}”有 {count} 种取值，但只能有两种：一种表示离网，一种表示在网。请把未知的结果留空，或在 `--label` 中改用其他列。"
read_label_needs_positive: "{source} 的标签列“{column}”：无法判断哪个取值表示离网。请用 `--positive` 指定。"
read_label_lacks_positive: "{source} 的标签列“{column}”中没有“{positive}”。请在 `--positive` 中填写表示离网的取值。"

# Other databases
database_needs_table_or_query: "数据库来源需要表名或查询语句。请提供其中一项，不要同时提供。"
database_invalid_url: "数据库 URL 无效。请写成 postgresql+psycopg://user@host/name 的形式。"
database_url_has_password: "数据库 URL 中含有密码，密码会随 URL 一起被保存并写入日志。请去掉密码，改放在环境变量 {variable} 中。"
database_no_driver: "未安装 {driver} 的驱动（{reason}）。请在 c45churn 所在的环境中安装：postgresql+psycopg:// 需要 psycopg，oracle+oracledb:// 需要 oracledb。"
database_no_sqlite_file: "找不到 SQLite 文件 {path}。请检查数据库 URL 中的路径。"
database_ambiguous_name: "数据库中的“{name}”可能指 {choices} 中的任何一个。请按准确的大小写填写名称。"
database_unreadable: "无法读取 {source}。请检查地址、表名或查询语句，以及 {variable} 中的密码。"
database_busy: "{problem}数据库繁忙或无法连接。"
