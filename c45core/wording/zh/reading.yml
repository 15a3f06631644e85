# Missing columns
read_missing_column: "{source} 中没有“{column}”列。{remedy}"
read_misspelt_column: "{source} 中没有“{column}”列。是否想用“{nearest}”？{remedy}"
read_name_column_with: "请在 `{flag}` 中填写其中一列的名称。"
list_rename_id_column: "请把用户标识列改成这个名称，或把用户标识单独存为只有一列的文件。"
quote_columns: "现有的列：{columns}"
quote_database: "数据库返回：{answer}"
database_busy: "{problem}数据库繁忙或无法连接。"
database_unreadable: "无法读取 {source}。请检查地址、表名或查询语句，以及 {variable} 中的密码。"
